"""Take a change of the game's code into the results, if their games allow it."""

from contextlib import suppress
from typing import NamedTuple

from sqlmodel import Session

from arena.contest.settings import ContestSettings
from arena.errors import ArenaError, GameError, InputError
from arena.game_code import Code
from arena.game_members import unusable_members
from arena.listener import Tell
from arena.plugins import Plugin
from arena.public_files import in_brief, public_code
from arena.referee.replay import discrepancy_under
from arena.store import games, held_game, seasons
from arena.store.connection import number_from, sql
from arena.store.database import Database
from arena.store.held_game import ELSEWHERE, FINDER, FIRST_CODE, Finder, OtherGame
from arena.store.schema import ContestRow, GameCode, HeldGame
from arena.text import counted, for_shell

_EDITION_OF_SEASON = f"""
    SELECT max(edition) FROM run JOIN game_code ON game_code.id = coalesce(code_id, {FIRST_CODE})
    WHERE season = ? AND rated AND played
"""
_MANY_GAMES = 200


class GameChange(NamedTuple):
    code: Code
    plugin: Plugin
    edition: int
    """That of the games which it has to replay."""
    is_old_code_stored: bool
    """If it is not, those games would never replay again."""
    problem: str | None = None
    """Why it cannot join that edition."""
    replayed: int = 0
    last_game: int = 0
    """The id of the last game that has been replayed."""
    earlier_season: str | None = None
    """The one that is to go on, if other code than the newest played it."""

    def refusal(self) -> InputError:
        if self.earlier_season and self.is_old_code_stored:
            return InputError(
                f"Earlier code played the season {self.earlier_season}, and under that of "
                f"{self.code.address}, {self.problem}. Put the earlier code back: `arena plugin "
                f"export --season {for_shell(self.earlier_season)} DIR` writes it to a new folder."
            )
        remedy = (
            'name a new season in the contest\'s file, as in season = "NAME", and run `arena '
            "contest apply FILE`. `arena plugin export DIR` writes out the stored game."
        )
        if not self.is_old_code_stored:
            remedy = f"make the change an option. {ELSEWHERE}"
            if self.code.files:
                remedy += " Once a command has played the old code, a new season will do too."
        return InputError(
            f"The game {self.plugin.game.name} ({self.code.address}) has changed, and "
            f"{self.problem}. Put its code back, or {remedy}"
        )

    def told(self) -> str:
        effect = f"It replays what is stored ({counted(self.replayed, 'game')})."
        if self.problem:
            effect = "The earlier games keep the code that played them."
        return f"The game {self.plugin.game.name} has changed. {effect}"


def take_up(database: Database, dry_run: bool = False) -> None:
    """Before a command plays. Raises InputError if the game has changed, and may not."""
    if not dry_run:
        keep_pages(database)
    with database.reading() as session:
        change, finder = examine(session), session.info[FINDER]
        if change is None:
            return
        check_members(session, change.plugin)
        _check_season(session, change, seasons.current(session))
        _check_contest(session, change.plugin)
        told = " ".join(filter(None, [change.told(), newly_public(session, change.plugin)]))
    if dry_run:
        finder.tell(f"{told} This command stores nothing, so it uses the stored copy.")
        return
    with database.writing() as session:
        adopt(session, change, seasons.current(session))
    finder.tell(told)


def take_up_if_possible(database: Database, warn: Tell) -> None:
    """For a server, which must come up again even in the middle of an edit."""
    try:
        take_up(database)
    except InputError as error:
        with database.reading() as session:
            stored = held_game.versions(session)[-1:]
        if isinstance(error, OtherGame) or not (stored and stored[0].files):
            raise
        warn(f"The server plays the stored copy of the game. {error}")
    try:
        if (plugin := database.plugin()).copy:
            public_code(plugin)
    except GameError as error:
        warn(f"`arena join` will fail. {error}")


def keep_pages(database: Database) -> None:
    """If the code is as it was, store its edited pages, and where it now is. It never fails."""
    with suppress(ArenaError):
        with database.reading() as session:
            if not (code_id := held_game.newest_id(session)):
                return
            finder: Finder = session.info[FINDER]
            code, row = finder.live(session), session.get_one(GameCode, code_id)
            stored = session.get_one(HeldGame, 1).address, row.files
            if code.hash() != row.code_hash or stored == (code.address, held_game.hashes(code)):
                return
            finder.check_name(session, code)
            is_first_copy = code.files and not row.files
        with database.writing() as session:
            held_game.store(session, code, session.get_one(GameCode, code_id))
        if is_first_copy:
            finder.tell(
                f"The results now hold {code.address}, but no file beside it. If the game uses "
                "any, name its folder with --game when you next play."
            )


