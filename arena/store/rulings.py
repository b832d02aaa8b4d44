"""What the organiser has decided, and how each decision is carried out and taken back.

A ruling that replaces games swaps them with those of an unrated run, so nothing is ever lost.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from sqlmodel import Session, col, select

from arena.errors import InputError
from arena.store import rating_tables
from arena.store.connection import sql
from arena.store.schema import (
    Bot,
    Entry,
    Replacement,
    Round,
    Ruling,
    Run,
    Team,
    Version,
    as_stored,
    now,
)


def every_ruling(session: Session, run: Run | None = None) -> list[Ruling]:
    """With `run`, those about that tournament or its entries."""
    found = list(session.exec(select(Ruling).order_by(col(Ruling.id))))
    if run is None or not found:
        return found
    entered = set(session.exec(select(Version.bot_id).join(Entry).where(Entry.run_id == run.id)))
    return [
        each
        for each in found
        if each.run_id == run.id
        or (each.kind == "disqualification" and each.bot_id in entered)
        or run.id in [run_id for run_id, _ in each.facts.get("entries", ())]
    ]


def get(session: Session, number: int) -> Ruling:
    if 0 < number < 2**63 and (ruling := session.get(Ruling, number)):
        return ruling
    raise InputError(f"There is no ruling {number}. `arena rulings` lists them.")


def in_force(session: Session, kind: str, bot: str) -> Ruling | None:
    """The latest of a kind about a bot."""
    query = select(Ruling).join(Bot).where(Ruling.kind == kind, Bot.name == bot)
    return session.exec(
        query.where(col(Ruling.undone_at).is_(None)).order_by(col(Ruling.id).desc())
    ).first()


def subjects(session: Session, ruling: Ruling) -> tuple[str | None, str | None, str | None]:
    """The names of its bot, its team and its tournament."""
    bot, team, run = (
        session.exec(select(table.name).where(table.id == key)).first()
        for table, key in ((Bot, ruling.bot_id), (Team, ruling.team_id), (Run, ruling.run_id))
    )
    return bot, team, run


def replacements(session: Session, ruling: Ruling) -> list[Replacement]:
    query = select(Replacement).where(Replacement.ruling_id == ruling.id)
    return list(session.exec(query.order_by(col(Replacement.game_id))))


def place_of(session: Session, game_id: int) -> int:
    """The game whose place in a schedule, and so whose seed, this one has."""
    query = select(Replacement.game_id).where(Replacement.spare_id == game_id)
    return session.exec(query).first() or game_id


def disqualify(session: Session, name: str, reason: str) -> None:
    """Its reason is kept with the bot, and is not public."""
    bot = _bot(session, name)
    was_in, bot.disqualified = bot.disqualified is None, reason
    if was_in:
        session.add(Ruling(kind="disqualification", bot_id=bot.id))
        rating_tables.rebuild(session)


def reinstate(session: Session, name: str) -> None:
    if ruling := in_force(session, "disqualification", name):
        undo(session, ruling, "")


def withdraw(session: Session, name: str, run: Run | None, reason: str) -> Ruling:
    """From one tournament; or from all that are unfinished, and all games to come."""
    bot = _bot(session, name)
    query = select(Entry, Run).join(Run).join(Version).where(Version.bot_id == bot.id)
    entries = [
        entry
        for entry, its in session.exec(query)
        if not entry.withdrawn and (its.id == run.id if run else not its.finished_at)
    ]
    if not entries and (run or bot.withdrawn):
        where = f"not in {run.name}, or has withdrawn from it" if run else "withdrawn already"
        raise InputError(f"{bot.name} is {where}. `arena rulings` lists the rulings.")
    facts = {"entries": [[entry.run_id, entry.lot] for entry in entries]}
    ruling = Ruling(
        kind="withdrawal", bot_id=bot.id, run_id=run.id if run else None, reason=reason, facts=facts
    )
    _set_withdrawn(session, ruling, True)
    return _saved(session, ruling)


def extend(session: Session, team: Team, deadline: datetime, reason: str) -> Ruling:
    facts = {"before": team.deadline, "deadline": as_stored(deadline)}
    team.deadline = facts["deadline"]
    return _saved(session, Ruling(kind="deadline", team_id=team.id, reason=reason, facts=facts))


def replace(
    session: Session,
    run: Run,
    games: Sequence[tuple[int, int]],
    versions: tuple[int, int] | None,
    reason: str,
) -> Ruling:
    """Swap each game with its rerun. `versions` are the ids of an entry's old and mended one."""
    bot_id = session.get_one(Version, versions[0]).bot_id if versions else None
    facts: dict[str, Any] = {"versions": versions}
    ruling = _saved(
        session, Ruling(kind="rerun", bot_id=bot_id, run_id=run.id, reason=reason, facts=facts)
    )
    session.add_all(Replacement(ruling_id=ruling.id, game_id=a, spare_id=b) for a, b in games)
    _exchange(session, ruling, versions)
    return ruling


