"""Bots and their versions, and who owns a name."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import func
from sqlmodel import Session, col, select

from arena.errors import BrokenBot, InputError, suggest
from arena.game import Game
from arena.records import Player
from arena.store import pauses, pseudonyms, teams
from arena.store.connection import sql
from arena.store.held_game import plugin_of
from arena.store.schema import Bot, Run, Source, Team, Version
from arena.submissions.files import Files, pack
from arena.submissions.manifest import Recipe
from arena.submissions.names import check_name, unused
from arena.submissions.submission import Submission, bundled, bundled_names, is_reserved


class BotVersion(NamedTuple):
    """One version, with what is known of its bot."""

    player: Player
    bot_id: int
    code: str
    recipe: Recipe
    author: str
    description: str
    submitted_at: str
    latest: bool
    bundled: bool
    team: str | None
    team_title: str | None = None


class Claim(NamedTuple):
    """On what grounds a submission takes its name."""

    team: str | None = None
    insisted: bool = False
    """The organiser gave the name, which settles any dispute but that over a bundled name."""
    uploaded: bool = False
    """It came from the team itself, which has a say only over its own bots."""


class HandedIn(NamedTuple):
    version: BotVersion
    new: bool
    """Whether it made a version, rather than repeat one."""
    replaced: int | None
    """The number of the version that played until now, if it was another."""
    revived: bool = False
    """Whether the bot had been retired until now."""


_BY_PATH = Claim()


def versions(session: Session, *conditions: Any) -> list[BotVersion]:
    """Every version, by name and number."""
    query = (
        select(Version, Bot, Team.name, Team.title)
        .join(Bot, col(Bot.id) == Version.bot_id)
        .outerjoin(Team, col(Team.id) == Bot.team_id)
        .where(*conditions)
        .order_by(col(Bot.name), col(Version.number))
    )
    return [_described(*row) for row in session.exec(query)]


def by_id(session: Session, only: Collection[int] | None = None) -> dict[int, BotVersion]:
    wanted = [] if only is None else [col(Version.id).in_(only)]
    return {stored.player.id: stored for stored in versions(session, *wanted)}


def with_id(session: Session, version_id: int) -> BotVersion:
    return versions(session, Version.id == version_id)[0]


def versions_of(session: Session, name: str) -> list[BotVersion]:
    return versions(session, Bot.name == name)


def of_team(session: Session, team: Team) -> list[BotVersion]:
    return versions(session, Bot.team_id == team.id)


def find(session: Session, label: str) -> BotVersion:
    """The version called `name@number`, or the latest of `name`."""
    name, at, number = label.partition("@")
    known = versions_of(session, name)
    if not known:
        raise _unknown(session, name)
    for stored in known:
        if str(stored.player.version) == number if at else stored.latest:
            return stored
    have = "only version 1" if len(known) == 1 else f"versions 1 to {len(known)}"
    raise InputError(f"There is no {label}: {name} has {have}. Leave out the @ for the latest.")


def ids_of(session: Session, label: str) -> list[int]:
    """The id of the version `name@number`, or those of all versions of `name`."""
    named = find(session, label)
    return [each.player.id for each in ([named] if "@" in label else versions_of(session, label))]


def source(session: Session, content_hash: str) -> bytes:
    """A version's files, as `submissions.files.pack` made them."""
    return session.get_one(Source, content_hash).zip


def keep_source(session: Session, content_hash: str, files: Files) -> None:
    if session.get(Source, content_hash) is None:
        session.add(Source(hash=content_hash, zip=pack(files)))
        session.flush()


