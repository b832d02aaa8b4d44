"""From a score to a mark, on straight lines between points."""

import re
from collections.abc import Sequence

import numpy as np

from arena.errors import InputError
from arena.text import one_line

Points = Sequence[tuple[float, float]]
"""Each a score and its mark, by rising score."""

_NUMBER = r"\s*(\d{1,9}(?:\.\d*)?|\.\d+)\s*"


def parse_marks(text: str) -> Points:
    pairs = [re.fullmatch(f"{_NUMBER}:{_NUMBER}", each) for each in text.split(",")]
    points = sorted((float(pair[1]), float(pair[2])) for pair in pairs if pair)
    if not all(pairs):
        problem = "is not a list of SCORE:MARK, with a point before any decimals"
    elif len(points) < 2:
        problem = "has only one point"
    elif len(dict(points)) < len(points):
        problem = "has one score twice"
    elif points[-1][0] > 1:
        problem = f"has the score {points[-1][0]:g}, but scores go from 0 to 1"
    else:
        return points
    raise InputError(f"--marks {one_line(text)[:80]} {problem}. Write, say, 0.2:50,0.7:100.")


def mark_for(score: float, points: Points) -> float:
    """Beyond the first or the last point, that point's."""
    scores, marks = zip(*points, strict=True)
    return float(np.interp(score, scores, marks))
