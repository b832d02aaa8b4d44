"""The cards, and the arithmetic of prey and places."""

from collections.abc import Sequence

CARDS = ("raven", *map(str, range(2, 14)), "shaman")
"""A full hand, in the order of legal actions. The hunter comes last for whoever holds it."""

VALUES = {"raven": 1, **{str(value): value for value in range(2, 14)}}
"""What each card is worth in a hunt. The shaman and the hunter have no fixed value."""

WORTH = {**VALUES, "shaman": 6, "hunter": 0}
"""What a card counts as on the table. A lone shaman may choose, and the hunter is not compared."""

SHAMAN_VALUES = ("6", "7", "8")
HUNTER_PREY = 3

ANIMALS = {1: "salmon", 2: "hare", 3: "deer", 4: "grizzly", 5: "bison"}
"""The name of each prey card."""


def full_hands(players: int, hunter: int | None) -> list[list[str]]:
    """Every seat's cards at the start of a winter, or after a refill."""
    hands = [[*CARDS] for _ in range(players)]
    if hunter is not None:
        hands[hunter].append("hunter")
    return hands


def pay(owed: int, supply: list[int] | None) -> list[int]:
    """The prey cards for `owed`, largest first. They leave `supply`; what it lacks is lost."""
    if supply is None:
        if owed <= 5:
            return [owed] if owed else []
        fives, rest = divmod(owed, 5)
        return [5] * fives + [rest] if rest else [5] * fives
    cards = []
    for worth in (5, 4, 3, 2, 1):
        count = min(owed // worth, supply[worth - 1])
        supply[worth - 1] -= count
        owed -= count * worth
        cards += [worth] * count
    return cards


def places_of(scores: Sequence[float]) -> list[int]:
    """Places from 1, the highest score first. Equal scores share the better place."""
    return [1 + sum(other > score for other in scores) for score in scores]


def seats_with(by_seat: Sequence[object], wanted: object) -> list[int]:
    """The seats whose entry in `by_seat` is `wanted`."""
    seats = []
    for seat in range(len(by_seat)):
        if by_seat[seat] == wanted:
            seats.append(seat)
    return seats
