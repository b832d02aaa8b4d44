"""Score one setting of a bot's parameters, for a tuner to try many."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

__all__ = ["Score", "score"]

_BAD_INPUT = 2


class Score(NamedTuple):
    """How a bot did against a field."""

    score: float
    """Its mean share of rivals beaten. A shared place counts half."""
    score_low: float
    score_high: float
    """With `score_low`, the 95% interval."""
    win_rate: float
    games: int
    faults: int
    """The games that it forfeited. They count as lost."""
    first_fault: str | None
    points: float | None = None
    """Its mean points, in a game that is ranked by them. Tune for these there."""
    points_low: float | None = None
    points_high: float | None = None


def score(
    bot: str | os.PathLike[str],
    parameters: Mapping[str, bool | int | float | str] | None = None,
    *,
    field: Sequence[str | os.PathLike[str]] = (),
    games: int = 200,
    seed: int | str = 0,
    options: Sequence[str] = (),
) -> Score:
    """Play `bot` with these parameters against `field`, in the sandbox. No game is stored.

    Bots are named as on the command line, and `options` are further words for `arena score`.
    Raises ValueError for bad input or a failed build, and RuntimeError if the host fails.
    """
    if isinstance(field, str) or isinstance(options, str):
        raise TypeError("field and options are lists, such as ['boss'] and ['--table-size', '2']")
    settings = ",".join(_setting(name, value) for name, value in (parameters or {}).items())
    word = f"{os.fspath(bot)}:{settings}" if settings else os.fspath(bot)
    # A process of its own keeps the arena's workers and signals out of the caller's program.
    command = [sys.executable, "-P", "-m", "arena", "score", "--format=json"]
    command += [f"--games={games}", f"--seed={seed}", *map(str, options)]
    command += [*(f"--field={os.fspath(rival)}" for rival in field), "--", word]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        failure = ValueError if done.returncode == _BAD_INPUT else RuntimeError
        raise failure(done.stderr.strip() or f"`arena score` ended with status {done.returncode}")
    report = json.loads(done.stdout)
    return Score(**{name: report[name] for name in Score._fields})


def _setting(name: str, value: object) -> str:
    value = getattr(value, "item", lambda: value)()  # A numpy number becomes a plain one.
    text = json.dumps(value) if isinstance(value, bool | int | float) else value
    if not isinstance(text, str) or "," in text or set(name) & set(",="):
        raise ValueError(
            f"the parameter {name!r} cannot be {value!r}. Give a plain name, with a number, a bool "
            "or text without commas"
        )
    return f"{name}={text}"
