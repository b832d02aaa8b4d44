"""The ways a command fails. Each message gives the cause, then the remedy."""

import difflib
import sys
from collections.abc import Iterable


class ArenaError(Exception):
    """A failure that is shown as a message, never as a traceback."""

    exit_status = 1


class InputError(ArenaError):
    """What the user gave us is wrong."""

    exit_status = 2


class BrokenBot(InputError):
    """An entry that cannot be taken in, built or played. Its author has to fix it."""

    def __init__(self, problem: str, output: str = "", bot: str = "") -> None:
        super().__init__(f"{bot}: {problem}" if bot else problem)
        self.problem, self.bot, self.output = problem, bot, output
        """What the compiler or the bot printed. Untrusted, and private to its author."""


class CannotPlay(BrokenBot):
    """A bot that fails the check, here or on a server."""

    exit_status = 1


class HostError(ArenaError):
    """The arena or its machine failed. Never held against a bot."""


class Breakdown(HostError):
    """A game that began and gave no result. A bot that alone causes this is at fault after all."""


class NotBuiltThere(HostError):
    """No worker of a cluster can build a bot that this machine has built."""

    def __init__(self, message: str, content_hash: str) -> None:
        super().__init__(message)
        self.content_hash = content_hash


class NoSandbox(HostError):
    """Bots cannot be confined here."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} `arena doctor` shows what is missing; --no-sandbox runs bots that you "
            "trust without it."
        )


class GameError(HostError):
    """A game's own code failed, or broke its contract."""

    def __str__(self) -> str:
        return f"{self.args[0]} `arena plugin check` tests it."


class GameCrashed(GameError):
    """A game's code ended the process that ran it."""


class GameHung(GameError):
    """A game's code took so long that it was stopped."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, with a leading space, or nothing."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def refuse_windows(command: str) -> None:
    if sys.platform == "win32":
        raise HostError(
            f"`{command}` does not run on Windows itself. Run it on Linux, or inside WSL2 "
            "(`wsl --install`) with its results in the Linux home folder."
        )
