"""From the words on a command line to bots that are checked, built and stored."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from sqlmodel import Session

from arena.errors import BrokenBot, InputError, suggest
from arena.sandbox.command import Command
from arena.store import bots, teams
from arena.store.bots import Claim, Stored
from arena.store.contest import plugin_of
from arena.store.database import Database
from arena.submissions.builder import Builder
from arena.submissions.files import Files, unpack
from arena.submissions.manifest import Recipe
from arena.submissions.names import check_title
from arena.submissions.settings import setting, split
from arena.submissions.submission import Submission, bundled, bundled_names, from_path


@dataclass(frozen=True)
class Entrant:
    """A bot on its way to a table. Nothing is stored until `enrol`."""

    word: str
    """As the user gave it."""
    name: str
    hash: str
    code: str
    recipe: Recipe
    files: Callable[[], Files]
    source: Submission | Stored
    team: str | None = None
    disqualified: bool = False
    withdrawn: bool = False

    @property
    def is_handed_in(self) -> bool:
        """Whether it comes from a path or with the arena, rather than from the store."""
        return isinstance(self.source, Submission)

    def build(self, builder: Builder, memory_mb: int) -> Command:
        try:
            return builder.prepare(self.hash, self.recipe, self.files, memory_mb)
        except BrokenBot as error:
            raise BrokenBot(f"{self.word}: {error}", error.output) from None


def resolve(database: Database, session: Session, word: str) -> Entrant:
    """A path if one exists, else a stored or a bundled name. Parameters may follow either."""
    bot, given = (word, {}) if os.path.exists(word) else split(word)
    if given:
        plain = resolve(database, session, bot)
        return from_submission(session, word, setting(plain.name, plain.files(), given))
    name, at, number = word.partition("@")
    known = bots.versions_of(session, name)
    if os.path.exists(word) and not (known and number.isdigit()):
        return from_submission(session, word, bots.as_renamed(session, from_path(Path(word))))
    # A bundled bot is handed in afresh, since a new release may have changed it.
    game = plugin_of(session).game
    is_bundled = name.lower() in bundled_names(game) and all(each.bundled for each in known)
    if is_bundled and (not at or (not known and number == "1")):
        return from_submission(session, word, bundled(name.lower(), game))
    if not known and ("/" in word or Path(word).suffix in (".py", ".zip")):
        path = Path(word)
        beside = os.listdir(path.parent) if os.access(path.parent, os.R_OK | os.X_OK) else []
        advice = suggest(path.name, beside) or " Check the path."
        raise InputError(f"There is no file or folder '{word}'.{advice}")
    return from_store(database, bots.find(session, word), word)


def from_submission(session: Session, word: str, submission: Submission) -> Entrant:
    known = next(iter(bots.versions_of(session, submission.name)), None)
    return Entrant(
        word=word,
        name=known.player.name if known else submission.name,
        hash=submission.hash,
        code=submission.code,
        recipe=submission.recipe,
        files=lambda: submission.files,
        source=submission,
        team=known.team if known else None,
        disqualified=bool(known and known.disqualified),
        withdrawn=bool(known and known.withdrawn),
    )


def from_store(database: Database, stored: Stored, word: str | None = None) -> Entrant:
    return Entrant(
        word=word or stored.player.label,
        name=stored.player.name,
        hash=stored.player.hash,
        code=stored.code,
        recipe=stored.recipe,
        files=partial(_stored_files, database, stored.player.hash),
        source=stored,
        team=stored.team,
        disqualified=stored.disqualified,
        withdrawn=stored.withdrawn,
    )


def _stored_files(database: Database, content_hash: str) -> Files:
    with database.reading() as session:
        return unpack(bots.source(session, content_hash))


def submitted(database: Database, session: Session) -> list[Entrant]:
    """The latest version of every bot that is neither bundled nor retired."""
    latest = (each for each in bots.versions(session) if each.latest and not each.bundled)
    return [from_store(database, each) for each in latest if not each.retired]


def check_claim(session: Session, entrant: Entrant) -> None:
    """Raise BrokenBot if storing it would take over another's name."""
    if isinstance(entrant.source, Submission):
        try:
            bots.check_claim(session, entrant.source, Claim(entrant.team))
        except BrokenBot as error:
            raise BrokenBot(f"{entrant.word}: {error}") from None


def check_distinct(entrants: Iterable[Entrant]) -> None:
    """Raise InputError if two share a name."""
    for one, other, *_ in grouped(entrants, lambda entrant: entrant.name.lower()):
        if one.hash == other.hash:
            raise InputError(f"'{one.word}' and '{other.word}' are the same bot. Enter it once.")
        raise InputError(
            f"'{one.word}' and '{other.word}' are both called {one.name}. Give one another name, "
            "in its bot.toml or with `arena submit PATH --name NAME`."
        )


def grouped(entrants: Iterable[Entrant], key: Callable[[Entrant], str]) -> list[list[Entrant]]:
    """The groups of two or more with the same key."""
    groups = defaultdict(list)
    for entrant in entrants:
        groups[key(entrant)].append(entrant)
    return [group for group in groups.values() if len(group) > 1]


def with_teams(
    entrants: Sequence[Entrant], members: dict[str, list[str]], strict: bool
) -> list[Entrant]:
    """The entrants, with teams as an event file lists them. If `strict`, none may be absent."""
    names, team_of = [entrant.name for entrant in entrants], dict[str, str]()
    for team, listed in members.items():
        for name in listed:
            if strict and name not in names:
                advice = suggest(name, names) or " Use the bot's name, not its path."
                raise InputError(f"'teams.{team}': the field has no bot '{name}'.{advice}")
            if team_of.setdefault(name, check_title(team, "team")) != team:
                raise InputError(f"'teams': {name} is in {team_of[name]} and {team}. Keep one.")
    return [replace(each, team=team_of.get(each.name, each.team)) for each in entrants]


def one_per_team(session: Session, entrants: Sequence[Entrant]) -> list[Entrant]:
    """Of each team's entrants, the nominated one, or else the one handed in last."""
    preferred = {
        name: rank
        for team in teams.all_teams(session)
        for rank, name in enumerate(teams.preference(session, team))
    }
    dropped = set()
    for squad in grouped((each for each in entrants if each.team), lambda e: str(e.team).lower()):
        squad.sort(key=lambda each: (preferred.get(each.name, 0.5), each.code))
        dropped |= {each.name for each in squad[1:]}
    return [entrant for entrant in entrants if entrant.name not in dropped]


def enrol(session: Session, entrants: Sequence[Entrant]) -> list[Stored]:
    """Store what is new, in an order that does not depend on the command line's."""
    stored = {}
    for entrant in sorted(entrants, key=lambda each: (each.code, each.name)):
        source = entrant.source
        if isinstance(source, Submission):
            source = bots.add(session, source, Claim(entrant.team))
        elif entrant.team != source.team and entrant.team:
            source = bots.set_team(session, source, entrant.team)
        stored[entrant.word] = source
    return [stored[entrant.word] for entrant in entrants]
