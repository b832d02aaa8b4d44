"""`arena compare`: two bots in pairs of games that differ in nothing but which of them plays.

They never share a table, where two like bots keep tying and spoil each other's results.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from arena.errors import InputError
from arena.ratings.results import scores
from arena.ratings.sequential import Comparison
from arena.records import GameSpec, Played, Player, Slot, derive_number
from arena.schedule.draws import Draws
from arena.store.codec import fingerprint
from arena.store.database import Database
from arena.submissions.submission import bundled
from arena.tournament.field import Entrant, from_submission
from arena.tournament.terms import Terms

# After this many pairs in a row that were all seen before, more play would add nothing.
_MOST_REPEATS = 100


class Report(NamedTuple):
    """Lists hold the new bot's figure, then the old one's."""

    verdict: str
    elo: float
    elo_low: float
    elo_high: float
    games: int
    repeats: int
    """Games that were played, but left out as repeats."""
    scores: list[float]
    faults: list[int]
    first_faults: list[str | None]
    field: list[str]


def default_field(database: Database, compared: Sequence[Entrant]) -> list[Entrant]:
    """The quick bundled bots, but for those being compared."""
    game = database.plugin().game
    candidates = [bundled(name, game) for name in sorted(game.sparring)]
    codes = {entrant.code for entrant in compared}
    others = [each for each in candidates if each.code not in codes] or candidates
    with database.reading() as session:
        return [from_submission(session, each.name, each) for each in others]


def check_apart(new: Entrant, old: Entrant, field: Sequence[Entrant]) -> None:
    for rival in field:
        if new.hash != old.hash and rival.hash in (new.hash, old.hash):
            raise InputError(
                f"'{rival.word}' is one of the two being compared, and they must not meet. "
                "Take it out of --field."
            )


class Trial:
    def __init__(
        self, new: Entrant, old: Entrant, field: Sequence[Entrant], table_size: int
    ) -> None:
        self.table_size = table_size
        everyone = [new, old, *sorted(field, key=lambda rival: rival.hash)]
        # Copies share an id, so that a game is the same whichever of them sat where.
        ids = {entrant.hash: index for index, entrant in enumerate(everyone)}
        players = [Player(ids[each.hash], each.name, 0, each.hash) for each in everyone]
        self._pair, self._field = players[:2], players[2:]
        self._test = Comparison()
        self._waiting: list[Played] = []
        self._seen: set[tuple[int, ...]] = set()
        self._repeats = self._repeats_in_a_row = 0
        self._scores = [0.0, 0.0]
        self._faults: list[list[str]] = [[], []]

    def specs(self, terms: Terms, most: int) -> Iterator[GameSpec]:
        for number in range(1, most // 2 + 1):
            draws = Draws(derive_number(terms.seed, "rivals", number))
            rivals = (draws.shuffled(self._field) * self.table_size)[: self.table_size - 1]
            seat = self._seat(number)
            for player in self._pair:
                yield terms.spec(Slot(1, 1, number), [*rivals[:seat], player, *rivals[seat:]])

    def add(self, batch: Sequence[Played]) -> bool:
        """Count games in the order of `specs`, up to the pair that settles it. Is it settled?"""
        for game in batch:
            self._waiting.append(game)
            if len(self._waiting) == 2:
                self._count(self._waiting)
                self._waiting = []
                if self._test.decided or self._repeats_in_a_row >= _MOST_REPEATS:
                    return True
        return False

    def report(self) -> Report:
        verdict = self._test.verdict()
        return Report(
            verdict=verdict.outcome,
            elo=round(verdict.elo, 2),
            elo_low=round(verdict.low, 2),
            elo_high=round(verdict.high, 2),
            games=2 * (verdict.pairs + self._repeats),
            repeats=2 * self._repeats,
            scores=[round(total / verdict.pairs, 4) for total in self._scores],
            faults=[len(details) for details in self._faults],
            first_faults=[next(iter(details), None) for details in self._faults],
            field=sorted(player.name for player in self._field),
        )

    def _seat(self, number: int) -> int:
        return (number - 1) % self.table_size

    def _count(self, pair: Sequence[Played]) -> None:
        seat, scored = self._seat(pair[0][0].slot.game), []
        for (_, outcome), faults in zip(pair, self._faults, strict=True):
            scored.append(scores([result.place for result in outcome.seats])[seat])
            if fault := outcome.seats[seat].fault:
                faults.append(fault.detail)
        marks = tuple(fingerprint(*game) for game in pair)
        if marks in self._seen:
            self._repeats += 1
            self._repeats_in_a_row += 1
            return
        self._seen.add(marks)
        self._repeats_in_a_row = 0
        self._test.add(*scored)
        self._scores = [total + score for total, score in zip(self._scores, scored, strict=True)]
