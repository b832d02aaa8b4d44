"""Get the bots of a command ready to play."""

from collections.abc import Sequence

from arena.cli.progress import progress
from arena.errors import BrokenBot
from arena.records import Limits
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Sandbox
from arena.store.database import Database
from arena.submissions.builder import Builder
from arena.tournament import field
from arena.tournament.field import Entrant


def resolve_all(database: Database, words: Sequence[str]) -> list[Entrant]:
    database.check_writable()
    with database.reading() as session:
        found = {word: field.resolve(database, session, word) for word in dict.fromkeys(words)}
    return [found[word] for word in words]


def build_all(
    sandbox: Sandbox,
    entrants: Sequence[Entrant],
    limits: Limits,
    broken: list[BrokenBot] | None = None,
) -> dict[str, Command]:
    """Commands by content hash. A failed build raises BrokenBot, or is added to `broken`."""
    builder, commands = Builder(sandbox), {}
    with progress("Building", len(entrants)) as advance:
        for entrant in entrants:
            try:
                commands[entrant.hash] = entrant.build(builder, limits.memory_mb)
            except BrokenBot as error:
                if broken is None:
                    raise
                broken.append(error)
            advance(1)
    return commands
