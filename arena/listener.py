"""How a long job tells whoever started it what is going on."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

Tell = Callable[[str], object]
Beat = Callable[[float], object]
"""Endless work says that all is well, and within how many seconds it will say so again."""


def _unseen(*_: object) -> AbstractContextManager[Callable[..., None]]:
    return nullcontext(lambda _: None)


class Listener(NamedTuple):
    note: Tell
    warn: Tell
    progress: Callable[[str, int], AbstractContextManager[Callable[[int], None]]] = _unseen
    """Given a title and a total, it yields a function to call with each amount done."""
    status: Callable[[], AbstractContextManager[Callable[[Callable[[], str]], None]]] = _unseen
    """For a job with no known end. It yields a function to call often, with one for the text."""
