"""Games that are the same for each bot on trial: the same rivals, seats and seeds."""

from collections.abc import Iterator, Sequence

from arena.records import GameSpec, Player, Slot, derive_number
from arena.schedule.draws import Draws
from arena.store.database import Database
from arena.submissions.submission import bundled
from arena.tournament.field import Entrant, from_submission
from arena.tournament.run_settings import RunSettings


def default_field(database: Database, compared: Sequence[Entrant]) -> list[Entrant]:
    """The quick bundled bots, but for those being compared."""
    game = database.plugin().game
    candidates = [bundled(name, game) for name in sorted(game.sparring)]
    codes = {entrant.code for entrant in compared}
    others = [each for each in candidates if each.code not in codes] or candidates
    with database.reading() as session:
        return [from_submission(session, each.name, each) for each in others]


class Tables:
    """Seats each of the `tried` bots in turn with rivals that are drawn from `field`."""

    def __init__(
        self, tried: Sequence[Entrant], field: Sequence[Entrant], size: int, settings: RunSettings
    ) -> None:
        self.tried, self.field, self.settings, self._size = tried, field, settings, size
        self.names = sorted(rival.name for rival in field)

    def specs(self, games_each: int) -> Iterator[GameSpec]:
        everyone = [*self.tried, *sorted(self.field, key=lambda rival: rival.hash)]
        # Copies share an id, so that a game is the same whichever of them sat where.
        ids = {entrant.hash: index for index, entrant in enumerate(everyone)}
        players = [Player(ids[each.hash], each.name, 0, each.hash) for each in everyone]
        tried, field = players[: len(self.tried)], players[len(self.tried) :]
        for number in range(1, games_each + 1):
            draws = Draws(derive_number(self.settings.seed, "rivals", number))
            rivals = (draws.shuffled(field) * self._size)[: self._size - 1]
            seat = (number - 1) % self._size
            for player in tried:
                yield self.settings.spec(
                    Slot(1, 1, number), [*rivals[:seat], player, *rivals[seat:]]
                )

    def seat_in(self, spec: GameSpec) -> int:
        """Where the bot on trial sits."""
        return (spec.slot.game - 1) % self._size
