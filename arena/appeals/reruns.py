"""Play stored games again with their own seeds, and put the new ones in their place."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from sqlmodel import Session

from arena.admission.entrants import Entrant, from_store, from_submission, resolve_known
from arena.appeals.proposals import Proposal
from arena.errors import InputError
from arena.records import GameRecord, GameSpec, Outcome, Played, Player, SeatResult, Slot
from arena.reports.models import Report
from arena.reports.narration import seat_names
from arena.schedule import schedule_of
from arena.store import bots, games, replacements, runs, search
from arena.store.bots import BotVersion, Claim
from arena.store.database import Database
from arena.store.held_game import plugin_of
from arena.store.rulings import ledger
from arena.store.rulings.rerun import Rerun
from arena.store.schema import RulingRow, Run, now
from arena.store.seeds import spec_of
from arena.store.tournaments import TournamentState
from arena.submissions.submission import from_path
from arena.text import counted, listed, move_name
from arena.tournament.running import exclusively
from arena.workers.venue import Machine


class Difference(Report):
    game: int
    same: bool
    move: int | None
    """The first move that differs."""
    places_before: list[int]
    places_after: list[int]
    details: list[str]


@dataclass(frozen=True)
class Appeal:
    """Games to play again. For all those of an entry, `new` takes the seats of `old`."""

    run: Run
    records: list[GameRecord]
    builds_on: list[int]
    old: BotVersion | None = None
    new: Entrant | None = None


def of_game(database: Database, game_id: int, replacing: bool) -> Appeal:
    with database.reading() as session:
        record = games.get(session, game_id)
        if replacing and (place := replacements.place_of(session, game_id)) != game_id:
            raise InputError(f"Game {game_id} was set aside for game {place}. Rerun that one.")
        earlier = replacements.rulings_on(session, [game_id])
        return Appeal(games.run_of(session, game_id), [record], earlier)


def of_entry(database: Database, tournament: str, word: str, path: Path | None) -> Appeal:
    with database.reading() as session:
        run, new = runs.find(session, tournament), resolve_known(database, session, word)
        if path:
            submission = replace(from_path(path, new.name), origin=None)
            new = from_submission(session, str(path), submission, Claim(insisted=True))
        entered = TournamentState(session, run).entered.values()
        if (old := next((each for each in entered if each.bot_id == new.bot_id), None)) is None:
            raise InputError(
                f"{new.name} did not play in {run.name}. Give the name that it played under, and "
                "its fixed files as --with PATH."
            )
        if not (
            ids := search.newer(session, search.Filter(run.id, [[old.player.id]]), run.played, 0)
        ):
            raise InputError(f"{old.player.name} has not played a game in {run.name}.")
        records = [games.get(session, each) for each in ids]
        return Appeal(run, records, replacements.rulings_on(session, ids), old, new)


@contextmanager
def heard(machine: Machine, appeal: Appeal) -> Iterator[tuple[list[Difference], Proposal]]:
    """Play its games. Yields how each went, and the proposal to let them count."""
    database, run = machine.database, appeal.run
    with exclusively(database, run) if appeal.new else nullcontext():
        played = _play(machine, appeal)
        found = [_difference(r, new) for r, (_, new) in zip(appeal.records, played, strict=True)]
        yield (
            found,
            Proposal(
                database,
                Rerun(run_id=run.id),
                lambda session, reason: _replace(session, appeal, played, reason),
                lambda session: _left_alone(session, appeal),
            ),
        )


def _play(machine: Machine, appeal: Appeal) -> list[Played]:
    database, warn, old = machine.database, machine.listener.warn, appeal.old and appeal.old.player
    if appeal.run.keep_alive:
        warn(
            "Bots stayed alive between these games. Now each starts afresh, and may play otherwise."
        )
    with database.reading() as session:
        specs = [spec_of(session, record) for record in appeal.records]
        seated = {player.id for spec in specs for player in spec.players if player != old}
        entrants = [from_store(database, bots.with_id(session, key)) for key in seated]
    if old and appeal.new:
        if appeal.new.hash == old.hash:
            warn(f"{old.label} is the version that played. Give the fixed one as --with PATH.")
        elif appeal.new.is_handed_in and os.path.exists(appeal.new.word):
            warn(f"The files in {appeal.new.word} play for {old.label}.")
        specs = [_with_player(spec, old.id, old._replace(hash=appeal.new.hash)) for spec in specs]
        entrants.append(appeal.new)
    settings = runs.settings_of(database.plugin(appeal.run), appeal.run)
    specs = [spec._replace(rules=settings.rules) for spec in specs]  # With any fix of the game.
    with machine.open(settings, appeal.run.python) as venue:
        venue.build(entrants)
        return [game for batch in venue.play(specs, len(specs)) for game in batch]


def _with_player(spec: GameSpec, old_id: int, new: Player) -> GameSpec:
    return spec._replace(players=tuple(new if each.id == old_id else each for each in spec.players))


def _difference(record: GameRecord, outcome: Outcome) -> Difference:
    names, before = seat_names(record.players), record.outcome
    pairs = list(zip(before.moves, outcome.moves, strict=False))
    move = next((index for index, (old, new) in enumerate(pairs) if old != new), None)
    details = []
    if move is not None:
        chosen = zip(names, *(each.actions for each in pairs[move]), strict=True)
        changed = listed(
            f"{name} chose {new}, not {old}" for name, old, new in chosen if old != new
        )
        details.append(f"At {move_name(move)}, {changed}.")
    for name, old, new in zip(names, before.seats, outcome.seats, strict=True):
        if _result(old) != _result(new):
            details.append(f"{name}: {_result(new)}. Before: {_result(old)}.")
    return Difference(
        game=record.id,
        same=not details,
        move=move,
        places_before=[seat.place for seat in before.seats],
        places_after=[seat.place for seat in outcome.seats],
        details=details,
    )


def _result(seat: SeatResult) -> str:
    how = (
        f"by forfeit ({seat.fault.kind})" if seat.fault else f"with {counted(seat.points, 'point')}"
    )
    return f"place {seat.place}, {how}"


def _replace(session: Session, appeal: Appeal, played: list[Played], reason: str) -> RulingRow:
    """The reruns are stored as unrated games, which the ruling then swaps with the originals."""
    ruling = Rerun(run_id=appeal.run.id, builds_on=appeal.builds_on)
    if appeal.old and appeal.new:
        old, new = appeal.old.player.id, appeal.new.source
        if not isinstance(new, BotVersion):
            new = bots.add_for_appeal(session, appeal.old.bot_id, new)
        ruling = replace(ruling, bot_id=new.bot_id, versions=[old, new.player.id])
        played = [(_with_player(spec, old, new.player), outcome) for spec, outcome in played]
    settings = runs.settings_of(plugin_of(session, appeal.run), appeal.run)
    spare = runs.new("rerun", settings, rated=False, planned=len(played), finished_at=now())
    batch = [
        (spec._replace(slot=Slot(1, 1, number)), outcome)
        for number, (spec, outcome) in enumerate(played, start=1)
    ]
    spares = games.record(session, runs.start(session, spare).id, batch)
    pairs = list(zip((record.id for record in appeal.records), spares, strict=True))
    return ledger.make(session, replace(ruling, games=pairs), reason)


def _left_alone(session: Session, appeal: Appeal) -> list[str]:
    """What in a tournament was decided by the old results, and is not decided again."""
    if appeal.run.kind != "tournament":
        return []
    state = TournamentState(session, appeal.run)
    notes = ["The games of the other entries among themselves stay."] if appeal.old else []
    if (
        appeal.new
        and (playing := bots.find(session, appeal.new.name).player).hash != appeal.new.hash
    ):
        notes.append(f"Elsewhere it is still {playing.label}. `arena submit` changes that.")
    for number, rounds in enumerate(state.rounds, start=1):
        stage = state.plan[number - 1][0]
        where = f" of stage {number}" if len(state.plan) > 1 else ""
        if schedule_of(stage).waits_for_results and len(rounds) > 1:
            notes.append(f"The pairings{where} stay as the old results made them.")
        if schedule_of(stage).has_contenders and number == len(state.plan):
            notes.append("If this unsettles the race, `arena resume` races on.")
        elif stage.settle:
            notes.append(f"The length{where} stays, whether or not the places are now settled.")
        if number > 1 and stage.top:
            notes.append(f"The field of stage {number} stays.")
    return notes
