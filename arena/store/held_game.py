"""The one game that a results folder holds, and the stored versions of its code."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sqlmodel import Session, col, select

from arena import game_code, plugins
from arena.errors import ArenaError, HostError, InputError
from arena.game_code import Code
from arena.game_modules import ENTRY
from arena.plugins import Plugin
from arena.store.connection import number_from, sql
from arena.store.schema import Bot, ContestRow, GameCode, GameFile, HeldGame, Run

FINDER = "finder"
"""The key in `Session.info` of its database's `Finder`."""
FIRST_CODE = 1
ELSEWHERE = "For another game, use another folder: `arena --results DIR`."

_NEWEST = "SELECT max(id) FROM game_code"
_NEWEST_LIKE = f"{_NEWEST} WHERE edition = (SELECT edition FROM game_code WHERE id = ?)"
_MARKS = "SELECT address, code_hash, files = '{}' FROM held_game, game_code WHERE game_code.id = ?"


class OtherGame(InputError):
    """It is not the game of these results."""


def plugin_of(session: Session, run: Run | None = None) -> Plugin:
    """The code for new games, or for more games of `run`.

    Raises InputError if the game is missing, or is not the one asked for.
    """
    if run and (code_id := newest_like(session, run.code_id)):
        return played_by(session, code_id)
    if "plugin" not in session.info:
        session.info["plugin"] = session.info[FINDER].current(session)
    plugin: Plugin = session.info["plugin"]
    return plugin


def played_by(session: Session, code_id: int | None) -> Plugin:
    """The code that a stored game names."""
    current, code_id = plugin_of(session), code_id or FIRST_CODE
    if current.code_id in (None, code_id):
        return current
    finder: Finder = session.info[FINDER]
    if plugin := finder.stored(session, code_id):
        return plugin
    newest = newest_like(session, code_id)  # It replays all that this one played.
    return finder.stored(session, newest) or current


def newest_id(session: Session) -> int:
    """0 for the default game, and before any other has been stored."""
    return number_from(session, _NEWEST)


def newest_like(session: Session, code_id: int | None) -> int:
    """The same within the edition of that version."""
    return number_from(session, _NEWEST_LIKE, code_id or FIRST_CODE)


def stored_code(session: Session, code_id: int) -> Code:
    row, files = session.get_one(GameCode, code_id), {}
    for name, wanted in row.files.items():
        found = session.get(GameFile, wanted)
        if not found or _hash_of(found.content) != wanted:
            raise HostError(f"The stored file {name} of the game is damaged. Restore a backup.")
        files[name] = found.content
    address = session.get_one(HeldGame, 1).address
    newest = session.get_one(GameCode, newest_id(session))
    if row.is_folder != newest.is_folder:  # A file finds its neighbours by its own path.
        address = os.path.dirname(address) if row.is_folder else os.path.join(address, ENTRY)
    return Code(address, files, row.is_folder)


def versions(session: Session) -> list[GameCode]:
    """The oldest first."""
    return list(session.exec(select(GameCode).order_by(col(GameCode.id))))


def remember(session: Session, code: Code) -> None:
    """Store the game that results begin with. The default needs no note."""
    if code.address != plugins.DEFAULT and not newest_id(session):
        session.add(HeldGame(name=plugin_of(session).game.name))
        store(session, code, GameCode(edition=1, code_hash=code.hash()))


def store(session: Session, code: Code, row: GameCode) -> None:
    """Give `row` these files, and note where they are."""
    row.is_folder, row.files = code.is_folder, hashes(code)
    rows = [(row.files[name], content) for name, content in code.files.items()]
    sql(session).executemany("INSERT OR IGNORE INTO game_file (hash, content) VALUES (?, ?)", rows)
    session.get_one(HeldGame, 1).address = code.address
    session.add(row)
    session.flush()
    session.info.pop("plugin", None)


def hashes(code: Code) -> dict[str, str]:
    return {name: _hash_of(content) for name, content in code.files.items()}


