"""Format 2: sums by lineup and by stage, any game, and what organisers and teams decide."""

import json
import zlib

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = None


def upgrade() -> None:
    _ratings()
    _teams()
    _games()
    op.create_table(
        "log_total",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("bytes", sa.Integer, nullable=False),
    )


def _games() -> None:
    op.create_table(
        "held_game",
        sa.Column("id", sa.Integer, primary_key=True),
        *(sa.Column(name, sa.String, nullable=False) for name in ("name", "address", "code_hash")),
        sa.Column("options", sa.JSON, nullable=False),
        sa.Column("behaviour", sa.String, nullable=False),
    )
    connection = op.get_bind().connection.driver_connection
    assert connection
    connection.create_function("as_trace", 1, _as_trace)
    op.execute("UPDATE game SET course = as_trace(course)")


def _as_trace(course: bytes) -> bytes:
    """Format 1 knew only Sioux. Its winters become the game's summary, and it has no draws."""
    try:
        head, moves = zlib.decompress(course).split(b"\n", 1)
        winters, clocks = json.loads(head)
        named = [dict(zip(("hunts", "totals", "points"), each, strict=True)) for each in winters]
    except (zlib.error, ValueError, TypeError):
        return course  # It was damaged before, and `arena verify` says so.
    head = json.dumps([{"winters": named}, clocks, []], separators=(",", ":")).encode()
    return zlib.compress(head + b"\n" + moves)


def _teams() -> None:
    op.add_column("bot", sa.Column("retired", sa.Boolean, nullable=False, server_default="0"))
    op.add_column("version", sa.Column("note", sa.String, nullable=False, server_default=""))
    op.add_column("upload", sa.Column("replaced", sa.Integer))
    op.create_table(
        "challenge",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("team_id", sa.Integer, sa.ForeignKey("team.id"), nullable=False, index=True),
        sa.Column("seats", sa.JSON, nullable=False),
        sa.Column("received_at", sa.String, nullable=False),
        sa.Column("game_id", sa.Integer, sa.ForeignKey("game.id"), index=True),
        sa.Column("failure", sa.String),
    )


def _ratings() -> None:
    op.drop_table("tally")
    op.drop_table("pair")
    _sums(
        "tally",
        "scope version_id",
        "games distinct_games win_parts faults cpu_ms slowest_ms peak_kib",
    )
    _sums("pair", "scope a b", "ahead level behind weight lead")
    _sums(
        "moments",
        "scope stage version_id",
        "games lineups seats weight first second weight_squared luck_weight scatter",
    )
    _sums("stage_total", "scope stage version_id", "games score wins faults")
    _sums("meeting", "scope stage a b", "games")
    op.create_table(
        "lineup",
        sa.Column("scope", sa.Integer, primary_key=True),
        sa.Column("stage", sa.Integer, primary_key=True),
        sa.Column("players", sa.String, primary_key=True),
        sa.Column("totals", sa.String, nullable=False),
        sqlite_with_rowid=False,
    )


def _sums(table: str, keys: str, sums: str) -> None:
    op.create_table(
        table,
        *(sa.Column(name, sa.Integer, primary_key=True) for name in keys.split()),
        *(sa.Column(name, sa.Integer, nullable=False) for name in sums.split()),
        sqlite_with_rowid=False,
    )
