"""The ways a command fails. Each message gives the cause, then the remedy."""

import difflib
from collections.abc import Iterable


class ArenaError(Exception):
    """A failure that is shown as a message, never as a traceback."""

    exit_status = 1


class InputError(ArenaError):
    """What the user gave us is wrong."""

    exit_status = 2


class BrokenBot(InputError):
    """An entry that cannot be taken in, built or played. Its author has to mend it."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output
        """What the compiler or the bot printed. Untrusted, and private to its author."""


class CannotPlay(BrokenBot):
    """A bot that fails the check, here or on a server."""

    exit_status = 1


class HostError(ArenaError):
    """The arena or its machine failed. Never held against a bot."""


class Breakdown(HostError):
    """A game that began and gave no result. A bot that alone causes this is at fault after all."""


class GameError(HostError):
    """A game's own code failed, or broke its contract."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, with a leading space, or nothing."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""
