"""Names that tell nothing of their owner, and a view of the results that has only those."""

import secrets
import sqlite3
from collections.abc import Callable
from typing import Literal

from sqlmodel import Session

from arena.store.connection import sql

_FIRST = (
    "amber azure brisk calm coral dusky eager fleet gentle golden hazel ivory jolly keen lively "
    "lunar merry misty nimble olive polar quiet rapid russet silver solar steady sunny teal vivid"
)
_SECOND = (
    "alder aspen birch brook canyon cedar cliff comet delta dune ember fern fjord glacier grove "
    "harbour lagoon larch maple meadow mesa pebble ridge river rowan spruce summit tundra willow"
)
_VIEWER = "viewer"
"""The temporary table of the one team, if any, that sees its own names."""

_OWN = f"IN (SELECT id FROM {_VIEWER})"
_ALIAS = "(SELECT name FROM temp.bot WHERE id = (SELECT id FROM main.bot WHERE name = {}))"
_HIDDEN = {
    "team": {
        "name": f"iif(id {_OWN}, name, pseudonym) COLLATE NOCASE",
        "title": f"iif(id {_OWN}, title, NULL)",
    },
    "bot": {
        "name": f"iif(bundled OR team_id {_OWN}, name, pseudonym) COLLATE NOCASE",
        "former_name": f"iif(team_id {_OWN}, former_name, NULL)",
    },
    "version": dict.fromkeys(
        ("author", "description"), "iif((SELECT bundled FROM main.bot WHERE id = bot_id), {}, '')"
    ),
    "run": {
        "stages": f"""(SELECT json_group_array(json_set(stage.value,
            '$.challenger', {_ALIAS.format("json_extract(stage.value, '$.challenger')")},
            '$.reference', json((SELECT json_group_array({_ALIAS.format("rival.value")})
                FROM json_each(stage.value, '$.reference') AS rival))
        )) FROM json_each(stages) AS stage)"""
    },
}


def fresh(is_taken: Callable[[str], bool]) -> str:
    """Such as `amber-fjord-42`."""
    while True:
        words = (secrets.choice(each.split()) for each in (_FIRST, _SECOND))
        if not is_taken(name := f"{'-'.join(words)}-{10 + secrets.randbelow(90)}"):
            return name


def unused(session: Session) -> str:
    return fresh(lambda name: is_taken(session, "team", name) or is_taken(session, "bot", name))


def is_taken(session: Session, table: Literal["team", "bot"], name: str) -> bool:
    query = f"SELECT 1 FROM {table} WHERE pseudonym = ?"
    return bool(sql(session).execute(query, (name,)).fetchone())


def of_bots(session: Session) -> dict[str, str]:
    return dict(sql(session).execute("SELECT name, pseudonym FROM bot WHERE NOT bundled"))


def reveal_to(session: Session, team_id: int) -> None:
    """For the rest of a disguised session, this team and its bots have their own names."""
    if sql(session).execute("SELECT 1 FROM sqlite_temp_master").fetchone():
        sql(session).execute(f"INSERT INTO {_VIEWER} VALUES (?)", (team_id,))
        session.expire_all()


def disguise(connection: sqlite3.Connection) -> None:
    """Hide the tables that hold names behind temporary views of the same names.

    So no page or query can forget to use the pseudonyms. The connection is then only for reading.
    """
    connection.execute(f"CREATE TEMP TABLE {_VIEWER} (id INTEGER)")
    for table, hidden in _HIDDEN.items():
        names = [row[1] for row in connection.execute(f"PRAGMA main.table_info({table})")]
        columns = [f"{hidden.get(name, name).replace('{}', name)} AS {name}" for name in names]
        connection.execute(
            f"CREATE TEMP VIEW {table} AS SELECT {', '.join(columns)} FROM main.{table}"
        )
