"""From a word on a command line, or from files, to a bot on its way to a table."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from sqlmodel import Session

from arena.errors import BrokenBot, InputError, suggest
from arena.records import Player
from arena.sandbox.command import Command
from arena.store import bots
from arena.store.bots import BotVersion, Claim
from arena.store.database import Database
from arena.store.held_game import plugin_of
from arena.submissions.builder import Builder
from arena.submissions.files import Files, unpack
from arena.submissions.settings import setting, split
from arena.submissions.submission import Submission, bundled, bundled_names, from_path


@dataclass(frozen=True)
class Entrant:
    """Nothing of it is stored until `admit`."""

    word: str
    """As the user gave it."""
    name: str
    hash: str
    files: Callable[[], Files]
    source: Submission | BotVersion
    bot_id: int | None = None
    """Of the stored bot with its name."""
    claim: Claim = field(default_factory=Claim)

    @property
    def team(self) -> str | None:
        return self.claim.team

    @property
    def is_handed_in(self) -> bool:
        """Whether it comes as files, rather than from the store."""
        return isinstance(self.source, Submission)

    @property
    def guest(self) -> Player:
        """As a player of games that are not stored."""
        return Player(0, self.name, 0, self.hash)

    def build(self, builder: Builder, memory_mb: int) -> Command:
        try:
            return builder.prepare(self.hash, self.source.recipe, self.files, memory_mb)
        except BrokenBot as error:
            raise BrokenBot(error.problem, error.output, self.word) from None


def resolve(database: Database, session: Session, word: str) -> Entrant:
    """A path if one exists, else a stored or a bundled name. Parameters may follow either."""
    bot, given = (word, {}) if os.path.exists(word) else split(word)
    if given:
        plain = resolve(database, session, bot)
        return from_submission(session, word, setting(plain.name, plain.files(), given))
    name, at, number = word.partition("@")
    known = bots.versions_of(session, name)
    if os.path.exists(word) and not (known and number.isdigit()):
        return from_submission(session, word, from_path(Path(word)))
    # A bundled bot is handed in afresh, since a new release may have changed it.
    game = plugin_of(session).game
    is_bundled = name.lower() in bundled_names(game) and all(each.bundled for each in known)
    if is_bundled and (not at or (not known and number == "1")):
        return from_submission(session, word, bundled(name.lower(), game))
    if not known and (os.path.dirname(word) or Path(word).suffix in (".py", ".zip")):
        path = Path(word)
        beside = os.listdir(path.parent) if os.access(path.parent, os.R_OK | os.X_OK) else []
        advice = suggest(path.name, beside) or " Check the path."
        raise InputError(f"There is no file or folder '{word}'.{advice}")
    return from_store(database, bots.find(session, word), word)


def resolve_all(database: Database, words: Sequence[str]) -> list[Entrant]:
    database.check_writable()
    with database.reading() as session:
        found = {word: resolve(database, session, word) for word in dict.fromkeys(words)}
    return [found[word] for word in words]


def is_namesake(session: Session, word: str) -> bool:
    """Whether `word` is a stored bot's name, and also a path that is not that bot's own."""
    if not (os.path.exists(word) and bots.versions_of(session, word)):
        return False
    try:
        submission = bots.as_renamed(session, from_path(Path(word)))
        bots.check_claim(session, submission)
    except InputError:
        return True
    return submission.name.lower() != word.lower()


def resolve_known(database: Database, session: Session, word: str) -> Entrant:
    """For a bot's past games, where a path does not hide the stored bot of its name."""
    if is_namesake(session, word):
        return from_store(database, bots.find(session, word), word)
    return resolve(database, session, word)


def stored_as(database: Database, session: Session, word: str) -> BotVersion | None:
    """The stored version with the very files that `word` names."""
    entrant = resolve(database, session, word)
    versions = bots.versions_of(session, entrant.name)
    return next((each for each in versions if each.player.hash == entrant.hash), None)


def unclaimed(word: str, submission: Submission) -> Entrant:
    """Before it is known whose it is. That is enough to examine it."""
    return Entrant(word, submission.name, submission.hash, lambda: submission.files, submission)


def from_submission(
    session: Session, word: str, submission: Submission, claim: Claim | None = None
) -> Entrant:
    """Without a `claim`, it stays with the team that has its name."""
    if not (claim and claim.insisted):
        submission = bots.as_renamed(session, submission, claim.team if claim else None)
    entrant = replace(unclaimed(word, submission), claim=claim or Claim())
    if known := next(iter(bots.versions_of(session, submission.name)), None):
        claim = claim or Claim(known.team)
        return replace(entrant, name=known.player.name, bot_id=known.bot_id, claim=claim)
    return entrant


def from_store(database: Database, version: BotVersion, word: str | None = None) -> Entrant:
    player, claim = version.player, Claim(version.team)
    files = partial(_stored_files, database, player.hash)
    return Entrant(
        word or player.label, player.name, player.hash, files, version, version.bot_id, claim
    )


def _stored_files(database: Database, content_hash: str) -> Files:
    with database.reading() as session:
        return unpack(bots.source(session, content_hash))
