"""A tournament's ranking, and the facts by which anyone can check it."""

import hashlib
from collections import Counter
from typing import Any

from sqlmodel import Session

from arena.store import bots, ratings, runs
from arena.store.database import Database
from arena.store.standings import by_stage
from arena.store.tables import Run


def seed_hash(seed: str) -> str:
    return hashlib.sha256(seed.encode()).hexdigest()


def summary(database: Database, session: Session, run: Run) -> dict[str, Any]:
    """The seed is null until the end: with it, a bot could foresee its rivals' random numbers."""
    return {
        "name": run.name,
        "status": runs.status(database, run),
        "schedule": " + ".join(stage["schedule"] for stage in run.stages),
        "bots": len(runs.entries(session, run.id)),
        "games": run.played,
        "planned_games": run.played if run.finished_at else run.planned,
        "started_at": run.started_at,
        "finished_at": run.finished_at,
        "seed": run.seed if run.finished_at else None,
        "seed_hash": seed_hash(run.seed),
        "rules": run.rules,
        "limits": run.limits,
        "stages": run.stages,
    }


def standings(database: Database, session: Session, run: Run) -> dict[str, Any]:
    """The `summary`, with `rows`: each bot by the last stage that it reached, the best first."""
    stored, tallies = bots.by_id(session), ratings.tallies(session, run.id)
    byes = Counter(bot for each in runs.rounds(session, run.id) for bot in each.byes)
    rows: dict[int, dict[str, Any]] = {}
    for number, stage in reversed(list(enumerate(by_stage(session, run.id), start=1))):
        for line in stage.tally.standings():
            version = stored[line.player]
            row = {
                "rank": len(rows) + 1,
                "bot": version.player.name,
                "version": version.player.version,
                "stage": number,
                "score": round(line.score, 6),
                "opponents": round(line.opponents, 6),
                "wins": round(line.wins, 6),
                "lot": line.lot,
                "decided_by": line.decided_by or None,
                "games": line.games,
                "byes": byes[line.player],
                "faults": tallies[line.player].faults if line.player in tallies else 0,
                "team": version.team,
                "author": version.author,
            }
            rows.setdefault(line.player, row)
    entered = [stored[entry.version_id] for entry in runs.entries(session, run.id)]
    return summary(database, session, run) | {
        "disqualified": sorted(each.player.name for each in entered if each.disqualified),
        "rows": list(rows.values()),
    }
