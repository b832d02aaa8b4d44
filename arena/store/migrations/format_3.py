"""Format 3: a stored contest with seasons. Who may play follows from the rulings alone."""

import json
import sqlite3
from pathlib import Path

from arena.store.connection import run_script

revision = "3"
down_revision = "2"


def upgrade(connection: sqlite3.Connection) -> None:
    run_script(connection, Path(__file__).with_suffix(".sql"))
    # Of the last server's flags, only its ladder's rules and limits were kept.
    query = "SELECT rules, limits FROM run WHERE kind = 'ladder' ORDER BY id DESC LIMIT 1"
    for row in connection.execute(query).fetchall():
        tables = zip(("rules", "limits"), map(json.loads, row), strict=True)
        flags = {f"{name}.{key}": value for name, table in tables for key, value in table.items()}
        connection.execute("INSERT INTO last_server VALUES (1, ?)", (json.dumps(flags),))