def check_claim(session: Session, submission: Submission, claim: Claim = _BY_PATH) -> None:
    """Raise BrokenBot if `submission` would take over another's name."""
    name, bot = submission.name, _bot(session, submission.name)
    rename = 'Give it another when you submit it, or as name = "..." in bot.toml'
    if bot is None or bot.bundled:
        if (
            bot is None
            and not is_reserved(name, _game(session))
            and not _is_bundled(session, submission)
        ):
            return
        if claim.team or not (
            _is_bundled(session, submission) or _version(session, bot, submission)
        ):
            raise BrokenBot(f"The name '{name}' belongs to a bundled bot. {rename}.")
        return
    team = session.get(Team, bot.team_id) if bot.team_id else None
    same_team = bool(team and claim.team and teams.is_called(team, claim.team))
    if claim.uploaded and not same_team:
        raise BrokenBot(f"The name '{name}' belongs to another team's bot. {rename}.")
    if claim.uploaded or claim.insisted:
        return
    if team and claim.team and not same_team:
        owner = f"team {team.name}"
    elif submission.origin != bot.origin and not _version(session, bot, submission):
        owner = f"the bot from {bot.origin}" if bot.origin else "an uploaded or imported bot"
    else:
        return
    raise BrokenBot(
        f"The name '{name}' belongs to {owner}. {rename}; or, if it is the same bot, say so with "
        f"`arena submit PATH --name {name}`. The stored bot plays as `{name}@{bot.latest}`."
    )


def own_name(session: Session, team: Team, name: str) -> str | None:
    """What the team's bot that has or had this name is called now, if there is one."""
    own = teams.bots_of(session, team)
    names = {bot.former_name: bot.name for bot in own} | {bot.name: bot.name for bot in own}
    return next((now for each, now in names.items() if each and each.lower() == name.lower()), None)


def other_owner(session: Session, team: Team, name: str) -> str | None:
    """Whose the name is, if `team` cannot upload under it."""
    if own_name(session, team, name):
        return None
    if bot := _bot(session, name):
        return "a bundled bot" if bot.bundled else "another team's bot"
    return "a bundled bot" if is_reserved(name, _game(session)) else None


def add(session: Session, submission: Submission, claim: Claim = _BY_PATH) -> HandedIn:
    """Store a submission, as a new version unless its bot has had this very content."""
    check_claim(session, submission, claim)
    bot = _bot(session, submission.name)
    before = bot.latest if bot else None
    if bot is None:
        is_bundled = _is_bundled(session, submission)
        name = submission.name.lower() if is_bundled else submission.name
        bot = Bot(name=name, bundled=is_bundled, origin=submission.origin)
        bot.pseudonym = _pseudonym(session, claim.team)
        session.add(bot)
        session.flush()
    known = _version(session, bot, submission)
    version = known or _new_version(session, bot, submission)
    # A stray copy of an old version must not roll the bot back.
    by_owner = claim.insisted or claim.uploaded or submission.origin == bot.origin
    if known is None or (by_owner and version.number != bot.latest):
        bot.latest = version.number
        bot.handed_in = session.exec(select(func.max(Bot.handed_in))).one() + 1
    was_retired = bot.retired
    if claim.insisted or claim.uploaded:
        bot.origin, bot.retired = submission.origin, False
    if claim.team:
        bot.team_id = teams.ensure(session, claim.team).id
    session.flush()
    if claim.insisted or claim.uploaded:
        pauses.end(session, version.id)
    replaced = None if before == bot.latest else before
    revived = was_retired and not bot.retired
    return HandedIn(with_id(session, version.id), known is None, replaced, revived)


def add_for_appeal(session: Session, bot_id: int, submission: Submission) -> BotVersion:
    """A version for one appeal. Which version plays elsewhere does not change."""
    bot = session.get_one(Bot, bot_id)
    version = _version(session, bot, submission) or _new_version(session, bot, submission)
    session.flush()
    return with_id(session, version.id)


def set_team(session: Session, stored: BotVersion, team: str) -> BotVersion:
    session.get_one(Bot, stored.bot_id).team_id = teams.ensure(session, team).id
    return with_id(session, stored.player.id)


def name_for(session: Session, team: Team) -> str:
    """A free name for a team's new bot."""
    game = _game(session)

    def is_taken(name: str) -> object:
        query = "SELECT 1 FROM main.bot WHERE name = ?"  # A reader's `bot` may have pseudonyms.
        return name in bundled_names(game) or sql(session).execute(query, (name,)).fetchone()

    return unused(team.name, is_taken)


