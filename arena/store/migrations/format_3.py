"""Format 3: a stored contest with seasons. Who may play follows from the rulings alone."""

import json
import re
import sqlite3
from pathlib import Path

from arena.store.connection import run_script

revision = "3"
down_revision = "2"

_LADDER_SEATS = """
    SELECT count(*) FROM seat WHERE game_id = (
        SELECT max(game.id) FROM game JOIN run ON run.id = run_id WHERE kind = 'ladder'
    )
"""


def upgrade(connection: sqlite3.Connection) -> None:
    run_script(connection, Path(__file__).with_suffix(".sql"))
    _sort_handles(connection)
    # Of the last server's flags, only its ladder's rules, limits and table size can be known.
    query = "SELECT rules, limits FROM run WHERE kind = 'ladder' ORDER BY id DESC LIMIT 1"
    for row in connection.execute(query).fetchall():
        tables = zip(("rules", "limits"), map(json.loads, row), strict=True)
        flags = {f"{name}.{key}": value for name, table in tables for key, value in table.items()}
        if seats := connection.execute(_LADDER_SEATS).fetchone()[0]:
            flags["table_size"] = seats
        connection.execute("INSERT INTO last_server VALUES (1, ?)", (json.dumps(flags),))


def _sort_handles(connection: sqlite3.Connection) -> None:
    """Format 2 kept the platforms' numbers among the IDs and the logins."""
    people = connection.execute("SELECT id, key, name, logins FROM person").fetchall()
    for person, key, name, stored in people:
        handles, logins = {"id": key} if key else {}, []
        for text in (key, *json.loads(stored)):
            if found := re.fullmatch(r"(?i)(?:participant|teilnehmer/in) ?(\d+)", text):
                handles = {kind: each for kind, each in handles.items() if each != text}
                handles["moodle"] = found[1]
            elif text.isdigit() and not key:  # Which platform's it is was not stored.
                handles |= {"moodle": text, "canvas": text}
                if not name:  # It may also have been a folder's whole name.
                    logins.append(text)
            elif text != key:
                logins.append(text)
        is_anonymous = not key and name == "Participant"
        values = "" if is_anonymous else name, json.dumps(handles), json.dumps(logins), person
        connection.execute(
            "UPDATE person SET name = ?, handles = ?, logins = ? WHERE id = ?", values
        )
