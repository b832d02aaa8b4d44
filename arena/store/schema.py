"""The tables of who plays, in which run, and by which rulings. games.sql has the rest.

Changing any takes a new SCHEMA_VERSION and a file in migrations/.
"""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import JSON, Column, Integer, String, Table, UniqueConstraint
from sqlmodel import Field, Session, SQLModel

from arena.store.connection import run_script, sql
from arena.times import as_text

SCHEMA_VERSION = 3
FIRST_SEASON = 0
"""Ratings have a scope: a season's id, which counts down from this, or a tournament's run id."""
FOR_ELO = 0
"""In place of a stage, marks the sums over a whole scope from which Elo is fitted."""

LARGEST_ID = 2**63 - 1
_GAME = Table("game", SQLModel.metadata, Column("id", Integer, primary_key=True))
"""Only so that the models can refer to it."""


def now() -> str:
    return as_stored(datetime.now(UTC))


def create_tables(session: Session) -> None:
    models = [table for table in SQLModel.metadata.sorted_tables if table is not _GAME]
    SQLModel.metadata.create_all(session.connection(), models)
    run_script(sql(session), Path(__file__).with_name("games.sql"))


def as_stored(moment: datetime) -> str:
    return as_text(moment.replace(microsecond=0))


def _id() -> Any:
    return Field(default=None, primary_key=True)


def _flag() -> Any:
    return Field(default=False, sa_column_kwargs={"server_default": "0"})


def _name(nullable: bool = False) -> Any:
    """Names that differ only in case are one name, so that none can pass for another."""
    kind: Any = String(collation="NOCASE")
    return Field(default=None, sa_type=kind, unique=True, nullable=nullable)


class _Row(SQLModel):
    model_config = {"defer_build": True}  # Nothing validates a row, so this saves start-up time.


class HeldGame(_Row, table=True):
    """The one game of these results, unless it is the default."""

    __tablename__ = "held_game"

    id: int = Field(default=1, primary_key=True)
    name: str
    address: str = ""
    """Where the user keeps it."""


class GameCode(_Row, table=True):
    """One version of that game's code. New games are played by the newest."""

    __tablename__ = "game_code"

    id: int = _id()
    edition: int
    """Within one edition, each version replays all the games of those before it."""
    code_hash: str
    is_folder: bool = False
    files: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    """The hash of each `GameFile`, by its path. An installed game has none."""


class GameFile(_Row, table=True):
    __tablename__ = "game_file"

    hash: str = Field(primary_key=True)
    content: bytes


# What the organiser laid down.


class ContestRow(_Row, table=True):
    __tablename__ = "contest"

    id: int = Field(default=1, primary_key=True)
    settings: dict[str, Any] = Field(sa_type=JSON)
    """A `ContestSettings`, without its game."""
    edits: int
    """How often it has been stored."""


class Season(_Row, table=True):
    id: int = Field(primary_key=True)
    name: str = ""
    rules: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    limits: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    table_size: int | None = None
    ended_at: str | None = None
    ending: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    """By then: each bot's `latest` version, the bots `retired`, and the number of `rulings`."""


class LastServer(_Row, table=True):
    __tablename__ = "last_server"

    id: int = Field(default=1, primary_key=True)
    flags: dict[str, Any] = Field(sa_type=JSON)
    """The `contest.settings.Values` that it was given."""


class Identity(_Row, table=True):
    """Tells these results and their copies from others that come to lie in the same folder."""

    id: int = Field(default=1, primary_key=True)
    mark: str


# Who plays.


class Team(_Row, table=True):
    id: int = _id()
    name: str = _name()
    token_hash: str | None = Field(default=None, unique=True)
    nominee_id: int | None = None
    """The bot that plays for it under --one-per-team; by default its newest."""
    title: str | None = None
    """Its display name, in any script."""
    pseudonym: str | None = Field(default=None, index=True)
    signed_up: bool = False
    """Whether its token went to somebody whom the organiser has not identified."""
    listed_as: str | None = None
    """What a roster calls it, which stays when it is renamed."""
    person_id: int | None = None
    """Whose own it is, if it was made for somebody without a team."""


class Person(_Row, table=True):
    id: int = _id()
    key: str = ""
    """Their ID, or what stands for it. It is empty until a roster lists them."""
    name: str = ""
    address: str = ""
    logins: list[str] = Field(default_factory=list, sa_type=JSON)
    team_id: int = Field(foreign_key="team.id")
    handles: dict[str, str] = Field(default_factory=dict, sa_type=JSON)
    """Their ID and their accounts on platforms, by `classroom.clues.Kind`."""
    former_teams: list[list[int]] = Field(default_factory=list, sa_type=JSON)
    """Each one's id, and that of the last run before they left it. The oldest first."""


