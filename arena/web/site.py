"""Write the pages as files that work from a disk or from any file host."""

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from sqlmodel import Session

from arena.errors import InputError
from arena.store import games, search
from arena.store.contest import plugin_of
from arena.store.database import Database
from arena.web import documents, pages
from arena.web.contest import Contest
from arena.web.pages import Page
from arena.web.render import Edition, files, render

MANIFEST = ".arena-site"
"""Lists the files that we wrote. No other file is ever changed or removed."""


class Written(NamedTuple):
    pages: int
    replays: int
    games: int


def write_site(database: Database, folder: Path, title: str, most_replays: int) -> Written:
    """All pages show one moment, even while games are being recorded."""
    with database.reading() as session, _Output(folder) as output:
        contest = Contest(database, session, _Memory(session))
        replays = _choose_replays(contest, most_replays)
        edition, count = Edition(title, plugin_of(session).game, replays), 0
        for place, file in files(edition.game).items():
            output.write(place, file.read_bytes())
        for page in _every_page(contest, replays):
            output.write(page.path, render(page, edition))
            count += 1
        return Written(count, len(replays), games.count(session))


class _Memory:
    """Recalls for good, as the session's view never changes."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._made: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, make: Callable[[Session], Any]) -> Any:
        if key not in self._made:
            self._made[key] = make(self._session)
        return self._made[key]


def _choose_replays(contest: Contest, most: int) -> frozenset[int]:
    """By turns the newest games of each tournament and of each bot, then the newest of all."""

    def newest(wanted: search.Filter, limit: int) -> list[int]:
        return [record.id for record in search.page(contest.session, wanted, min(limit, most))]

    ranked = [row.bot for row in contest.leaderboard().rows][:most]
    run_ids = [contest.tournament(row.name).id for row in contest.tournaments()[:most]]
    filters = [search.Filter(run_id=run_id) for run_id in run_ids] + [
        search.Filter(versions=[each.player.id for each in contest.versions(name)])
        for name in ranked
    ]
    latest = newest(search.Filter(), most)
    turns = zip_longest(latest, *(newest(each, pages.RECENT_GAMES) for each in filters))
    wanted = dict.fromkeys(game_id for turn in turns for game_id in turn if game_id)
    return frozenset(list(wanted)[:most])


def _every_page(contest: Contest, replays: frozenset[int]) -> Iterator[Page]:
    yield from (pages.leaderboard(contest), pages.tournaments(contest), pages.bots(contest))
    yield from (pages.document(path, plugin_of(contest.session).game) for path in documents.PAGES)
    for row in contest.bot_rows():
        yield pages.bot(contest, row.bot)
    for name in (row.name for row in contest.tournaments()):
        yield pages.tournament(contest, name)
        for number in pages.listed_rounds(contest, contest.tournament(name).id):
            yield pages.round_of(contest, name, number)
    ids = sorted(replays, reverse=True)
    for start in range(0, len(ids) or 1, pages.GAMES_A_PAGE):
        found = [contest.game(each) for each in ids[start : start + pages.GAMES_A_PAGE + 1]]
        yield pages.game_list(contest, ids[start - 1] if start else None, found)
    for game_id in ids:
        yield pages.game(contest, game_id)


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
                self._earlier = set(manifest.read_text(errors="replace").splitlines())
            # Hidden files such as .git do not count, so a fresh clone for a file host will do.
            elif any(not path.name.startswith(".") for path in folder.iterdir()):
                raise InputError(
                    f"{folder} holds files that `arena site` did not write. Name a new or an "
                    "empty folder."
                )
            self._manifest = manifest.open("a", buffering=1)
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
        (self._folder / MANIFEST).write_text("".join(f"{each}\n" for each in sorted(self._written)))

    def _is_inside(self, path: Path) -> bool:
        """Not by way of a link or a `..`."""
        return Path(os.path.realpath(path)) == path and path.is_relative_to(self._folder)
