"""The positions that a bot must cope with, and how its rivals can bring each one about."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arena.sioux import CARDS, Position

Actions = list[str | None]

_RANDOM_TRIES = 24
# A lead that most cards can make up in one hunt.
_SMALL_LEAD = 4


class Situation(NamedTuple):
    name: str
    holds: Callable[[Position, int], bool]
    """Whether a seat that is asked in this position faces it."""
    promise: Callable[[Position, int], float]
    """How well a position prepares it, from 0 to 1."""

    def faces(self, position: Position, seat: int) -> bool:
        return bool(position.legal(seat)) and self.holds(position, seat)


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


HUNT = Situation("a hunt", _in_phase("hunt"), lambda *_: 0)
SHAMAN = Situation("a lone shaman", _in_phase("shaman"), _long_winter)
CHALLENGE = Situation("a challenge", _in_phase("challenge"), _rivals_keep_ravens)
DUEL = Situation("a duel", _in_phase("duel"), _rivals_keep_ravens)
GIFT = Situation("a gift", _in_phase("gift"), _level_rivals_ahead)
GIFTS = Situation("a gift among several", _among_several, _level_rivals_ahead)
HUNTER = Situation("the hunter in hand", _holds_hunter, _bot_ahead)
REFILL = Situation("a refilled hand", _after("refill"), _long_winter)
FORFEIT = Situation("a rival's forfeit", _after("forfeit"), lambda *_: 0)

SITUATIONS = (HUNT, SHAMAN, CHALLENGE, DUEL, GIFT, GIFTS, HUNTER, REFILL, FORFEIT)


def steer(
    position: Position,
    choices: Sequence[Sequence[str]],
    seat: int,
    aims: Sequence[Situation],
    rng: random.Random,
) -> Actions:
    """One of `choices` for every seat, so that `seat` faces one of `aims` now, or the first soon.

    A seat whose action is already known has only that among its choices. Without aims, this is
    random play.
    """
    if not aims:
        return _any_of(choices, rng)

    def merit(actions: Actions) -> float:
        after = position.copy()
        after.step(actions)
        if after.over:
            return -1
        # Only a tie leads to a duel, though the bot may have no say in the challenge before it.
        duel_next = DUEL in aims and after.phase == "challenge" and seat in (after.tied or ())
        faced = sum(aim.faces(after, seat) for aim in aims)
        return 2 * (faced + duel_next) + aims[0].promise(after, seat)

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
