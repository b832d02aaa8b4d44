"""Tell whether anything has changed that readers must see at once."""

from sqlmodel import Session

from arena.store.connection import sql

_FACTS = (
    "SELECT count(*) || ' ' || count(finished_at) FROM run",
    "SELECT count(*) FROM version",
    "SELECT group_concat(json_array(name, latest, team_id, retired)) FROM main.bot",
    "SELECT group_concat(json_array(name, title)) FROM main.team",
    "SELECT group_concat(json_array(name, title)) FROM main.run WHERE name IS NOT NULL",
    "SELECT count(*) || ' ' || count(undone_at) FROM ruling",
)


def revision(session: Session) -> int:
    """It differs after a ruling, a run's start or end, or a change of who plays.

    One more game does not change it. It means nothing outside this process.
    """
    query = "SELECT " + ", ".join(f"({fact})" for fact in _FACTS)
    return hash(sql(session).execute(query).fetchone())
