"""The positions that a bot must cope with, and how its rivals can bring each one about."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arena.game import Coach, Situation
from arena.games.sioux.state import SiouxState
from arena.sioux import CARDS, Position

Actions = list[str | None]

_MOST_STEERED_HUNTS = 16
_RANDOM_TRIES = 24
# A lead that most cards can make up in one hunt.
_SMALL_LEAD = 4


class _Aim(NamedTuple):
    name: str
    holds: Callable[[Position, int], bool]
    """Whether a seat that is asked in this position faces it."""
    promise: Callable[[Position, int], float]
    """How well a position prepares it, from 0 to 1."""
    least_seats: int = 2

    def faces(self, state: SiouxState, seat: int) -> bool:
        return self.holds(state.position, seat)


def _in_phase(phase: str) -> Callable[[Position, int], bool]:
    return lambda position, _: position.phase == phase


def _after(event: str) -> Callable[[Position, int], bool]:
    return lambda position, _: any(each["type"] == event for each in position.events)


def _among_several(position: Position, seat: int) -> bool:
    return position.phase == "gift" and len(position.legal(seat)) > 2


def _holds_hunter(position: Position, seat: int) -> bool:
    return "hunter" in position.legal(seat)


def _rivals_totals(position: Position, seat: int) -> list[int]:
    return position.totals[:seat] + position.totals[seat + 1 :]


def _long_winter(position: Position, seat: int) -> float:
    """While little prey is taken the winter goes on, and the bot has to play every card."""
    if position.hunt == 1:
        return 0
    shamans = sum("shaman" in hand for other, hand in enumerate(position.hands) if other != seat)
    # A rival that is left with its shaman would spoil the bot's, which counts only when alone.
    return 1 - max(position.totals) / position.rules.target * 0.9 - shamans / 50


def _rivals_keep_ravens(position: Position, seat: int) -> float:
    return sum("raven" in hand for hand in position.hands) / position.players


def _level_rivals_ahead(position: Position, seat: int) -> float:
    """Best of all are two rivals with equal totals that the bot can just catch up with."""
    mine, theirs = position.totals[seat], _rivals_totals(position, seat)
    near = [theirs.count(total) for total in theirs if 0 < total - mine <= _SMALL_LEAD]
    return min(max(near, default=0), 2) * 0.4 + _long_winter(position, seat) / 5


def _bot_ahead(position: Position, seat: int) -> float:
    if position.hunt == 1:
        return float(position.hunter == seat)
    lead = position.totals[seat] - max(_rivals_totals(position, seat))
    return 0.5 + lead / (position.rules.target + len(CARDS)) / 2


_DUEL = _Aim("a duel", _in_phase("duel"), _rivals_keep_ravens)
# In the order in which they are steered for: the hunter has to be won in an earlier winter.
_AIMS = (
    _Aim("the hunter in hand", _holds_hunter, _bot_ahead),
    _Aim("a gift among several", _among_several, _level_rivals_ahead, least_seats=3),
    _Aim("a gift", _in_phase("gift"), _level_rivals_ahead),
    _Aim("a lone shaman", _in_phase("shaman"), _long_winter),
    _Aim("a refilled hand", _after("refill"), _long_winter),
    _DUEL,
    _Aim("a challenge", _in_phase("challenge"), _rivals_keep_ravens),
    _Aim("a hunt", _in_phase("hunt"), lambda *_: 0),
)


class SiouxCoach(Coach):
    situations = tuple(Situation(aim.name, aim.faces, aim.least_seats) for aim in _AIMS)

    def steer(
        self,
        state: SiouxState,
        choices: Sequence[Sequence[str]],
        seat: int,
        aims: Sequence[Situation],
        rng: random.Random,
    ) -> Actions:
        """So that `seat` faces one of `aims` now, or the first soon."""
        # Stalling any longer would use up a slow bot's time in a game unlike any real one.
        if not aims or state.position.hunt > _MOST_STEERED_HUNTS:
            return _any_of(choices, rng)
        wanted = [_AIMS[self.situations.index(aim)] for aim in aims]

        def merit(actions: Actions) -> float:
            after = state.position.copy()
            after.step(actions)
            if after.over:
                return -1
            # Only a tie leads to a duel, though the bot may have no say in the challenge before it.
            duel_next = (
                _DUEL in wanted and after.phase == "challenge" and seat in (after.tied or ())
            )
            faced = sum(aim.holds(after, seat) for aim in wanted) if after.legal(seat) else 0
            return 2 * (faced + duel_next) + wanted[0].promise(after, seat)

        return max(_candidates(choices, rng), key=merit)


def _candidates(choices: Sequence[Sequence[str]], rng: random.Random) -> Iterator[Actions]:
    """Some at random, then each seat's every action while the rest lie low, to set the margin."""
    for _ in range(_RANDOM_TRIES):
        yield _any_of(choices, rng)
    low = _any_of([options[:2] for options in choices], rng)
    for seat, options in enumerate(choices):
        for action in options:
            yield [*low[:seat], action, *low[seat + 1 :]]


def _any_of(choices: Sequence[Sequence[str]], rng: random.Random) -> Actions:
    return [rng.choice(options) if options else None for options in choices]
