"""Format 2: sums by lineup and by stage, any game, and what organisers and teams decide."""

import json
import zlib
from pathlib import PurePath

import sqlalchemy as sa
from alembic import op

from arena.store import pseudonyms
from arena.submissions.archives import bare_name
from arena.submissions.names import simplified

revision = "2"
down_revision = None


def upgrade() -> None:
    _ratings()
    _teams()
    _games()
    _people()
    _rulings()
    op.create_table(
        "log_total",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("bytes", sa.Integer, nullable=False),
    )


def _texts(names: str, nullable: bool = False) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.String, nullable=nullable) for name in names.split()]


def _link(name: str, table: str, **options: bool) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id"), **options)  # type: ignore[arg-type]


def _people() -> None:
    added = {"team": "title pseudonym deadline", "bot": "pseudonym former_name", "run": "title"}
    for table, names in added.items():
        for column in _texts(names, nullable=True):
            op.add_column(table, column)
    taken: set[str] = set()
    for table in "team", "bot":
        for (key,) in op.get_bind().exec_driver_sql(f"SELECT id FROM {table}").all():
            taken.add(name := pseudonyms.fresh(taken))
            update = f"UPDATE {table} SET pseudonym = ? WHERE id = ?"
            op.get_bind().exec_driver_sql(update, (name, key))
    # A path such as `Łoś` used to give the name `os`, and now gives `Los`. It is still that bot.
    for key, origin in op.get_bind().exec_driver_sql("SELECT id, origin FROM bot").all():
        if origin and not (stem := bare_name(PurePath(origin).name)).isascii():
            update = "UPDATE bot SET former_name = ? WHERE id = ?"
            op.get_bind().exec_driver_sql(update, (simplified(stem), key))
    op.create_table(
        "person",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("key name address"),
        sa.Column("logins", sa.JSON, nullable=False),
        _link("team_id", "team", nullable=False),
    )
    op.create_table(
        "hand_in",
        _link("team_id", "team", primary_key=True),
        _link("version_id", "version"),
        sa.Column("hash", sa.String, sa.ForeignKey("source.hash")),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("late", "ok")),
        *_texts("file detail cure output"),
    )


def _rulings() -> None:
    for table in "bot", "entry":
        op.add_column(table, sa.Column("withdrawn", sa.Boolean, nullable=False, server_default="0"))
    op.create_table(
        "ruling",
        sa.Column("id", sa.Integer, primary_key=True),
        *(_link(f"{table}_id", table) for table in ("bot", "team", "run")),
        *_texts("kind reason made_at"),
        *_texts("undone_at undone_for", nullable=True),
        sa.Column("facts", sa.JSON, nullable=False),
    )
    op.create_table(
        "replacement",
        _link("ruling_id", "ruling", primary_key=True),
        _link("game_id", "game", primary_key=True),
        _link("spare_id", "game", nullable=False, index=True),
    )
    # Format 1 did not say when a bot was disqualified, so the ruling is dated today.
    op.execute(
        "INSERT INTO ruling (kind, bot_id, reason, facts, made_at) SELECT 'disqualification', id, "
        "'', '{}', strftime('%Y-%m-%dT%H:%M:%SZ') FROM bot WHERE disqualified IS NOT NULL"
    )


def _games() -> None:
    op.add_column("seat", sa.Column("fault_cause", sa.String))
    op.create_table(
        "held_game",
        sa.Column("id", sa.Integer, primary_key=True),
        *_texts("name address code_hash behaviour"),
        sa.Column("options", sa.JSON, nullable=False),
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
