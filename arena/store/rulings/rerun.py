"""Games that were played again take the place of the originals.

The two swap their content, so nothing is lost, and to undo it is the same swap.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from sqlmodel import Session

from arena.errors import InputError
from arena.store import bots, replacements, runs
from arena.store.rulings.kind import Names, Ruling
from arena.text import counted


@dataclass(frozen=True, kw_only=True)
class Rerun(Ruling):
    kind = "rerun"
    changes_ratings = True

    versions: Sequence[int] | None = None
    """For all games of an entry: the ids of the version that played, and of the new one."""
    builds_on: Sequence[int] = ()
    """The rulings in force that had replaced any of these games when they were played again."""
    games: Sequence[tuple[int, int]] = field(default=(), metadata={"own table": True})
    """Each game's id, with that of the unrated game which holds its rerun."""

    @property
    def changes_seats(self) -> bool:
        return bool(self.versions)

    def describe(self, session: Session, names: Names) -> str:
        games = replacements.of_ruling(session, self.number)
        if not self.versions:
            return f"Game {games[0][0]} was played again."
        old, new = (bots.with_id(session, each).player.version for each in self.versions)
        how = "with the same version" if new == old else f"version {new} in place of {old}"
        what = f"{counted(len(games), 'game')} of {names.bot} in {names.tournament}"
        return f"{what} played again: {how}."

    def checked(self, session: Session, names: Names, in_force: Sequence[Self]) -> Self:
        is_stale = self.builds_on != replacements.rulings_on(session, dict(self.games))
        if is_stale or (self.versions and self._games_of(session, 0) != len(self.games)):
            raise InputError(
                "These games have changed since they were played again, so nothing was replaced. "
                "See `arena rulings`, and run the command again."
            )
        return self

    def apply(self, session: Session) -> None:
        replacements.add(session, self.number, self.games)
        replacements.swap(session, self.games, self.run_id, self.versions)

    def undo(self, session: Session, names: Names) -> None:
        games = replacements.of_ruling(session, self.number)
        if (latest := replacements.rulings_on(session, dict(games))[-1]) != self.number:
            raise InputError(f"Ruling {latest} builds on this one. First `arena undo {latest}`.")
        is_other = self.versions and self.versions[0] != self.versions[1]
        if self.versions and is_other and (more := self._games_of(session, 1) - len(games)):
            old = bots.with_id(session, self.versions[0]).player.label
            raise InputError(
                f"The new version has since played {counted(more, 'more game')} of the tournament. "
                f"To go back, play them all again: `arena rerun --tournament {names.tournament} "
                f'--bot {old} --replace --reason "..."`.'
            )
        replacements.swap(session, games, self.run_id, self.versions and self.versions[::-1])

    def _games_of(self, session: Session, which: int) -> int:
        assert self.run_id and self.versions
        return runs.games_by_table(session, self.run_id, self.versions[which]).total()
