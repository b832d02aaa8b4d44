"""How often does `arena audit` find a pact, and how often does it flag an honest field?

OPENBLAS_NUM_THREADS=1 python benchmarks/pacts.py
"""

from random import Random

from class_field import SEATS, class_field

from arena.audit.pacts import find_pacts
from arena.ratings.results import Result

BOTS, GAMES, FIELDS = 16, 2000, 100


def rigged(result: Result, helper: int, gainer: int) -> Result:
    """Whenever they meet, the helper leaves the better of their two places to the gainer."""
    places = dict(zip(*result, strict=True))
    if {helper, gainer} <= places.keys():
        places[gainer], places[helper] = sorted((places[helper], places[gainer]))
    return Result(result.players, tuple(places.values()))


def flagged(games: list[Result]) -> list[tuple[str, str]]:
    return [(pact.helper, pact.gainer) for pact in find_pacts(list(enumerate(games)), str)[0]]


if __name__ == "__main__":
    false_alarms = found = 0
    for seed in range(FIELDS):
        field, chance = class_field(seed, BOTS, stock=4), Random(seed)
        honest = [
            field.play(tuple(chance.sample(range(BOTS), SEATS)), chance) for _ in range(GAMES)
        ]
        false_alarms += bool(flagged(honest))
        found += ("0", "1") in flagged([rigged(each, 0, 1) for each in honest])
    print(f"Of {FIELDS} fields, {false_alarms} honest ones were flagged, and {found} pacts found.")
