"""The rows that commands print and the API sends. Fields are in the order of CSV's columns."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from arena.records import FaultKind

Moment = Annotated[str, Field(json_schema_extra={"format": "date-time"})]
POINTS = ("points", "points_low", "points_high")
"""The fields of mean points and their interval, in every report that has them."""


class Report(BaseModel):
    # Descriptions are not docstrings, as reading those from the source would slow every command.
    model_config = ConfigDict(frozen=True, defer_build=True)

    def to_json(self) -> dict[str, Any]:
        """Without the fields that do not apply."""
        return self.model_dump(exclude_unset=True)


class Bot(Report):
    """One version of a bot."""

    bot: str
    version: int
    latest: bool = Field(description="Whether it is the version that plays.")
    hash: str
    language: str
    team: str | None
    author: str
    description: str
    bundled: bool
    disqualified: bool
    games: int = Field(description="Its rated games in the current season.")
    submitted_at: Moment | None = Field(
        description="Null for a bundled bot that has not played here, which the API omits."
    )
    retired: bool = Field(
        description="Whether its team, or a withdrawal, has taken it out of future games."
    )
    withdrawn: bool
    paused: str | None = Field(description="Why the ladder leaves this version out, if it does.")


class Version(Bot):
    wins: float
    faults: dict[FaultKind, int] = Field(description="In rated and unrated games.")
    mean_cpu_ms: float | None = Field(
        description="For a game. Null before its first rated game, as are the next two."
    )
    slowest_ms: int | None
    peak_mb: float | None


class Curve(Report):
    bot: str
    version: int
    points: list[tuple[int, float]] = Field(
        description="Game ids, each with the classic Elo at about that time. The last is today's."
    )


class HeadToHead(Report):
    bot: str
    version: int
    opponent: str
    opponent_version: int
    games: int
    wins: int
    draws: int
    losses: int
    score: float


class Fault(Report):
    kind: FaultKind
    move: int | None
    detail: str


class Seat(Report):
    bot: str
    version: int
    hash: str
    place: int
    points: int | float
    fault: Fault | None
    cpu_ms: int
    slowest_ms: int
    peak_mb: float


class Game(Report):
    id: int
    tournament: str | None
    round: int
    table: int
    game: int
    rated: bool
    played_at: Moment
    seats: list[Seat]


class Showing(Report):
    """How one version did at one table. Its place and points are means."""

    bot: str
    version: int
    games: int = 0
    place: float = 0
    points: float = 0
    faults: int = 0


class RoundTable(Report):
    table: int
    seats: list[Showing] = Field(description="The best first.")
    games: int
    game_ids: list[int] = Field(description="Of its first few games.")


class Round(Report):
    round: int
    stage: int
    byes: list[str]
    tables: list[RoundTable]


class Rating(Report):
    rank: int
    bot: str
    version: int
    elo: float
    elo_low: float | None = Field(
        default=None,
        description="The 95% interval. Null for the method `classic`, as is `chance_first`.",
    )
    elo_high: float | None = None
    chance_first: float | None = Field(
        default=None, description="The chance that it is truly the strongest."
    )
    games: int
    distinct_games: int
    wins: float = Field(
        description="A first place shared by k counts 1/k. A seat that forfeited wins nothing."
    )
    faults: int
    provisional: bool
    team: str | None
    author: str
    team_title: str | None = Field(description="The team's display name.")
    ranked: bool = Field(
        description="If not, it is listed after all that are, and has no chance of being first."
    )
    retired: bool = Field(
        description="Whether its team, or a withdrawal, has taken it out of future games."
    )
    withdrawn: bool


class AtSeat(Report):
    """The games that were played from one seat."""

    seat: int = Field(description="From 0.")
    games: int
    score: float = Field(description="The mean share of rivals beaten.")
    points: float | None = Field(description="The mean, in standings that are ranked by points.")


class Leaderboard(Report):
    method: str
    warnings: list[str]
    rows: list[Rating]
    seats: list[AtSeat] = Field(description="Over all bots.")
    seats_differ: bool = Field(description="Whether a seat may give an edge in this game.")


class Ruling(Report):
    id: int
    kind: str = Field(
        description="`disqualification`, `withdrawal`, `deadline`, `rerun` or `removal`."
    )
    made_at: Moment
    text: str
    reason: str = Field(description="Empty for a disqualification, whose reason is private.")
    bot: str | None
    team: str | None
    tournament: str | None
    games: list[int] = Field(description="Those that were played again.")
    set_aside: list[int] = Field(
        description="For each of `games`, the unrated game with the result that does not count."
    )
    undone_at: Moment | None
    undone_for: str | None


class Tournament(Report):
    name: str
    status: Literal["running", "interrupted", "finished"]
    schedule: str
    bots: int
    games: int
    planned_games: int = Field(description="At most so many, if it plays until it is settled.")
    started_at: Moment
    finished_at: Moment | None
    seed: str | None = Field(
        description="Null until the end, or a bot could foresee its rivals' random numbers."
    )
    seed_hash: str = Field(description="The seed's SHA-256.")
    rules: dict[str, Any]
    limits: dict[str, int]
    stages: list[dict[str, Any]]
    title: str = Field(description="Its display name.")


class Standing(Report):
    rank: int
    bot: str
    version: int
    stage: int
    score: float = Field(description="The mean share of rivals beaten.")
    opponents: float
    wins: float
    lot: int
    decided_by: str | None = Field(description="The tie-break that separated it from a neighbour.")
    games: int = Field(
        description="In its stage, as are its byes and faults. In a race, those that count."
    )
    byes: int
    faults: int
    team: str | None
    author: str
    score_low: float = Field(
        description="The 95% interval of its strength among the bots of this stage."
    )
    score_high: float
    rank_low: int = Field(
        description="The best and the worst rank in this stage that its results leave open."
    )
    rank_high: int
    team_title: str | None = Field(description="The team's display name.")
    missed_rounds: int = Field(
        description="Those with games that it has to make up. Until then it is last in its stage."
    )
    seats: list[AtSeat]
    points: float | None = Field(
        description="Its mean points, which then rank it. Null, as are the next two, in a "
        "tournament that is ranked by places, and without a game."
    )
    points_low: float | None = Field(description="Their 95% interval.")
    points_high: float | None


class Conclusion(Report):
    """Who leads, and how sure that is."""

    kind: Literal["clear", "tie", "close", "none"] = Field(
        description="`clear`: the leader is surely the strongest. `tie`: no rival is stronger by "
        "more than the margin. `close`: the games cannot tell yet. `none`: nothing to judge by."
    )
    text: str = Field(description="One sentence.")
    bots: list[str] = Field(description="The leader, then the rivals that may be as strong.")


class Standings(Tournament):
    disqualified: list[str]
    rows: list[Standing]
    stage: int = Field(description="The stage that `verdict`, `settled` and `ties` are about.")
    references: list[str]
    settled: bool = Field(
        description="Whether each of the first `places` is certain, or tied within `margin`. In a "
        "race: whether no bot is stronger, by more than `margin`, than one above it in them."
    )
    places: int
    margin: float
    ties: list[list[str]] = Field(
        description="Each is a bot in one of those places, then those within the margin below. In "
        "a race: then those below that it is not surely stronger than."
    )
    warnings: list[str]
    withdrawn: list[str] = Field(
        description="They have no rank, but their games count for their rivals."
    )
    rulings: list[Ruling]
    verdict: Conclusion
    open_places: list[int] = Field(description="Those of the first `places` that are not settled.")
    seats: list[AtSeat] = Field(description="Over all bots of the stage.")
    seats_differ: bool = Field(description="Whether a seat may give an edge in this game.")
    ranked_by: Literal["places", "points"] = Field(
        description="Whether `score` or `points` ranks the rows, and is the unit of `margin`."
    )
