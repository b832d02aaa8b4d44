"""Games at one table."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from arena.admission.admit import admit_all, check_claim, check_distinct
from arena.admission.entrants import Entrant, resolve_all
from arena.errors import InputError
from arena.records import GameSpec, Slot
from arena.run_settings import RunSettings
from arena.schedule.tables import rotated
from arena.store import games as stored_games
from arena.store import runs
from arena.store.database import Database
from arena.store.eligibility import Eligibility
from arena.store.schema import Run
from arena.tournament.director import finish
from arena.workers.venue import Machine


class Seating(NamedTuple):
    rotates: bool = False
    rotations: int = 1
    """How many games in a row have the same deal."""

    def by_seat(self, game: int, bots: int) -> list[int]:
        """Who sits where in a game, with the bots numbered in the order given."""
        return rotated(range(bots), game if self.rotates else 1)


def play_match(
    machine: Machine,
    settings: RunSettings,
    words: Sequence[str],
    games: int,
    seating: Seating,
    rated: bool,
    transcript: Path | None,
) -> Run:
    """The bots sit in the order given, at least in the first game."""
    database, few = machine.database, len(words) < settings.rules.seats()[0]
    remedy = "Add a rival, such as random." if few else "Try `arena tournament`."
    settings.rules.check_seats(len(words), remedy)
    entrants = resolve_all(database, words)
    _check_entrants(database, entrants, rated)
    if seating.rotations > 1:
        settings.check_same_deals()
    are_rivals = len({(entrant.name, entrant.hash) for entrant in entrants}) > 1
    if rated and are_rivals and not (seating.rotates or settings.rules.game.seats_alike):
        machine.listener.warn(
            "A seat may have an edge in this game, and from fixed seats that would pass for skill "
            "in the ratings. Add --rotate, or --unrated."
        )
    with machine.open(settings) as venue:
        venue.build(entrants)
        script = venue.enter_context(_open_transcript(transcript)) if transcript else None
        venue.start_workers(one_game=games == 1)
        with database.writing() as session:
            players = [version.player for version in admit_all(session, entrants)]
            run = runs.start(session, runs.new("match", settings, rated=rated, planned=games))

        def spec(game: int) -> GameSpec:
            seated = [players[bot] for bot in seating.by_seat(game, len(players))]
            planned = settings.spec(Slot(1, 1, game), seated, seating.rotations)
            return planned._replace(transcript=bool(script))

        for batch in venue.play(map(spec, range(1, games + 1)), games):
            with database.writing() as session:
                ids = stored_games.record(session, run.id, batch)
            for game_id, (_, outcome) in zip(ids, batch, strict=True):
                for seat, direction, line in outcome.transcript:
                    entry = {"game": game_id, "seat": seat, "direction": direction, "line": line}
                    print(json.dumps(entry), file=script)
    finish(database, run)
    return run


def _check_entrants(database: Database, entrants: Sequence[Entrant], rated: bool) -> None:
    # Stored versions of one bot may meet, but two paths cannot both be handed in under one name.
    check_distinct({(e.name, e.hash): e for e in entrants if e.is_handed_in}.values())
    with database.reading() as session:
        eligibility = Eligibility(session)
        for entrant in entrants:
            check_claim(session, entrant)
            if rated and not (answer := eligibility.by_name(entrant.bot_id)).plays:
                raise InputError(
                    f"{answer.why(entrant.name)} Add --unrated, or take the ruling back with "
                    f"`arena undo {answer.bars[0].ruling}`."
                )


def _open_transcript(path: Path) -> TextIO:
    try:
        return path.open("w", encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Name another.") from None
