"""Games that are the same for each bot on trial: the same rivals, seats and seeds."""

from collections.abc import Iterator, Sequence

from arena.admission.entrants import Entrant, resolve_all, unclaimed
from arena.listener import Tell
from arena.records import GameSpec, Slot, derive_number
from arena.run_settings import RunSettings
from arena.schedule.draws import Draws
from arena.store.database import Database
from arena.submissions.submission import bundled, sparring_names


def tables_for(
    database: Database,
    settings: RunSettings,
    tried: Sequence[str],
    rivals: Sequence[str],
    size: int | None,
    warn: Tell,
) -> "Tables":
    """By default the rivals are the quick bundled bots, but for those being tried."""
    rules, entrants = settings.rules, resolve_all(database, tried)
    if rivals:
        field = resolve_all(database, rivals)
        size = size or max(min(rules.usual_table(), len(field) + 1), rules.seats()[0])
    else:
        names = sorted(sparring_names(rules.game, warn))
        quick = [unclaimed(name, bundled(name, rules.game)) for name in names]
        codes = {entrant.source.code for entrant in entrants}
        field = [each for each in quick if each.source.code not in codes] or quick
        size = size or rules.usual_table()
    rules.check_seats(size, "Change --table-size.")
    return Tables(entrants, field, size, settings)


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
        players = [each.guest._replace(id=ids[each.hash]) for each in everyone]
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