def examine(session: Session, season: str | None = None) -> GameChange | None:
    """Replay the stored games if the code has changed, or if a `season` of older code goes on."""
    if not (versions := held_game.versions(session)):
        return None
    finder: Finder = session.info[FINDER]
    newest, code = versions[-1], finder.to_play(session, versions[-1])
    known = seasons.named(session, season) if season else None
    version = newest if known is None else version_of(session, known)
    edition, is_stored = version.edition, bool(version.files)
    if (edition, code.hash()) == (newest.edition, newest.code_hash):
        return None
    earlier = season if edition != newest.edition else None
    change = GameChange(code, finder.ready(code), edition, is_stored, earlier_season=earlier)
    is_played = seasons.rated_games(session, seasons.current(session))
    if season and known is None and is_stored and is_played:
        return change._replace(problem="a new season begins")  # That spares a long replay.
    if games.count(session) > _MANY_GAMES:
        finder.tell("Replaying the stored games with the game's new code. This can take a while.")
    return _replayed(session, change)


def version_of(session: Session, season: int) -> GameCode:
    """The newest that replays the rated games of a season. There must be stored code."""
    versions = held_game.versions(session)
    edition = number_from(session, _EDITION_OF_SEASON, season) or versions[-1].edition
    return [each for each in versions if each.edition == edition][-1]


def check_members(session: Session, plugin: Plugin) -> None:
    """No replay shows such a slip, but a server would fail on it. An old one may stay."""
    slips = unusable_members(plugin)
    with suppress(ArenaError):  # The stored code may no longer load.
        for member in unusable_members(held_game.plugin_of(session)) if slips else ():
            slips.pop(member, None)
    if slips:
        said = " ".join(slips.values())
        raise InputError(f"The game {plugin.game.name} has changed, and now {said}")


def newly_public(session: Session, plugin: Plugin) -> str | None:
    """A sentence, if it gives entrants files that the stored contest did not."""
    stored = held_game.plugin_of(session) if session.get(ContestRow, 1) else None
    if plugin == stored:
        return None
    before = _public_names(stored) if stored else set()
    names = _public_names(plugin) - before
    return f"`arena join` {'also ' * bool(before)}hands out {in_brief(names)}." if names else None


def _public_names(plugin: Plugin) -> set[str]:
    with suppress(ArenaError):
        return set(public_code(plugin).files if plugin.copy else ())
    return set()


def adopt(session: Session, change: GameChange, season: int) -> None:
    """For the games of `season`. Raises InputError if it is refused."""
    change = change if change.problem else _replayed(session, change)  # Play may have gone on.
    _check_season(session, change, season)
    edition = change.edition
    if change.problem:
        edition = number_from(session, "SELECT max(edition) FROM game_code") + 1
        # Those that have begun would go on with the old code.
        sql(session).execute("UPDATE run SET season = NULL WHERE season = ?", (season,))
    held_game.store(session, change.code, GameCode(edition=edition, code_hash=change.code.hash()))


def _replayed(session: Session, change: GameChange) -> GameChange:
    """With the games that it has not replayed yet, up to the first that fails."""
    count = change.replayed
    for record in games.of_edition(session, change.edition, change.last_game):
        if problem := discrepancy_under(change.plugin, record):
            return change._replace(problem=f"game {record.id} no longer replays: {problem}")
        count += 1
    return change._replace(replayed=count, last_game=games.last_id(session))


def _check_season(session: Session, change: GameChange, season: int) -> None:
    """Code that breaks stored games needs a season that a contest has named, with no rated game."""
    is_fresh = seasons.every_season(session) and not seasons.rated_games(session, season)
    if change.problem and not (change.is_old_code_stored and is_fresh):
        raise change.refusal()


def _check_contest(session: Session, plugin: Plugin) -> None:
    """A running server would follow the new code, and then fail."""
    if row := session.get(ContestRow, 1):
        settings = ContestSettings.model_validate(row.settings)
        try:
            settings.check_playable(plugin)
        except InputError as error:
            raise InputError(
                f"The game {plugin.game.name} has changed, and no longer fits the stored contest. "
                f"{error} Edit the contest's file, and run `arena contest apply FILE`."
            ) from None
