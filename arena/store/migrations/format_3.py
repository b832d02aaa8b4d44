"""Format 3: who may play follows from the rulings, and is stored nowhere else."""

from alembic import op

revision = "3"
down_revision = "2"

_ENTERED = "entry JOIN version ON version.id = version_id"


def upgrade() -> None:
    _rulings()
    op.execute("ALTER TABLE entry RENAME COLUMN withdrawn TO was_absent")
    op.execute(
        """UPDATE entry SET was_absent = version_id IN (
            SELECT version.id FROM version JOIN ruling USING (bot_id)
            WHERE kind IN ('disqualification', 'withdrawal'))"""
    )
    _remake(
        "team",
        "id, name, token_hash, nominee_id, title, pseudonym",
        """id INTEGER NOT NULL PRIMARY KEY, name VARCHAR COLLATE NOCASE NOT NULL UNIQUE,
        token_hash VARCHAR UNIQUE, nominee_id INTEGER, title VARCHAR, pseudonym VARCHAR""",
    )
    _remake(
        "bot",
        "id, name, bundled, origin, team_id, latest, handed_in, retired, pseudonym, former_name",
        """id INTEGER NOT NULL PRIMARY KEY, name VARCHAR COLLATE NOCASE NOT NULL UNIQUE,
        bundled BOOLEAN NOT NULL, origin VARCHAR, team_id INTEGER REFERENCES team (id),
        latest INTEGER NOT NULL, handed_in INTEGER NOT NULL, retired BOOLEAN NOT NULL DEFAULT '0',
        pseudonym VARCHAR, former_name VARCHAR""",
    )
    _remake(
        "hand_in",
        """team_id, version_id, hash, file, late,
        json_array(iif(ok, 'accepted', 'broken'), detail, cure, output)""",
        """team_id INTEGER NOT NULL PRIMARY KEY REFERENCES team (id),
        version_id INTEGER REFERENCES version (id), hash VARCHAR REFERENCES source (hash),
        file VARCHAR NOT NULL, late BOOLEAN NOT NULL, verdict JSON NOT NULL""",
    )


def _rulings() -> None:
    op.execute(
        """UPDATE ruling SET facts = json_object('private_reason',
            coalesce((SELECT disqualified FROM bot WHERE id = bot_id), ''))
        WHERE kind = 'disqualification' AND undone_at IS NULL"""
    )
    op.execute("UPDATE ruling SET facts = json_remove(facts, '$.before') WHERE kind = 'deadline'")
    # A withdrawal listed the tournaments that the bot left. Now it lists those that it keeps.
    op.execute(
        f"""UPDATE ruling SET facts = json_object('keeps', json((
            SELECT json_group_array(run.id) FROM {_ENTERED} JOIN run ON run.id = entry.run_id
            WHERE ruling.run_id IS NULL AND version.bot_id = ruling.bot_id
                AND finished_at <= made_at AND run.id NOT IN
                    (SELECT json_extract(value, '$[0]') FROM json_each(facts, '$.entries'))
        ))) WHERE kind = 'withdrawal'"""
    )


def _remake(table: str, values: str, columns: str) -> None:
    """SQLite before 3.35 cannot drop a column."""
    op.execute(f"CREATE TABLE remade ({columns})")
    op.execute(f"INSERT INTO remade SELECT {values} FROM {table}")
    op.drop_table(table)
    op.rename_table("remade", table)