def undo(session: Session, ruling: Ruling, reason: str) -> None:
    if ruling.undone_at:
        raise InputError(f"Ruling {ruling.id} has been undone already.")
    for later in every_ruling(session):
        if later.id > ruling.id and not later.undone_at and _builds_on(session, later, ruling):
            raise InputError(
                f"Ruling {later.id} builds on this one. First `arena undo {later.id}`."
            )
    _UNDO[ruling.kind](session, ruling)
    ruling.undone_at, ruling.undone_for = now(), reason
    session.flush()


def _builds_on(session: Session, later: Ruling, ruling: Ruling) -> bool:
    if later.kind != ruling.kind:
        return False
    games = [{each.game_id for each in replacements(session, r)} for r in (later, ruling)]
    return bool(games[0] & games[1]) or (
        later.kind == "deadline" and later.team_id == ruling.team_id
    )


def _bot(session: Session, name: str) -> Bot:
    return session.exec(select(Bot).where(Bot.name == name)).one()


def _saved(session: Session, ruling: Ruling) -> Ruling:
    session.add(ruling)
    session.flush()
    return ruling


def _set_withdrawn(session: Session, ruling: Ruling, withdrawn: bool = False) -> None:
    if ruling.run_id is None:
        session.get_one(Bot, ruling.bot_id).withdrawn = withdrawn
    for key in ruling.facts["entries"]:
        session.get_one(Entry, tuple(key)).withdrawn = withdrawn


def _exchange(session: Session, ruling: Ruling, versions: Sequence[int] | None) -> None:
    pairs, connection = replacements(session, ruling), sql(session)
    connection.execute("PRAGMA defer_foreign_keys = ON")
    content = "played_at, sandbox, fingerprint, course"
    for pair in pairs:
        ids = pair.game_id, pair.spare_id
        rows = [
            connection.execute(f"SELECT {content} FROM game WHERE id = ?", (i,)).fetchone()
            for i in ids
        ]
        for game_id, row in zip(ids, reversed(rows), strict=True):
            connection.execute(
                f"UPDATE game SET ({content}) = (?, ?, ?, ?) WHERE id = ?", (*row, game_id)
            )
        for table in "seat", "log":
            for old, new in (ids[0], -1), (ids[1], ids[0]), (-1, ids[1]):
                connection.execute(f"UPDATE {table} SET game_id = ? WHERE game_id = ?", (new, old))
    if versions:
        _reseat(session, ruling.run_id, *versions)
    rating_tables.rebuild(session)


def _reseat(session: Session, run_id: int | None, old: int, new: int) -> None:
    def renamed(players: list[int]) -> list[int]:
        return [new if player == old else player for player in players]

    for entry in session.exec(select(Entry).where(Entry.run_id == run_id, Entry.version_id == old)):
        entry.version_id = new
    for paired in session.exec(select(Round).where(Round.run_id == run_id)).all():
        paired.byes, paired.tables = renamed(paired.byes), list(map(renamed, paired.tables))


def _undo_disqualification(session: Session, ruling: Ruling) -> None:
    session.get_one(Bot, ruling.bot_id).disqualified = None
    rating_tables.rebuild(session)


def _undo_deadline(session: Session, ruling: Ruling) -> None:
    session.get_one(Team, ruling.team_id).deadline = ruling.facts["before"]


def _undo_rerun(session: Session, ruling: Ruling) -> None:
    versions = ruling.facts["versions"]
    if versions and len(games := replacements(session, ruling)) != (
        held := _games_of(session, ruling, versions[1])
    ):
        raise InputError(
            f"The mended version has since played {held - len(games)} more of the tournament's "
            "games. Go back with `arena rerun --tournament NAME --bot BOT@VERSION` instead."
        )
    _exchange(session, ruling, versions and versions[::-1])


def _games_of(session: Session, ruling: Ruling, version_id: int) -> int:
    query = (
        "SELECT count(*) FROM seat JOIN game ON id = game_id WHERE (version_id, run_id) = (?, ?)"
    )
    return int(sql(session).execute(query, (version_id, ruling.run_id)).fetchone()[0])


_UNDO: dict[str, Callable[[Session, Ruling], None]] = {
    "disqualification": _undo_disqualification,
    "withdrawal": _set_withdrawn,
    "deadline": _undo_deadline,
    "rerun": _undo_rerun,
}
