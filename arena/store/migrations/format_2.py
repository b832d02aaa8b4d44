"""Weigh games by lineup, and keep running sums for each stage."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = None


def upgrade() -> None:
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
