"""The tables of games, and of the sums that are made from them.

Only plain SQL uses them, so they have no model classes, each of which would slow every command.
"""

import sqlalchemy as sa
from sqlmodel import SQLModel

from arena.ratings.lineups import Moments, PairSums
from arena.ratings.results import Tally
from arena.ratings.standings import Totals

METADATA = SQLModel.metadata


def _columns(kind: type, *names: str, nullable: bool = False) -> list[sa.Column[object]]:
    sql_type = {int: sa.Integer, float: sa.Float, str: sa.String, bytes: sa.LargeBinary}[kind]
    return [sa.Column(name, sql_type, nullable=nullable) for name in names]


def _link(name: str, table: str, index: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id"), nullable=False, index=index)


def _table(name: str, key: str, *parts: sa.schema.SchemaItem, rowid: bool = True) -> None:
    sa.Table(name, METADATA, *parts, sa.PrimaryKeyConstraint(*key.split()), sqlite_with_rowid=rowid)


def _sums(name: str, key: str, *sums: str) -> None:
    _table(name, key, *_columns(int, *key.split(), *sums), rowid=False)


# A run's games get their ids in the order of its schedule. Games that are made up come later.
_table(
    "game",
    "id",
    *_columns(int, "id"),
    _link("run_id", "run", index=True),
    *_columns(int, "round", "table_no", "game_no", "played_at"),
    *_columns(str, "sandbox"),
    *_columns(int, "fingerprint"),
    *_columns(bytes, "course"),  # A `codec.Trace`: the moves, draws and clocks.
    sa.UniqueConstraint("run_id", "round", "table_no", "game_no"),
)
_table(
    "seat",
    "game_id seat",
    _link("game_id", "game"),
    *_columns(int, "seat"),
    _link("version_id", "version"),
    *_columns(int, "place", "points", "cpu_ms", "slowest_ms", "peak_kib"),
    *_columns(int, "fault_move", nullable=True),
    *_columns(str, "fault", "fault_detail", "fault_cause", nullable=True),
    sa.Index("seat_by_version", "version_id", "game_id"),
    sa.Index(
        "fault_by_version",
        *("version_id", "game_id", "fault"),
        sqlite_where=sa.text("fault IS NOT NULL"),
    ),
    rowid=False,
)
_table(
    "log",
    "game_id seat",
    _link("game_id", "game"),
    *_columns(int, "seat"),
    *_columns(bytes, "pieces"),
)
_table("log_total", "id", *_columns(int, "id", "bytes"))  # One row, once a log has been stored.
# A game that was played again, and the unrated game that holds the result that does not count.
_table(
    "replacement",
    "ruling_id game_id",
    _link("ruling_id", "ruling"),
    _link("game_id", "game"),
    _link("spare_id", "game", index=True),
)

# All the rest can be rebuilt from the games. Stages count from 1, and versions a < b.
_sums("tally", "scope version_id", *Tally._fields)
_sums("pair", "scope a b", "ahead", "level", "behind", *PairSums._fields)
_sums("moments", "scope stage version_id", *Moments._fields)
_sums("stage_total", "scope stage version_id", *Totals._fields)
_sums("meeting", "scope stage a b", "games")
_sums("seen", "scope fingerprint")
# A `ratings.lineups.Lineup`. Those FOR_ELO leave out repeats, and those of a stage do not.
_table(
    "lineup",
    "scope stage players",
    *_columns(int, "scope", "stage"),
    *_columns(str, "players", "totals"),
    rowid=False,
)
# A version's classic Elo after each of its games.
_table(
    "history",
    "version_id run_id game_id",
    *_columns(int, "version_id", "run_id", "game_id"),
    *_columns(float, "overall"),
    *_columns(float, "in_tournament", nullable=True),
    rowid=False,
)
