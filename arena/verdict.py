"""The verdict on a bot that is handed in, whichever way it came."""

from typing import Literal, NamedTuple

from arena.errors import BrokenBot, CannotPlay
from arena.text import as_sentence, printable

_TELLING_LINES = 4
_MOST_OUTPUT = 16_000


class Verdict(NamedTuple):
    status: Literal["accepted", "broken", "would forfeit"]
    """A broken bot cannot even be seated."""
    detail: str = ""
    """What is wrong with it, or else any warnings."""
    advice: str = ""
    output: str = ""
    """What the compiler or the bot printed. Untrusted, and private to its author."""

    @classmethod
    def of_error(cls, error: Exception) -> "Verdict":
        if not isinstance(error, BrokenBot):
            return cls("broken", as_sentence(str(error)))
        advice = "Fix the first error in the compiler's output." if error.output else ""
        return cls("broken", as_sentence(error.problem), advice, error.output)

    @property
    def ok(self) -> bool:
        return self.status == "accepted"

    @property
    def message(self) -> str:
        lead = "It cannot play." if self.status == "would forfeit" else ""
        return " ".join(filter(None, (lead, self.detail, self.advice)))

    def adding(self, sentence: str) -> "Verdict":
        return self._replace(detail=f"{self.detail} {sentence}".strip())

    def as_error(self, bot: str, remedy: str) -> BrokenBot:
        kind = BrokenBot if self.status == "broken" else CannotPlay
        return kind(f"{self.message} {remedy}", self.output, bot)

    def summary(self) -> str:
        """With the output that says the most: a compiler's first lines, or a bot's last."""
        lines = [f"| {line[:200]}" for line in self.output.splitlines() if line.strip()]
        telling = lines[:_TELLING_LINES] if self.status == "broken" else lines[-_TELLING_LINES:]
        return "\n".join([f"{self.detail} {self.advice}".strip(), *telling])

    def for_a_page(self) -> tuple[str, str]:
        """Its message and its output."""
        return printable(self.message), printable(self.output[:_MOST_OUTPUT])

    def to_json(self) -> dict[str, str]:
        return {"detail": self.detail, "cure": self.advice, "output": self.output}