def _hash_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Finder:
    """Finds the game of one database, and keeps each version that it has unpacked."""

    def __init__(self, asked: Code | None, cache: Path, tell: Callable[[str], object]) -> None:
        """`asked` is the game that the user named. `tell` hears of a change that is not stored."""
        self.asked, self._cache, self.tell = asked, cache, tell
        self._has_looked = False
        """Whether the game's files have been compared with the stored ones."""
        self._known: dict[tuple[object, ...], Plugin | None] = {}
        self._live: dict[int, Plugin] = {}

    def current(self, session: Session) -> Plugin:
        if not (code_id := newest_id(session)):
            default = Plugin(plugins.DEFAULT)
            if self._first.address != default.address and _is_used(session):
                raise InputError(_refusal(default.game.name, self._first))
            return self._first
        if not self._has_looked:
            self._look(session, code_id)
        return self.stored(session, code_id) or self._unstored(session, code_id)

    def stored(self, session: Session, code_id: int) -> Plugin | None:
        """None for an installed game, and for a file of which format 2 kept only the hash."""
        key = (code_id, *sql(session).execute(_MARKS, (code_id,)).fetchone())
        if key not in self._known:
            code = stored_code(session, code_id)
            self._known[key] = self.ready(code, code_id) if code.files else None
        return self._known[key]

    def live(self, session: Session) -> Code:
        """The game as it is now on this machine. Raises InputError if it is not there."""
        return self.asked or game_code.find(session.get_one(HeldGame, 1).address)

    def to_play(self, session: Session, newest: GameCode) -> Code:
        """The same, or the stored copy if it is gone. The caller deals with any change."""
        address, self._has_looked = session.get_one(HeldGame, 1).address, True
        plugin_of(session)  # It explains a game that is neither stored nor there.
        if newest.files and not (self.asked or os.path.exists(address)):
            self.tell(f"The game is no longer at {address}, so its stored copy is used.")
            return stored_code(session, newest.id)
        code = self.live(session)
        if not code.files or code.hash() != newest.code_hash:
            self.check_name(session, code)
        return code

    def ready(self, code: Code, code_id: int | None = None) -> Plugin:
        """Not in the cache unless there are results, and the user may write there."""
        place = self._cache if self._cache.exists() else self._cache.with_name("arena.db")
        can_write = os.access(place, os.W_OK) and os.access(place.parent, os.W_OK)
        return code.plugin(self._cache if can_write else None, code_id)

    def check_name(self, session: Session, code: Code) -> None:
        held, plugin = session.get_one(HeldGame, 1), self.ready(code)
        if plugin.game.name == held.name:
            return
        if code.address != held.address:
            raise OtherGame(_refusal(held.name, plugin))
        raise InputError(f"{_refusal(held.name, plugin)} Or give the game its `name` back.")

    @cached_property
    def _first(self) -> Plugin:
        return self.ready(self.asked) if self.asked else Plugin(plugins.DEFAULT)

    def _look(self, session: Session, code_id: int) -> None:
        row, is_changed = session.get_one(GameCode, code_id), False
        with suppress(ArenaError):  # What is stored needs no files.
            is_changed = self.live(session).hash() != row.code_hash
        if self.asked and (is_changed or not row.files):
            self.check_name(session, self.asked)
        self._has_looked = True
        if is_changed:
            how = "has changed, and this command uses its stored copy"
            self.tell(
                f"The game {session.get_one(HeldGame, 1).name} "
                f"{how if row.files else 'may have changed'}. The next command that plays, or "
                "`arena contest apply`, checks that."
            )

    def _unstored(self, session: Session, code_id: int) -> Plugin:
        if (plugin := self._live.get(code_id)) is None:
            try:
                plugin = self.ready(self.live(session), code_id)
                _ = plugin.game
            except InputError as error:
                raise InputError(
                    f"These results are of the game {session.get_one(HeldGame, 1).name}, which is "
                    f"missing. {error} If it has moved, say where with `arena --game`."
                ) from None
            self._live[code_id] = plugin
        return plugin


def _is_used(session: Session) -> bool:
    return bool(session.exec(select(Bot.id)).first() or session.get(ContestRow, 1))


def _refusal(held: str, asked: Plugin) -> str:
    return f"These results are of the game {held}, not {asked.game.name}. {ELSEWHERE}"
