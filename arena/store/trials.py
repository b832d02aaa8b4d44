"""The queue of the editors' tries, which is also the record that limits them."""

import secrets
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json
from sqlmodel import Session, select

from arena.store.allowances import an_hour_ago
from arena.store.connection import number_from, sql
from arena.store.schema import Draft, Trial

LOCK = "tries"
"""That of the process which plays them."""
RESULTS_KEPT = 5

_OPEN = "status IN ('queued', 'running')"
_NEXT = """
    SELECT id FROM trial AS this WHERE status = 'queued'
        AND team_id NOT IN (SELECT team_id FROM trial WHERE status = 'running')
    ORDER BY (
        SELECT sum(seconds) FROM trial WHERE team_id = this.team_id AND received_at > ?
    ), id LIMIT 1
"""
_DROP_OLD = f"""
    DELETE FROM trial WHERE team_id = ? AND received_at < ? AND NOT {_OPEN} AND result IS NULL
"""
_FORGET = """
    UPDATE trial SET result = NULL WHERE id IN (
        SELECT id FROM trial WHERE team_id = ? AND typeof(result) = 'text'
        ORDER BY id DESC LIMIT -1 OFFSET ?
    )
"""


class Result(NamedTuple):
    problem: str = ""
    """Why the draft could not be built, or forfeited, and what to do."""
    output: str = ""
    """What the compiler or the draft printed."""
    file: str | None = None
    line: int | None = None
    """Where the fault is, if the output says so."""
    seat: int = 0
    game: dict[str, Any] | None = None
    """Its record, without any log."""


def add(session: Session, draft: Draft, rivals: Sequence[int], deal: int) -> Trial:
    sql(session).execute(_DROP_OLD, (draft.team_id, an_hour_ago()))
    trial = Trial(
        team_id=draft.team_id,
        key=secrets.token_hex(16),
        texts=draft.texts,
        base_id=draft.base_id,
        rivals=list(rivals),
        deal=deal,
    )
    session.add(trial)
    return trial


def find(session: Session, key: str) -> Trial | None:
    return session.exec(select(Trial).where(Trial.key == key)).first()


def result_of(trial: Trial) -> Result | None:
    return Result(**from_json(trial.result)) if trial.result else None


def count_open(session: Session, team_id: int) -> int:
    return number_from(
        session, f"SELECT count(*) FROM trial WHERE team_id = ? AND {_OPEN}", team_id
    )


def next_due(session: Session) -> Trial | None:
    """Teams take turns: first the one whose tries have taken least time in the last hour."""
    found = sql(session).execute(_NEXT, (an_hour_ago(),)).fetchone()
    return session.get_one(Trial, found[0]) if found else None


def finish(session: Session, trial_id: int, result: Result, seconds: float, failed: bool) -> None:
    """One that the host has `failed` does not count against its team."""
    trial = session.get_one(Trial, trial_id)
    trial.status, trial.seconds, trial.texts = "failed" if failed else "done", seconds, {}
    trial.result = to_json(result._asdict(), inf_nan_mode="null").decode()
    sql(session).execute(_FORGET, (trial.team_id, RESULTS_KEPT))


def fail_running(session: Session) -> None:
    """Those that were cut short. To play one again could bring down the next process too."""
    sql(session).execute(
        "UPDATE trial SET status = 'failed', texts = '{}' WHERE status = 'running'"
    )
