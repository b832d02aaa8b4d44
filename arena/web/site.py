"""Write the pages as files that work from a disk or from any file host."""

import os
import posixpath
import re
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from sqlmodel import Session

from arena.contest.settings import ContestSettings
from arena.errors import InputError
from arena.store import games
from arena.store.contest import edits, usual_terms
from arena.store.database import Database
from arena.store.held_game import plugin_of
from arena.web import documents, links, replays, routes, viewers
from arena.web.contest import Contest
from arena.web.downloads import downloads
from arena.web.render import Edition, render, static_files

MANIFEST = ".arena-site"
"""Lists the files that we wrote. No other file is ever changed or removed."""
_LINK = re.compile(r'href="([^":#]+\.html)["#]')
_WRITTEN = re.compile(r"<!--written-->.*?<!--/written-->", re.DOTALL)
"""The organiser's Markdown, whose links may lead anywhere."""


class Written(NamedTuple):
    pages: int
    replays: int
    games: int
    lists_cut: bool


def write_site(
    database: Database,
    folder: Path,
    settings: ContestSettings,
    most_replays: int,
    most_list_pages: int,
) -> Written:
    """All pages show one moment, even while games are being recorded."""
    with database.reading() as session, _Output(folder) as output:
        plugin, is_stored = plugin_of(session), bool(edits(session))
        settings = settings if is_stored else settings.overridden(usual_terms(session))
        contest = Contest(database, session, _Memory(session), settings.filled(plugin))
        chosen, allowance = replays.choose(contest, most_replays), _Allowance(most_list_pages)
        edition = Edition(settings.title, plugin.game, chosen, allowance, is_stored)
        attached = documents.attachments(plugin, contest.settings)
        for place, file in (static_files(edition.game) | attached).items():
            output.write(place, file.read_bytes())
        for place, make in downloads(contest.settings, plugin).items():
            output.write(place, make())
        starts, count = ["index.html", links.DIRECTORY, *map(links.game, sorted(chosen))], 0
        for path, content in _linked_pages(contest, edition, starts):
            output.write(path, content)
            count += path.endswith(".html")
        return Written(count, len(chosen), games.count(session), allowance.refused)


class _Memory:
    """Recalls for good, as the session's view never changes."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._made: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, make: Callable[[Session], Any], lasting: bool = False) -> Any:
        if key not in self._made:
            self._made[key] = make(self._session)
        return self._made[key]


class _Allowance:
    """Grants the first `most` paths that are asked for."""

    def __init__(self, most: int) -> None:
        self._most, self._granted = most, set[str]()
        self.refused = False

    def __call__(self, path: str) -> bool:
        if len(self._granted) < self._most:
            self._granted.add(path)
        self.refused |= path not in self._granted
        return path in self._granted


def _linked_pages(
    contest: Contest, edition: Edition, starts: list[str]
) -> Iterator[tuple[str, bytes]]:
    """Every page that links lead to, the nearest first, and its files. So no link is broken."""
    queue, seen, needed = deque(starts), set(starts), dict[str, Path]()
    while queue:
        path = queue.popleft()
        page = routes.page_at(contest, path)
        yield path, (content := render(page, edition))
        needed |= viewers.files_apart(page.played_by or edition.game, edition.game)
        for link in _LINK.findall(_WRITTEN.sub("", content.decode())):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), link))
            if target not in seen:
                seen.add(target)
                queue.append(target)
    yield from ((place, file.read_bytes()) for place, file in needed.items())


class _Output:
    """A folder that is empty or that we wrote before. On success, its stale files are removed."""

    def __init__(self, folder: Path) -> None:
        self._folder = Path(os.path.realpath(folder))
        self._written: set[str] = set()
        self._earlier: set[str] = set()
        self._manifest: TextIO

    def __enter__(self) -> "_Output":
        folder, manifest = self._folder, self._folder / MANIFEST
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if manifest.is_file():
                self._earlier = set(manifest.read_text("utf-8", "replace").splitlines())
            # Hidden files such as .git do not count, so a fresh clone for a file host will do.
            elif any(not path.name.startswith(".") for path in folder.iterdir()):
                raise InputError(
                    f"{folder} holds files that `arena site` did not write. Name a new or an "
                    "empty folder."
                )
            self._manifest = manifest.open("a", buffering=1, encoding="utf-8")
        except OSError as error:
            why = "it is a file" if folder.is_file() else error.strerror
            raise InputError(f"No site can be written in {folder}: {why}. Name another.") from None
        return self

    def write(self, place: str, content: bytes) -> None:
        path = self._folder / place
        if not self._is_inside(path) or (place not in self._earlier and os.path.lexists(path)):
            raise InputError(f"{path} is in the way: `arena site` did not write it. Move it.")
        # Listed first, so that an interrupted run leaves nothing that the next cannot account for.
        print(place, file=self._manifest)
        self._written.add(place)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def __exit__(self, failure: object, *_: object) -> None:
        self._manifest.close()
        if failure:
            return
        for path in (self._folder / place for place in self._earlier - self._written):
            if self._is_inside(path) and path.is_file():
                path.unlink()
                with suppress(OSError):
                    os.removedirs(path.parent)  # It stops at the top, which has the manifest.
        (self._folder / MANIFEST).write_text(
            "".join(f"{each}\n" for each in sorted(self._written)), "utf-8"
        )

    def _is_inside(self, path: Path) -> bool:
        """Not by way of a link or a `..`."""
        return Path(os.path.realpath(path)) == path and path.is_relative_to(self._folder)
