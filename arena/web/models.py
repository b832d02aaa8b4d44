"""The shapes of the API's answers. A field that is not declared here is never sent."""

from datetime import datetime
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from arena.messages import Limits
from arena.reports.models import AtSeat, Bot, Conclusion, Fault, Game, Moment, Rating, Standing
from arena.reports.progress import Progress

T = TypeVar("T")


class _Model(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Problem(_Model):
    code: str
    """`invalid`, `unauthorized`, `closed`, `wrong_code`, `not_found`, `not_allowed`, `too_slow`,
    `taken`, `too_large`, `too_often` or `unavailable`."""
    message: str
    """The cause and the remedy, for people."""


class Failure(_Model):
    """The body of every answer with a status of 400 or more."""

    error: Problem


class Paged(_Model, Generic[T]):
    rows: list[T]
    next: int | None
    """The `cursor` of the next page; null on the last."""


class UploadLimits(_Model):
    closed: str | None
    """Why no uploads are taken; null if they are."""
    most_bytes: int
    per_hour: int
    bots_per_team: int
    deadline: datetime | None


class SignUpTerms(_Model):
    closed: str | None
    """Why nobody can sign up; null if anybody can."""
    needs_code: bool


class News(_Model):
    date: str
    title: str | None
    text: str
    """In Markdown."""


class About(_Model):
    title: str
    games: int
    ladder: bool
    """Whether a ladder is running."""
    rules: dict[str, Any]
    """Those of the ladder, and of the check of an upload."""
    limits: Limits  # type: ignore[valid-type]
    uploads: UploadLimits
    challenges_per_hour: int
    """The unrated games that a team may ask for; 0 if the server plays none."""
    tries_per_hour: int
    """The private games that a team's editor may ask for; 0 if the server plays none."""
    about: str
    """In Markdown."""
    game: str
    table_size: int
    pseudonyms: bool
    season: str
    """The current one."""
    seasons: list[str]
    """In the order begun."""
    sign_up: SignUpTerms
    news: list[News]


class Health(_Model):
    ok: bool
    running: list[str]
    """Of `judge`, `tries`, `ladder` and `backup`, those that this server has."""


class SignUp(_Model):
    name: str
    """The team's, in any script."""
    code: str | None = None


class TeamToken(_Model):
    team: str
    """Its short name."""
    token: str
    """It is not shown again."""


class Leaderboard(Paged[Rating]):
    method: str
    warnings: list[str]
    seats: list[AtSeat]
    """Over all bots."""
    seats_differ: bool
    """Whether a seat may give an edge in this game."""


class Paged_Standing_(Paged[Standing]):  # Generated clients know it by this name.
    settled: bool
    """Whether each of the first `places` is certain, or tied within `margin`. In a race: whether no
    bot is stronger, by more than `margin`, than one above it in them."""
    places: int
    """How many the stage was to settle, or else 1."""
    margin: float
    """The gap that is too small to matter: in score, or in points where those rank."""
    open_places: list[int]
    """Those of the first `places` that are not settled."""
    ties: list[list[str]]
    """Each is a bot in one of those places, then those within the margin below. In a race: then
    those below that it is not surely stronger than."""
    warnings: list[str]
    verdict: Conclusion
    stage: int
    """The stage that `verdict`, `settled`, `ties` and `seats` are about."""
    seats: list[AtSeat]
    """Over all bots of that stage."""
    seats_differ: bool
    """Whether a seat may give an edge in this game."""
    ranked_by: Literal["places", "points"]
    """Whether `score` or `points` ranks the rows."""


class Move(_Model):
    phase: str
    actions: list[str | None]


class Replay(Game):
    """A game's record, as `arena replay --format json` prints it. A game may add fields."""

    model_config = ConfigDict(extra="allow")

    format: int
    rules: dict[str, Any]
    limits: Limits  # type: ignore[valid-type]
    sandbox: str
    keep_alive: bool
    moves: list[Move]
    events: list[dict[str, Any]]
    """The protocol's events, each with a sentence as `text`."""


class Team(_Model):
    team: str
    title: str
    """Its display name."""
    pseudonym: str | None
    """What the public pages call it, if they hide names."""
    deadline: str | None
    """Its own, if the organiser has given it one."""
    contest_deadline: str | None
    bots: list[str]
    """The one handed in last comes first."""
    nominee: str | None
    """The bot that plays for it in a tournament with one bot a team."""
    nominated: bool
    """False if the nominee is simply its newest bot."""
    passed_over: str | None
    """The bot that it nominated, if that may not play and so is not the nominee."""
    closed: str | None
    """Why it can no longer change which bots and versions play; null if it can."""
    refusal: str | None
    """Why it cannot upload at this moment; null if it can."""
    challenges_left: int
    """The unrated games that it may still ask for in this hour."""
    paused: dict[str, str]
    """Its bots whose current version the ladder has paused, each with the reason."""
    tries_left: int
    """The private games that its editor may still ask for in this hour."""
    free_name: str
    """One that a new bot of this team could have."""


class GameOrigin(_Model):
    address: str
    """As `--game` takes it. Of a file or a folder, only its name."""
    is_file: bool
    source: str | None
    """That file's text."""
    is_folder: bool
    archive: str | None
    """That folder's public files, as a zip in Base64."""
    package: str | None
    """The one that has to be installed besides the arena, if any."""
    requirement: str | None
    """What to give pip for it, if a package index is known to have it."""


class OwnVersion(Bot):
    note: str
    upload: int | None
    """The upload whose source it is; null if the organiser handed it in."""
    progress: Progress | None
    """Null until it has a rated game in the current season."""


class Seated(_Model):
    bot: str
    version: int


class Challenge(_Model):
    """One unrated game that a team has asked for."""

    id: int
    received_at: Moment
    seats: list[Seated]
    status: Literal["queued", "played", "failed"]
    game: int | None
    """The game's id, once it is played."""
    message: str
    """Why it failed, or why it cannot be played yet."""
    series: int
    """The `id` of the first of the games that were asked for together."""
    seat: int
    """That of the bot which challenges."""
    places: list[int]
    """By seat, once it is played."""
    points: list[float]
    """The same. After a forfeit they are a stand-in's, and do not count."""
    result: Literal["won", "drawn", "lost"] | None
    """For the bot which challenges: first alone, first with others, or neither."""
    fault: Fault | None
    """That bot's, if it forfeited."""
    repeat: bool
    """Whether it went exactly as an earlier game of the series. It then costs no allowance."""


class Upload(_Model):
    id: int
    team: str
    filename: str
    received_at: datetime
    status: Literal["queued", "stalled", "accepted", "failed"]
    """`stalled`: the server failed to check it, and will try again."""
    message: str
    """Why it failed, or warnings about an accepted bot."""
    output: str
    """What the compiler or the bot printed, if it failed or forfeited a game of its check."""
    bot: str | None
    version: int | None
    new: bool
    """False unless it made a new version."""
    replaced: int | None
    """The version that played until then, if it was another."""
    kept: bool
    """Whether its `source` can be downloaded."""


class Piece(_Model):
    move: int | None
    """The one that the bot was last asked for; null at the start."""
    text: str


class Log(_Model):
    seat: int
    bot: str
    version: int
    log: str
    pieces: list[Piece]
    """The same, move by move."""
