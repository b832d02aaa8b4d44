"""`arena join`: make a results folder follow a contest's server."""

from base64 import b64decode
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlmodel import Session

from arena import plugins
from arena.contest.differences import Change, changes
from arena.contest.settings import ContestSettings
from arena.errors import InputError
from arena.game_code import Code, write_files
from arena.game_modules import ENTRY
from arena.listener import Tell
from arena.plugins import Origin, Plugin
from arena.records import LIMITS
from arena.remote import membership
from arena.remote.api import Api
from arena.remote.membership import Membership
from arena.store import contest, game_changes, seasons, teams
from arena.store.database import Database
from arena.submissions.archives import read_archive
from arena.submissions.names import LONGEST_TITLE, simplified, unused
from arena.submissions.submission import content_hash
from arena.text import counted, one_line


class Joined(NamedTuple):
    server: str
    title: str
    team: str
    game: str
    table_size: int | None
    rules: dict[str, Any]
    limits: dict[str, int]
    free_name: str


def join(api: Api, results: Path, allow: Callable[[str], object], tell: Tell) -> Joined:
    """`allow` is given a warning before any code is taken, and raises to refuse it."""
    team, about, game = api.call("team"), api.call("contest"), api.call("team/game")
    wanted = _terms(about)
    origin = Origin(*(game[key] for key in Origin._fields))
    is_installed = not (origin.is_file or origin.is_folder)
    code = _found(origin) if is_installed else _fetched(results, origin, game, allow)
    with closing(Database(results, tell, code)) as database:
        with database.reading() as session:
            change = game_changes.examine(session)
            _check_vacant(session, results)
        plugin = change.plugin if change else database.plugin()
        wanted.seats(wanted.ruleset(plugin))
        with database.writing() as session:
            season = _season_for(session, wanted, bool(change and change.problem))
            contest.apply(session, wanted := wanted.model_copy(update={"season": season}), change)
            _write(code)
            membership.write(results, Membership(server=api.address, token=api.token))
        game_changes.keep_pages(database)
    return Joined(
        server=api.address,
        title=wanted.title,
        team=team["title"],
        game=plugin.game.name,
        table_size=wanted.table_size,
        rules=wanted.rules,
        limits=dict(wanted.limits),
        free_name=simplified(team["free_name"]),
    )


def changed_since(api: Api, database: Database) -> list[Change]:
    """How the contest's rules, limits and table size differ from those that were joined."""
    wanted = _terms(api.call("contest"))
    with database.reading() as session:
        return _differences(contest.so_far(session), wanted)


def _terms(about: dict[str, Any]) -> ContestSettings:
    """A later server may have limits that we do not know."""
    fields = {key: about[key] for key in ("season", "table_size", "rules")}
    limits, title = {key: about["limits"][key] for key in LIMITS}, one_line(about["title"])
    return ContestSettings.model_validate(
        fields | {"limits": limits, "title": title[:LONGEST_TITLE] or ContestSettings().title}
    )


def _differences(before: ContestSettings, wanted: ContestSettings) -> list[Change]:
    played = ("rules.", "limits.", "table_size")
    return [change for change in changes(before, wanted) if change.key.startswith(played)]


def _check_vacant(session: Session, results: Path) -> None:
    """An organiser who tries the entrants' commands must not lose the contest to them."""
    stored = contest.stored(session) or ContestSettings()
    is_own = any(change.key != "game" for change in changes(stored.terms(), stored))
    if (is_own or teams.all_teams(session)) and not membership.has_joined(results):
        raise InputError(
            f"{results} holds a contest or teams of its own. Join from another folder, or name "
            "other results with `arena --results DIR join`."
        )


def _fetched(
    results: Path, origin: Origin, game: dict[str, Any], allow: Callable[[str], object]
) -> Code:
    """Each version has its own place, so one that is refused leaves the one before it."""
    name = simplified(Path(origin.address).stem) or "game"
    if origin.is_folder:
        files = read_archive("game.zip", b64decode(game["archive"]))
        what = f"a folder, {name}, with {counted(len(files), 'file')}"
    else:
        name, files = f"{name}.py", {ENTRY: game["source"].encode()}
        what = f"a Python file, {name},"
    path = results.absolute() / "games" / content_hash(files)[:12] / name
    if not path.exists():
        allow(
            f"This contest's game is {what} of {sum(map(len, files.values())):,} bytes. It will "
            "run on this machine without a sandbox, and can do anything that you can."
        )
    code = Code(str(path), files, origin.is_folder)
    try:
        _ = code.plugin().game
    except InputError as error:
        raise InputError(
            f"{error} It may need other files or packages: ask the organiser."
        ) from None
    return code


def _write(code: Code) -> None:
    """For the entrant to read."""
    path = Path(code.address)
    if code.is_folder:
        write_files(path, code.files)
    elif code.files:
        write_files(path.parent, {path.name: code.files[ENTRY]})


def _found(origin: Origin) -> Code:
    """Among the installed games only. A server's word must never pick a file to run."""
    with suppress(InputError):
        if origin.address.partition(":")[0] in plugins.installed() and Plugin(origin.address).game:
            return Code(origin.address, {})
    remedy = f"Install the package {origin.package}, which the organiser can give you"
    if origin.requirement:
        remedy = f"Run `pip install {origin.requirement}`"
    cause = f"The game {origin.address} is not installed here, or does not load."
    raise InputError(one_line(f"{cause} {remedy}, and join again."))


def _season_for(session: Session, wanted: ContestSettings, is_new_game: bool) -> str | None:
    """Games that were played here under other terms stay in a season of their own."""
    before = contest.so_far(session)
    if not seasons.rated_games(session, seasons.current(session)):
        taken = set(seasons.names(session)) - {seasons.current(session)}
    elif is_new_game or _differences(before, wanted):
        taken = set(seasons.names(session))
    else:
        return before.season
    return unused(
        str(wanted.season), lambda name: seasons.named(session, name) in taken, LONGEST_TITLE
    )