class Owner(_Row, table=True):
    """Whose the organiser has said that an entry is: a person's, a team's or nobody's."""

    id: int = _id()
    entry: str = Field(index=True)
    person_id: int | None = Field(default=None, foreign_key="person.id")
    team_id: int | None = Field(default=None, foreign_key="team.id")
    hash: str = ""
    """Of its files at that time. While it has those, it counts before a teammate's."""
    name: str = ""
    handles: list[list[str]] = Field(default_factory=list, sa_type=JSON)
    """With `name`, what later downloads may call the owner, if the entry fitted nobody."""
    members: list[int] = Field(default_factory=list, sa_type=JSON)
    """The ids of the team's people at that time, if the entry may be the whole team's."""


class Bot(_Row, table=True):
    id: int = _id()
    name: str = _name()
    bundled: bool = False
    origin: str | None = None
    """The path that owns the name."""
    team_id: int | None = Field(default=None, foreign_key="team.id", index=True)
    latest: int = 1
    """The number of the version that plays: the last handed in, unless its team chose another."""
    handed_in: int = Field(default=0, index=True)
    """Higher for the bot handed in later."""
    retired: bool = _flag()
    """Its team's choice, or the roster's. `Eligibility` says what follows from it."""
    pseudonym: str | None = Field(default=None, index=True)
    former_name: str | None = None
    """Its first, if it was renamed. Its files may still say so."""


class Source(_Row, table=True):
    hash: str = Field(primary_key=True)
    zip: bytes


class Version(_Row, table=True):
    __table_args__ = (UniqueConstraint("bot_id", "number"), UniqueConstraint("bot_id", "hash"))

    id: int = _id()
    bot_id: int = Field(foreign_key="bot.id")
    number: int
    hash: str = Field(foreign_key="source.hash")
    code: str
    author: str
    description: str
    recipe: dict[str, Any] = Field(sa_type=JSON)
    submitted_at: str = Field(default_factory=now)
    note: str = Field(default="", sa_column_kwargs={"server_default": ""})
    """Its team's own words about it. Only they may read them."""


class Upload(_Row, table=True):
    id: int = _id()
    team_id: int = Field(foreign_key="team.id", index=True)
    filename: str
    name: str | None = None
    """The bot's name, if the team gave one beside the file."""
    status: str = Field(default="queued", index=True)
    """`queued`, `stalled` (the host failed; it is tried again), `accepted` or `failed`."""
    tries: int = 0
    """How often judging it has begun."""
    new: bool = False
    """Whether it made a version, rather than repeat one."""
    message: str = ""
    output: str = ""
    """What the compiler or the bot printed. Only its team may read it."""
    version_id: int | None = Field(default=None, foreign_key="version.id")
    received_at: str = Field(default_factory=now)
    data: bytes | None = None
    """The file, until it has been judged. A team's newest few that failed keep theirs."""
    replaced: int | None = None
    """The number of the version that played until then, if it was another."""


class HandIn(_Row, table=True):
    """A team's entry in a download, and the verdict on it. Each run keeps the one that it had."""

    __tablename__ = "hand_in"

    team_id: int = Field(primary_key=True, foreign_key="team.id")
    after_run: int = Field(default=0, primary_key=True)
    """The id of the last run before it."""
    is_missing: bool = False
    """Whether a later download had no entry that counted for the team."""
    version_id: int | None = Field(default=None, foreign_key="version.id")
    """The last that was accepted, which may be of an earlier download."""
    hash: str | None = Field(default=None, foreign_key="source.hash")
    file: str = ""
    late: bool = False
    verdict: list[str] = Field(default_factory=list, sa_type=JSON)
    """The fields of a `Verdict`."""
    entry: str = ""
    """What the download calls the latest entry."""
    person_id: int | None = Field(default=None, foreign_key="person.id")
    """Whose entry made the version, unless that was filed under the team."""
    set_aside: bool = False
    """Whether an import or a roster stopped that version, so that the same files bring it back."""


class Origin(_Row, table=True):
    """The entry that an imported version came from."""

    version_id: int = Field(primary_key=True, foreign_key="version.id")
    team_id: int = Field(foreign_key="team.id", index=True)
    people: list[int] = Field(default_factory=list, sa_type=JSON)
    """The ids of the team's members at the time."""
    entries: list[str] = Field(default_factory=list, sa_type=JSON)
    """What the download called it, and then any earlier entries whose `Owner` told whose it is.
    Older releases did not store this."""
    is_taken_back: bool = False
    """Whether the entry has since gone to somebody else, or to nobody."""
    is_disowned: bool = False
    """Whether it never was theirs, rather than taken along by a member who left."""


