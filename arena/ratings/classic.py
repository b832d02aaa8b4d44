"""Classic Elo, updated game by game. It depends on the order of the games."""

from collections.abc import Collection, Mapping, Sequence

from arena.ratings.method import Estimate, Evidence, Method, Ratings
from arena.ratings.results import Result, meetings

START = 1500.0
_K = 32


def rate(ratings: Mapping[int, float], result: Result) -> dict[int, float]:
    """The new ratings of this game's players. Those missing from `ratings` are at START.

    Every pair at the table is judged by the ratings before the game, with K = 32/(seats − 1).
    """
    before = {player: ratings.get(player, START) for player in result.players}
    after = before.copy()
    for a, b, outcome in meetings(result):
        expected = 1 / (1 + 10 ** ((before[b] - before[a]) / 400))
        gain = _K / (len(result.players) - 1) * ((outcome + 1) / 2 - expected)
        after[a] += gain
        after[b] -= gain
    return after


def _rate_all(games: Evidence, players: Sequence[int], ranked: Collection[int]) -> Ratings:
    elo = games.classic_elo()
    return Ratings({player: Estimate(elo[player]) for player in players})


METHOD = Method("classic", "updated game by game", _rate_all)
