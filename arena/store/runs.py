"""Runs: matches, tournaments and ladders, with their fields and schedules."""

import itertools
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, Literal

from sqlmodel import Session, col, or_, select

from arena.errors import InputError, suggest
from arena.plugins import Plugin
from arena.records import Limits, Slot
from arena.rulesets import Ruleset
from arena.run_settings import RunSettings
from arena.store import locks, seasons, teams
from arena.store.bots import BotVersion
from arena.store.connection import number_from, sql
from arena.store.held_game import plugin_of
from arena.store.schema import Bot, Entry, Round, Run, Version, now
from arena.submissions.names import check_name, check_title, is_name, simplified, unused


def tournaments(session: Session) -> list[Run]:
    """In the order started."""
    return of_kind(session, "tournament")


def last_id(session: Session) -> int:
    """0 before the first."""
    return number_from(session, "SELECT max(id) FROM run")


def find(session: Session, name: str | None) -> Run:
    """The tournament of that name, or with None the newest."""
    if name is not None and (run := _named(session, name)):
        return run
    known = tournaments(session)
    if not known:
        missing = "no tournament yet" if name is None else f"no tournament '{name}', nor any other"
        raise InputError(f"There is {missing}. Start one with `arena tournament`.")
    if name is None:
        return known[-1]
    advice = suggest(name, [str(run.name) for run in known])
    raise InputError(f"There is no tournament '{name}'.{advice} `arena tournaments` lists them.")


def check_name_free(session: Session, name: str) -> None:
    if run := _named(session, check_title(name, "tournament")):
        instead = "" if run.finished_at else f", or finish it with `arena resume {run.name}`"
        raise InputError(f"There is already a tournament '{name}'. Choose another --name{instead}.")


def new(kind: str, settings: RunSettings, **fields: Any) -> Run:
    fields |= {"rules": settings.rules.options, "limits": settings.limits._asdict()}
    return Run(
        kind=kind,
        seed=settings.seed,
        keep_alive=settings.keep_alive,
        seats_differ=not settings.rules.game.seats_alike,
        code_id=settings.rules.plugin.code_id,
        lowest_points=settings.rules.lowest_points,
        **fields,
    )


def settings_of(plugin: Plugin, run: Run) -> RunSettings:
    return RunSettings(run.seed, Ruleset(plugin, run.rules), Limits(**run.limits), run.keep_alive)


def start(session: Session, run: Run, field: Sequence[BotVersion] = ()) -> Run:
    """Store a new run. `field` is a tournament's, in the order of the lot."""
    settings = settings_of(plugin_of(session, run), run)
    if settings.rules.plugin == plugin_of(session):
        run.season = seasons.counting(session, settings.rules, settings.limits)
    if run.season is None and run.kind != "tournament":  # Which has ratings of its own.
        run.rated = False
    if run.name:
        check_name_free(session, run.name)
        if not is_name(run.name):
            run.title = check_title(run.name, "tournament")
            run.name = unused(simplified(run.title) or "tournament", lambda n: _named(session, n))
    elif run.kind == "tournament":
        names = (f"tournament-{n}" for n in itertools.count(len(tournaments(session)) + 1))
        run.name = next(name for name in names if not _named(session, name))
    session.add(run)
    session.flush()
    for lot, stored in enumerate(field, start=1):
        team_id = teams.find(session, stored.team).id if stored.team else None
        session.add(Entry(run_id=run.id, lot=lot, version_id=stored.player.id, team_id=team_id))
    return run


def rename(session: Session, run: Run, name: str | None, title: str | None) -> None:
    for wanted in filter(None, (name and check_name(name, "tournament"), title)):
        if _named(session, wanted) not in (None, run):
            raise InputError(f"There is already a tournament '{wanted}'. Choose another name.")
    run.name, run.title = name or run.name, title or run.title


def get(session: Session, run_id: int) -> Run:
    return session.get_one(Run, run_id)


def of_kind(session: Session, kind: str) -> list[Run]:
    """In the order started."""
    return list(session.exec(select(Run).where(Run.kind == kind).order_by(col(Run.id))))


