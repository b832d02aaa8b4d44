"""From a score or mean points to a mark, on straight lines."""

import re
from collections.abc import Sequence

import numpy as np

from arena.errors import InputError
from arena.text import one_line

Marks = Sequence[tuple[float, float]]
"""Each a score, or mean points where those rank, and its mark. The lowest is first."""

_NUMBER = r"(?:\d{1,9}(?:\.\d*)?|\.\d+)"
_PAIR = rf"\s*(-?{_NUMBER})\s*:\s*({_NUMBER})\s*"


def parse_marks(text: str, by_points: bool = False) -> Marks:
    found = [re.fullmatch(_PAIR, each) for each in text.split(",")]
    pairs = sorted((float(pair[1]), float(pair[2])) for pair in found if pair)
    unit, example = ("POINTS", "-1.5:50,20:100") if by_points else ("SCORE", "0.2:50,0.7:100")
    outside = [] if by_points else [score for score, _ in pairs if not 0 <= score <= 1]
    if not all(found):
        problem = f"is not a list of {unit}:MARK, with a point before any decimals"
    elif len(pairs) < 2:
        problem = "has only one pair"
    elif len(dict(pairs)) < len(pairs):
        problem = f"has {'the same points' if by_points else 'one score'} twice"
    elif outside:
        problem = f"has the score {outside[-1]:g}, but scores go from 0 to 1"
    else:
        return pairs
    raise InputError(f"--marks {one_line(text)[:80]} {problem}. Write, say, {example}.")


def mark_for(score: float, pairs: Marks) -> float:
    """Beyond the first or the last pair, that pair's."""
    scores, marks = zip(*pairs, strict=True)
    return float(np.interp(score, scores, marks))
