"""What the organiser is about to rule or undo, and what it would change."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlmodel import Session

from arena.admission.entrants import stored_as
from arena.appeals.leaders import Change, changes, leaders
from arena.errors import InputError
from arena.reports import models
from arena.reports.rulings import ruling_row
from arena.reports.standings import after_rulings
from arena.store import bots, rulings, runs, teams
from arena.store.bots import BotVersion
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.store.rulings import ledger
from arena.store.rulings.deadline import TeamDeadline
from arena.store.rulings.disqualification import Disqualification
from arena.store.rulings.kind import Ruling
from arena.store.rulings.removal import Removal
from arena.store.rulings.withdrawal import Withdrawal
from arena.store.schema import RulingRow, as_stored
from arena.store.tournaments import TournamentState
from arena.text import one_line

_LONGEST_REASON = 500


class Effect(NamedTuple):
    leaders: list[Change]
    notes: list[str]
    ruling: models.Ruling | None

    def to_json(self, dry_run: bool) -> dict[str, Any]:
        return {
            "dry_run": dry_run,
            "leaders": [each.to_json() for each in self.leaders],
            "notes": self.notes,
            "ruling": self.ruling.to_json() if self.ruling and not dry_run else None,
        }


@dataclass(frozen=True)
class Proposal:
    database: Database
    ruling: Ruling
    act: Callable[[Session, str], RulingRow | None]
    """Makes it or undoes it, for the given reason."""
    notes: Callable[[Session], list[str]] = lambda _: []

    def weigh(self, reason: str, keep: bool) -> Effect:
        """Carry it out. Without `keep`, that is rolled back."""
        with self.database.writing(keep) as session:
            held, bears_on = runs.tournaments(session), self.ruling.bears_on
            touched = [run for run in held if bears_on(run.id, runs.bot_ids(session, run.id))]
            before = leaders(self.database, session, touched)
            finished = {run.id for run in held if run.finished_at}
            row = self.act(session, reason)
            notes = self.notes(session)
            if row and row.undone_at:
                notes += self.ruling.notes_on_undo(session)
                notes += self._still_barred(session, [run.id for run in touched])
            elif row:
                notes += rulings.value_of(row).notes(session)
            for run in held:
                is_reopened = run.id in finished and not run.finished_at
                if is_reopened or run in touched:
                    notes += after_rulings(TournamentState(session, run), run)
                if is_reopened:
                    notes.append(
                        f"{run.name} is open again: `arena resume {run.name}` finishes it."
                    )
            after = leaders(self.database, session, touched)
            return Effect(changes(before, after), notes, ruling_row(session, row) if row else None)

    def _still_barred(self, session: Session, touched: list[int]) -> list[str]:
        ask = Eligibility(session).in_tournament
        answers = (ask(bot, at) for bot in self.ruling.bot_ids for at in (None, *touched))
        found = {bar.ruling for answer in answers for bar in answer.bars}
        held = (ruling_row(session, row) for row in rulings.every_row(session) if row.id in found)
        return [f"Ruling {each.id} still holds: {each.text}" for each in held]


def checked_reason(text: str, needed: bool) -> str:
    if len(reason := one_line(text)) > _LONGEST_REASON or (needed and not reason):
        raise InputError(
            f"A ruling needs a reason of at most {_LONGEST_REASON} characters, which is "
            'published. Give it as --reason "...".'
        )
    return reason


def to_make(database: Database, ruling: Ruling) -> Proposal:
    return Proposal(database, ruling, lambda session, why: ledger.make(session, ruling, why))


def to_undo(database: Database, number: int) -> Proposal:
    with database.reading() as session:
        ruling = rulings.value_of(rulings.get(session, number))

    def act(session: Session, reason: str) -> RulingRow:
        if ruling.changes_seats and ruling.run_id:
            run = runs.get(session, ruling.run_id)
            if runs.status(database.cache, run) == "running":
                raise InputError(f"{run.name} is being played. Wait for it, or stop it.")
        return ledger.undo(session, number, reason)

    return Proposal(database, ruling, act)


def find_bot(database: Database, word: str) -> BotVersion:
    """A stored name comes first, as an entrant's files may give any name, even a rival's."""
    with database.reading() as session:
        if bots.versions_of(session, word.partition("@")[0]) or not os.path.exists(word):
            return bots.find(session, word)
        if version := stored_as(database, session, word):
            return version
    raise InputError(
        f"The files in {word} are no stored version. Give the bot's name, as `arena bots` lists it."
    )


def to_disqualify(database: Database, bot: BotVersion, private_reason: str) -> Proposal:
    ruling = Disqualification(bot_id=bot.bot_id, private_reason=one_line(private_reason))
    return to_make(database, ruling)


def to_reinstate(database: Database, bot: BotVersion) -> Proposal:
    """If it is not disqualified, this changes nothing."""
    wanted = Disqualification(bot_id=bot.bot_id)
    found = _in_force(database, wanted)
    if found:
        return to_undo(database, found[0].number)
    with database.reading() as session:
        if not (answer := Eligibility(session).by_name(bot.bot_id)).counts:
            raise InputError(
                f"Its team was removed. `arena undo {answer.bars[0].ruling}` undoes that."
            )
    return Proposal(database, wanted, lambda *_: None)


def to_withdraw(
    database: Database, bot: BotVersion, tournament: str | None, undo: bool
) -> Proposal:
    with database.reading() as session:
        run_id = None if tournament is None else runs.find(session, tournament).id
    wanted = Withdrawal(bot_id=bot.bot_id, run_id=run_id)
    if not undo:
        return to_make(database, wanted)
    found = _in_force(database, wanted)
    exact = [each for each in found if each.run_id == run_id]
    if chosen := exact if tournament else exact or found:
        return to_undo(database, chosen[-1].number)
    what = f"no withdrawal from {tournament} alone" if tournament and found else "not withdrawn"
    raise InputError(f"{bot.player.name} has {what}. `arena rulings` lists the rulings.")


def to_set_deadline(database: Database, team: str, deadline: datetime) -> Proposal:
    with database.reading() as session:
        team_id = teams.find(session, team).id
    return to_make(database, TeamDeadline(team_id=team_id, deadline=as_stored(deadline)))


def to_remove(database: Database, team: str) -> Proposal:
    with database.reading() as session:
        return to_make(database, Removal.of(session, teams.find(session, team)))


def _in_force(database: Database, like: Ruling) -> list[Ruling]:
    """Those of the same kind, about the same bot."""
    with database.reading() as session:
        found = rulings.in_force(session)
    return [each for each in found if (each.kind, each.bot_id) == (like.kind, like.bot_id)]
