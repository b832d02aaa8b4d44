"""The columns of tables for people. Those below serve the terminal and the web alike."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from textwrap import shorten
from typing import Any, Literal, NamedTuple

from arena.reports.models import POINTS, Standings
from arena.text import chance, figure, writer_for

Row = Mapping[str, Any]


class Column(NamedTuple):
    """CSV and JSON have the rows' own fields instead."""

    header: str
    cell: str | Callable[[Row], str]
    """A format string over the row's fields, or a function of the row."""
    align: str = "right"
    optional: bool = False
    """In a terminal, it is left out if all its cells are empty."""
    width: int | None = None
    """In a terminal, its cells keep their lines, and longer ones are wrapped."""
    web: Literal["always", "wide", "folded"] = "wide"
    """A page has it on any screen, on a wide one, or only as a part of another column's cells."""

    def text(self, row: Row) -> str:
        if callable(self.cell):
            return self.cell(row)
        if None in row.values():
            row = {key: "" if value is None else value for key, value in row.items()}
        return self.cell.format_map(row)


def remark(header: str, cell: str | Callable[[Row], str]) -> Column:
    """A column of text that few rows have."""
    return Column(header, cell, "left", optional=True, web="folded")


def marks(row: Row) -> str:
    absence = "withdrawn" if row["withdrawn"] else "retired"
    known = ("bundled", "provisional", "disqualified", absence, "paused")
    return ", ".join(mark for mark in known if row.get(mark))


def has_rank(row: Row) -> bool:
    """Without a game the order is only that of the lot, unless the bot is alone in its stage."""
    known = row["games"] or row.get("rank_high") == 1
    return bool(known and row.get("ranked", True) and not row.get("missed_rounds"))


def _could_rank(row: Row) -> str:
    return "–".join(map(str, sorted({row["rank_low"], row["rank_high"]})))


def _by_seat(row: Row) -> str:
    return "  ".join(
        f"{each['seat']}: {each['score']:.2f} ({each['games']:,})" for each in row["seats"]
    )


def plays_until_settled(stages: Iterable[Row]) -> bool:
    return any(stage.get("settle") for stage in stages)


def games_so_far(games: int, planned: int, stages: Iterable[Row]) -> str:
    """A tournament that plays until it is settled has a limit, but no plan."""
    return f"{games:,} of {'at most ' * plays_until_settled(stages)}{planned:,}"


def _played(row: Row) -> str:
    if row["finished_at"]:
        return f"{row['games']:,}"
    return games_so_far(row["games"], row["planned_games"], row["stages"])


RANK = Column("#", lambda row: str(row["rank"]) if has_rank(row) else "–", web="always")
BOT = Column("bot", "{bot}", "left", web="always")
ELO = Column("Elo", "{elo:.0f}", web="always")
ELO_INTERVAL = Column("95% interval", "{elo_low:.0f} to {elo_high:.0f}")
BEST = Column("best?", lambda row: chance(row["chance_first"]) if row["ranked"] else "–")
SCORE = Column("score", "{score:.3f}", web="always")
SCORE_BESIDE_POINTS = SCORE._replace(web="wide")
COULD_RANK = Column("could rank", _could_rank, web="always")
OPPONENTS = Column("opponents", "{opponents:.3f}")
STAGE = Column("stage", "{stage}", web="folded")
RIVAL = Column("against", "{opponent}@{opponent_version}", "left", web="always")
DESCRIPTION = Column("description", lambda row: shorten(row["description"], 90), "left", True)
_VERSION = Column("version", "{version}", web="folded")
_WHO = (RANK, BOT, _VERSION, remark("team", "{team_title}"))
_GAMES = Column("games", "{games:,}")
_WINS = Column("wins", lambda row: figure(row["wins"]))
_FORFEITS = Column("forfeits", "{faults:,}")
_SCORE_INTERVAL = Column("95% interval", "{score_low:.3f} to {score_high:.3f}", web="folded")

LEADERBOARD = (*_WHO, ELO, ELO_INTERVAL, BEST, _GAMES, _WINS, _FORFEITS, remark("note", marks))
STANDINGS = (
    *_WHO,
    STAGE,
    SCORE,
    _SCORE_INTERVAL,
    COULD_RANK,
    OPPONENTS,
    _WINS,
    _GAMES,
    Column("byes", lambda row: str(row["byes"] or ""), optional=True),
    _FORFEITS,
    remark("tie-break", "{decided_by}"),
    remark("note", lambda row: "missed games" if row["missed_rounds"] else ""),
)
BY_SEAT = Column("seat: score (games)", _by_seat, "left")
MEETINGS = (
    Column("bot", "{bot}@{version}", "left", web="folded"),
    RIVAL,
    _GAMES,
    Column("ahead", "{wins:,}", web="always"),
    Column("level", "{draws:,}", web="always"),
    Column("behind", "{losses:,}", web="always"),
    SCORE,
)
BOTS = (
    BOT,
    _VERSION,
    Column("language", "{language}", "left"),
    remark("team", "{team}"),
    _GAMES._replace(web="always"),
    remark("note", marks),
    remark("author", "{author}"),
    DESCRIPTION,
)
TOURNAMENTS = (
    Column("name", "{name}", "left", web="always"),
    remark("title", lambda row: "" if row["title"] == row["name"] else row["title"]),
    Column("schedule", "{schedule}", "left"),
    Column("bots", "{bots:,}"),
    Column("games", _played, web="always"),
    remark("status", "{status}"),
    Column("started", "{started_at}", "left"),
)


class PointColumns(NamedTuple):
    mean: Column
    interval: Column
    by_seat: Column
    write: Callable[[float | None], str]
    """With the decimals of these columns."""


def of_points(rows: Iterable[Row]) -> PointColumns:
    """For a table of these rows, which points rank."""
    write = writer_for(row[key] for row in rows for key in POINTS)

    def interval(row: Row) -> str:
        return f"{write(row['points_low'])} to {write(row['points_high'])}" if row["games"] else ""

    def by_seat(row: Row) -> str:
        return "  ".join(
            f"{s['seat']}: {write(s['points'])} ({s['games']:,})" for s in row["seats"]
        )

    return PointColumns(
        Column("points", lambda row: write(row["points"]), web="always"),
        Column("95% interval", interval, web="folded"),
        Column("seat: points (games)", by_seat, "left"),
        write,
    )


def points_in(report: Standings) -> PointColumns | None:
    return of_points(map(vars, report.rows)) if report.ranked_by == "points" else None


def of_standings(points: PointColumns | None) -> Sequence[Column]:
    """Where points rank, they take the score's place, and that follows as a tie-break."""
    if not points:
        return STANDINGS
    instead = {
        SCORE: [points.mean],
        _SCORE_INTERVAL: [points.interval],
        OPPONENTS: [SCORE_BESIDE_POINTS, OPPONENTS],
    }
    return [new for column in STANDINGS for new in instead.get(column, [column])]