def most_played(session: Session, season: int) -> Run | None:
    """The run with over half of the season's rated games, if there is one."""
    most = 2 * Run.played > seasons.rated_games(session, season)
    return session.exec(select(Run).where(col(Run.rated), Run.season == season, most)).first()


def seats_differ(session: Session, scope: int) -> bool:
    """Whether they may, in a tournament or in any run of a season."""
    query = "SELECT max(seats_differ IS NOT 0) FROM run WHERE ? IN (id, season)"
    return bool(number_from(session, query, scope))


def entered_by(session: Session, bot: str) -> list[Run]:
    """The tournaments with a version of this bot."""
    entered = select(Entry.run_id).join(Version).join(Bot).where(Bot.name == bot)
    return list(session.exec(select(Run).where(col(Run.id).in_(entered)).order_by(col(Run.id))))


def bot_ids(session: Session, run_id: int) -> set[int]:
    """Of a tournament's entries."""
    return set(session.exec(select(Version.bot_id).join(Entry).where(Entry.run_id == run_id)))


def every_run(session: Session) -> list[Run]:
    return list(session.exec(select(Run).order_by(col(Run.id))))


def finish(session: Session, run_id: int) -> None:
    get(session, run_id).finished_at = now()


def entries(session: Session, run_id: int) -> list[Entry]:
    """In the order of the lot."""
    return list(session.exec(select(Entry).where(Entry.run_id == run_id).order_by(col(Entry.lot))))


def paired(session: Session, run_id: int, number: int) -> Round | None:
    return session.get(Round, (run_id, number))


def save_round(session: Session, paired: Round) -> None:
    session.add(paired)


def rounds(session: Session, run_id: int, stage: int) -> list[Round]:
    """Those of a stage, which counts from 1."""
    query = select(Round).where(Round.run_id == run_id, Round.stage == stage - 1)
    return list(session.exec(query.order_by(col(Round.number))))


def set_absent(session: Session, run_id: int, versions: Collection[int], absent: bool) -> None:
    for entry in entries(session, run_id):
        if entry.version_id in versions:
            entry.was_absent = absent


def rounds_by_stage(session: Session, run_id: int) -> list[range]:
    """The numbers of the rounds paired so far, for each stage that has begun."""
    query = "SELECT min(number), max(number) FROM round WHERE run_id = ? GROUP BY stage ORDER BY 1"
    return [range(first, last + 1) for first, last in sql(session).execute(query, (run_id,))]


def last_slot(session: Session, run_id: int) -> Slot:
    """The run has been played up to this slot of its schedule, and no further."""
    query = (
        "SELECT round, table_no, game_no FROM game WHERE run_id = ? "
        "ORDER BY round DESC, table_no DESC, game_no DESC LIMIT 1"
    )
    return Slot(*sql(session).execute(query, (run_id,)).fetchone() or (0, 0, 0))


def last_game_at(session: Session, run_id: int, number: int, table: int) -> int:
    """The highest number of a game that is stored for that round and table, or 0."""
    query = "SELECT max(game_no) FROM game WHERE (run_id, round, table_no) = (?, ?, ?)"
    return number_from(session, query, run_id, number, table)


def games_by_table(session: Session, run_id: int, version_id: int) -> Counter[tuple[int, int]]:
    """How many games a version has played, by round and table."""
    query = (
        "SELECT round, table_no FROM game WHERE +run_id = ? "
        "AND id IN (SELECT game_id FROM seat WHERE version_id = ?)"
    )
    return Counter(sql(session).execute(query, (run_id, version_id)))


def lock_of(run: Run) -> str:
    """The lock that is held while it is played."""
    return f"run-{run.id}"


def status(cache: Path, run: Run) -> Literal["running", "interrupted", "finished"]:
    if run.finished_at:
        return "finished"
    return "running" if locks.is_held(cache, lock_of(run)) else "interrupted"


def _named(session: Session, name: str) -> Run | None:
    """By its short name or its display name."""
    either = or_(Run.name == name, Run.title == " ".join(name.split()))
    return session.exec(select(Run).where(either)).first()
