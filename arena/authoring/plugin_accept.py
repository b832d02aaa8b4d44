"""Try hostile values on `State.accept`: no bot must be able to make a game fail."""

import time
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

from arena.authoring.hostile_values import hostile_values, shown
from arena.authoring.plugin_trial import Actions, At, Broken, Record, Trial, at_random
from arena.rulesets import Refused, Ruleset
from arena.text import move_name

_SECONDS = 10.0
_GAMES = 2
_EXAMPLES = 3
_RIVALS_EXAMPLES = 4
_MOVES_AFTER = 30


def try_hostile_values(rules: Ruleset, records: Sequence[Record], at: At) -> int:
    """Returns how many it tried. Each position has an equal share of the time that is left."""
    positions = [(record, move) for record in records[:_GAMES] for move in _moves_to_try(record)]
    until, tried = time.monotonic() + _SECONDS, 0
    for done, (record, move) in enumerate(positions):
        now = time.monotonic()
        for _ in _try_position(rules, record, move, done / len(positions), at):
            tried += 1
            if time.monotonic() > now + (until - now) / (len(positions) - done):
                break
    return tried


def _moves_to_try(record: Record) -> list[int]:
    count = len(record.moves)
    return [move for move in dict.fromkeys((0, count // 2, count - 1)) if 0 <= move < count]


def _try_position(
    rules: Ruleset, record: Record, move: int, start: float, at: At
) -> Iterator[None]:
    """It yields after each value. Time may run out, so positions `start` at different ones."""
    trial = _up_to(rules, record, move)
    asked = [(seat, [*legal]) for seat, legal in enumerate(trial.choices()) if legal]
    seat, examples = asked[(record.seed + move) % len(asked)]
    where = f"{record.where}, at {move_name(move)}"
    before, followed = _fingerprint(trial), set[str]()

    def judge(value: Any) -> str | Refused:
        at(f"{where}, when seat {seat} sends {shown(value)}")
        verdict = trial.play.accept(seat, value)
        if _fingerprint(trial) != before:
            raise Broken("`accept` changed the game, or drew from `chance`.", "accept")
        return verdict

    for example in examples[:100]:
        if isinstance(judge(example), Refused):
            trial.play.played(seat, example)  # It raises.
    longest = max(examples, key=len)
    values = [*hostile_values([longest, *examples[:: ceil(len(examples) / _EXAMPLES)]])]
    rivals = _others_examples(trial, seat)
    first = int(start * len(values))
    for value in values[first:] + values[:first]:
        if isinstance(action := judge(value), str) and action not in followed:
            followed.add(action)
            _play_on(_up_to(rules, record, move), record, seat, action)
            for others in rivals:
                at(f"{where}, when seat {seat} sends {shown(value)} against {shown(others)}")
                _step_once(_up_to(rules, record, move), others, seat, action)
        yield
    at(f"{where}, after `accept` has judged many values")
    for actions in record.moves[move:]:  # A change that no view shows may still show later.
        trial.step(actions)
    if not trial.play.over or (trial.look(), trial.points()) != (record.seen[-1], record.points):
        raise Broken("the same moves end differently, so it changed the game.", "accept")


def _fingerprint(trial: Trial) -> tuple[int, int]:
    return trial.look(narrate=False), len(trial.play.chance.draws)


def _up_to(rules: Ruleset, record: Record, move: int) -> Trial:
    trial = Trial(rules, record.seats, record.seed)
    for actions in record.moves[:move]:
        trial.step(actions)
    return trial


def _others_examples(trial: Trial, seat: int) -> list[Actions]:
    """A few of what the others may play at the same time. An action may fail against only one."""
    choices = [() if n == seat else legal for n, legal in enumerate(trial.choices())]
    most = max(map(len, choices))
    return [
        [trial.play.played(n, own[at % len(own)]) if own else None for n, own in enumerate(choices)]
        for at in range(0, most, ceil(most / _RIVALS_EXAMPLES) or 1)
    ]


def _step_once(trial: Trial, others: Actions, seat: int, action: str) -> None:
    trial.step([*others[:seat], action, *others[seat + 1 :]])
    if trial.play.over:
        trial.points()


def _play_on(trial: Trial, record: Record, seat: int, action: str) -> None:
    """What `accept` took must survive `step`, the views, the narrator and the points."""
    actions = [*record.moves[len(trial.moves)]]
    actions[seat] = action
    trial.step(actions)
    policy = at_random(record.seed)
    for later in range(_MOVES_AFTER):
        trial.look(at_views=later < 3)
        if trial.play.over:
            trial.points()
            return
        trial.step(trial.choose(policy))
