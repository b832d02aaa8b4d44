"""Play stored games again with their own seeds, and put the new ones in their place."""

from collections.abc import Sequence

from sqlmodel import Session

from arena.records import GameRecord, GameSpec, Outcome, Played, Player, SeatResult, Slot
from arena.reports.models import Report
from arena.reports.narration import seat_names
from arena.reports.standings import Event
from arena.schedule import schedule_of
from arena.store import bots, games, rulings, runs
from arena.store.bots import Stored
from arena.store.schema import Ruling, Run, now
from arena.text import listed
from arena.tournament import director
from arena.tournament.field import Entrant
from arena.tournament.run_settings import RunSettings


class Difference(Report):
    game: int
    same: bool
    move: int | None
    """The first move that differs."""
    places_before: list[int]
    places_after: list[int]
    details: list[str]


def spec_of(session: Session, record: GameRecord) -> GameSpec:
    seed = director.seed_of(session, record.id, record.slot)
    return GameSpec(record.slot, record.players, seed, record.rules, record.limits)


def with_player(spec: GameSpec, old: Player, new: Player) -> GameSpec:
    return spec._replace(players=tuple(new if each == old else each for each in spec.players))


def mended_version(session: Session, mended: Entrant) -> Player:
    if isinstance(mended.source, Stored):
        return mended.source.player
    return bots.add_mended(session, mended.name, mended.source).player


def difference(record: GameRecord, outcome: Outcome) -> Difference:
    names, before = seat_names(record.players), record.outcome
    pairs = list(zip(before.moves, outcome.moves, strict=False))
    move = next((index for index, (old, new) in enumerate(pairs) if old != new), None)
    details = []
    if move is not None:
        chosen = zip(names, *(each.actions for each in pairs[move]), strict=True)
        changed = listed(
            f"{name} chose {new}, not {old}" for name, old, new in chosen if old != new
        )
        details.append(f"At move {move}, {changed}.")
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
    how = f"by forfeit ({seat.fault.kind})" if seat.fault else f"with {seat.points} points"
    return f"place {seat.place}, {how}"


def replace(
    session: Session,
    run: Run,
    settings: RunSettings,
    played: Sequence[tuple[int, Played]],
    versions: tuple[int, int] | None,
    reason: str,
) -> Ruling:
    """`played` has each stored game's id with its rerun. The originals stay, as unrated games."""
    spare = director.new_run("rerun", settings, rated=False, planned=len(played), finished_at=now())
    runs.start(session, spare)
    batch = [
        (spec._replace(slot=Slot(1, 1, number)), outcome)
        for number, (_, (spec, outcome)) in enumerate(played, start=1)
    ]
    pairs = zip((key for key, _ in played), games.record(session, spare.id, batch), strict=True)
    return rulings.replace(session, run, list(pairs), versions, reason)


def left_alone(session: Session, run: Run) -> list[str]:
    """What in a tournament was decided by the old results, and is not decided again."""
    event, notes = Event(session, run), []
    for number, rounds in enumerate(event.rounds, start=1):
        stage = event.plan[number - 1][0]
        where = f" of stage {number}" if len(event.plan) > 1 else ""
        if schedule_of(stage).waits_for_results and len(rounds) > 1:
            notes.append(f"The pairings{where} stay as the old results made them.")
        if stage.settle:
            notes.append(f"The length{where} stays, whether or not the places are now settled.")
        if number > 1 and stage.top:
            through = [line.player for line in event.ranked(number - 1).lines[: stage.top]]
            absent = [event.entered[p].player.name for p in through if p not in event.field(number)]
            would = f" {listed(absent)} would now have made the cut." if absent else ""
            notes.append(f"The field of stage {number} stays.{would}")
    return notes