class Challenge(_Row, table=True):
    """An unrated game that a team has asked for. It waits while it has no game and no failure."""

    id: int = _id()
    team_id: int = Field(foreign_key="team.id", index=True)
    seats: list[int] = Field(sa_type=JSON)
    """Version ids."""
    received_at: str = Field(default_factory=now)
    game_id: int | None = Field(default=None, foreign_key="game.id", index=True)
    failure: str | None = None
    series: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """The id of the first of the games that were asked for together."""
    seat: int = Field(default=0, sa_column_kwargs={"server_default": "0"})
    """That of the bot which challenges."""
    is_repeat: bool = _flag()
    """Whether it went exactly as an earlier game of its series."""


class Draft(_Row, table=True):
    """A bot in a team's editor."""

    __table_args__ = ({"sqlite_autoincrement": True},)  # A teammate may still have one open.

    id: int = _id()
    team_id: int = Field(foreign_key="team.id", index=True)
    name: str
    texts: dict[str, str] = Field(sa_type=JSON)
    """By path."""
    base_id: int | None = Field(default=None, foreign_key="version.id")
    """The version that it began as, which has the files that cannot be edited."""
    revision: int = 1
    saved_at: str = Field(default_factory=now)


class Trial(_Row, table=True):
    """A private game of a draft, which the pages call a try. It is kept for an hour at least."""

    id: int = _id()
    team_id: int = Field(foreign_key="team.id", index=True)
    key: str = Field(unique=True)
    """A secret, and all that the address of its replay needs."""
    status: str = Field(default="queued", index=True)
    """`queued`, `running`, `done`, or `failed` if the host failed."""
    texts: dict[str, str] = Field(sa_type=JSON)
    base_id: int | None = Field(default=None, foreign_key="version.id")
    """These two are the draft's, until it has been played."""
    rivals: list[int] = Field(sa_type=JSON)
    """Version ids."""
    deal: int
    seconds: float = 0
    """How long it has kept the server busy."""
    result: str | None = None
    """A `store.trials.Result`, as JSON. Only a team's newest few keep theirs."""
    received_at: str = Field(default_factory=now)


# Where they play.


class Run(_Row, table=True):
    id: int = _id()
    kind: str
    """`match`, `tournament`, `ladder`, `challenges`, or `rerun` for games set aside."""
    name: str | None = _name(nullable=True)
    title: str | None = None
    rated: bool = True
    season: int | None = None
    """The one whose rules and limits it has. With None, its games count in no season's Elo."""
    seed: str
    rules: dict[str, Any] = Field(sa_type=JSON)
    limits: dict[str, Any] = Field(sa_type=JSON)
    keep_alive: bool = False
    seats_differ: bool | None = None
    """Whether a seat may have an edge, so that bots take turns. Before format 3, they did not, and
    only of Sioux is the answer known."""
    code_id: int | None = None
    """The `GameCode` with which it began. None stands for the first, if there is any."""
    lowest_points: float | None = None
    """What a forfeit scores, if it is ranked by points."""
    python: str | None = None
    stages: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    planned: int = 0
    played: int = 0
    stale: bool = Field(default=False, index=True)
    """An earlier run has played on, so overall classic Elo must be redone from this one."""
    started_at: str = Field(default_factory=now)
    finished_at: str | None = None


class Entry(_Row, table=True):
    __table_args__ = ({"sqlite_with_rowid": False},)

    run_id: int = Field(primary_key=True, foreign_key="run.id")
    lot: int = Field(primary_key=True)
    version_id: int = Field(foreign_key="version.id")
    team_id: int | None = Field(foreign_key="team.id")
    was_absent: bool = _flag()
    """The tournament has gone on without it, so it may have games to make up."""


class Round(_Row, table=True):
    run_id: int = Field(primary_key=True, foreign_key="run.id")
    number: int = Field(primary_key=True)
    stage: int
    byes: list[int] = Field(sa_type=JSON)
    tables: list[list[int]] = Field(sa_type=JSON)
    """Version ids. The seats rotate from game to game."""
    seatings: list[list[list[int]]] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    """Where seats differ, each table's games that fill no whole rotation come first, seated so.
    The numbers are places in the table."""
    contenders: list[int] | None = Field(default=None, sa_type=JSON(none_as_null=True))
    """In a race, the version ids for which its games count."""


# What the organiser decided.


class RulingRow(_Row, table=True):
    """A `rulings.kind.Ruling`, and when and why it was made and undone."""

    __tablename__ = "ruling"

    id: int = _id()
    kind: str
    bot_id: int | None = Field(default=None, foreign_key="bot.id")
    team_id: int | None = Field(default=None, foreign_key="team.id")
    run_id: int | None = Field(default=None, foreign_key="run.id")
    reason: str = ""
    facts: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    """The fields that only its kind has."""
    made_at: str = Field(default_factory=now)
    undone_at: str | None = None
    undone_for: str | None = None