def rename(session: Session, old: str, new: str) -> None:
    bot = _bot(session, old)
    if bot is None:
        raise _unknown(session, old)
    if bot.bundled:
        raise InputError(f"{bot.name} is a bundled bot, and keeps its name.")
    if _bot(session, check_name(new)) not in (None, bot) or is_reserved(new, _game(session)):
        raise InputError(f"There is already a bot '{new}'. Choose another name.")

    def renamed(name: str | None) -> str | None:
        return new if name == bot.name else name

    for run in session.exec(select(Run).where(Run.kind == "tournament")).all():
        run.stages = [
            stage
            | {key: renamed(stage[key]) for key in stage.keys() & {"challenger"}}
            | {key: [*map(renamed, stage[key])] for key in stage.keys() & {"reference"}}
            for stage in run.stages
        ]
    bot.former_name, bot.name = bot.former_name or bot.name, new


def as_renamed(session: Session, submission: Submission, team: str | None = None) -> Submission:
    """Under its new name, if it comes from the path or the team of a bot that was renamed."""
    query = select(Bot).where(func.lower(Bot.former_name) == submission.name.lower())
    for bot in session.exec(query):
        owner = session.get(Team, bot.team_id) if bot.team_id else None
        if (bot.origin and bot.origin == submission.origin) or (
            team and owner and teams.is_called(owner, team)
        ):
            return replace(submission, name=bot.name)
    return submission


def _bot(session: Session, name: str) -> Bot | None:
    return session.exec(select(Bot).where(Bot.name == name)).first()


def _pseudonym(session: Session, team_name: str | None) -> str:
    """A team's bots are called after it, so that it knows them all by the one word it was told."""
    if not team_name:
        return pseudonyms.unused(session)
    wanted = str(teams.ensure(session, team_name).pseudonym)
    return unused(wanted, lambda name: pseudonyms.is_taken(session, "bot", name))


def _version(session: Session, bot: Bot | None, submission: Submission) -> Version | None:
    if bot is None:
        return None
    query = select(Version).where(Version.bot_id == bot.id, Version.hash == submission.hash)
    return session.exec(query).first()


def _game(session: Session) -> Game:
    return plugin_of(session).game


def _is_bundled(session: Session, submission: Submission) -> bool:
    name, game = submission.name.lower(), _game(session)
    return name in bundled_names(game) and bundled(name, game).hash == submission.hash


def _new_version(session: Session, bot: Bot, submission: Submission) -> Version:
    keep_source(session, submission.hash, submission.files)
    earlier = session.exec(select(func.count()).where(Version.bot_id == bot.id)).one()
    version = Version(
        bot_id=bot.id,
        number=earlier + 1,
        hash=submission.hash,
        code=submission.code,
        author=submission.author,
        description=submission.description,
        recipe=submission.recipe._asdict(),
    )
    session.add(version)
    return version


def _described(version: Version, bot: Bot, team: str | None, title: str | None) -> BotVersion:
    recipe = Recipe(**version.recipe)
    return BotVersion(
        player=Player(version.id, bot.name, version.number, version.hash),
        bot_id=bot.id,
        code=version.code,
        recipe=recipe._replace(build=tuple(recipe.build), run=tuple(recipe.run)),
        author=version.author,
        description=version.description,
        submitted_at=version.submitted_at,
        latest=version.number == bot.latest,
        bundled=bot.bundled,
        team=team,
        team_title=title or team,
    )


def _unknown(session: Session, name: str) -> InputError:
    if name in bundled_names(_game(session)):
        return InputError(f"'{name}' has not played here yet. Try `arena match {name} random`.")
    advice = suggest(name, [*session.exec(select(Bot.name)), *bundled_names(_game(session))])
    return InputError(f"There is no bot or path '{name}'.{advice} `arena bots` lists the bots.")
