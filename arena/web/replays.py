"""Choose the games that get a replay on the static site."""

from collections.abc import Iterable
from itertools import zip_longest

from arena.store import games, runs, search
from arena.store.search import Filter
from arena.web.contest import Contest
from arena.web.views.bots import RECENT_GAMES


def choose(contest: Contest, most: int) -> frozenset[int]:
    """Forfeits and finals first, but with a quarter kept for each bot's recent games."""
    session = contest.session
    bots = [contest.filter([row.bot]) for row in contest.bot_rows()]
    forfeits = _by_turns(search.older(session, f._replace(faults_only=True), most) for f in bots)
    finals = _by_turns(_last_stage(contest, row.name, most) for row in contest.tournaments()[:most])
    preferred = _by_turns([forfeits, finals])
    recent = _by_turns(search.older(session, each, RECENT_GAMES) for each in bots)
    newest = search.older(session, Filter(), most)
    kept = most // 4
    wanted = dict.fromkeys(
        [*preferred[: most - kept], *recent[:kept], *preferred, *recent, *newest]
    )
    return frozenset(list(wanted)[:most])


def _last_stage(contest: Contest, name: str, most: int) -> list[int]:
    """The newest games of a tournament's last stage."""
    session, run_id = contest.session, contest.tournament(name).id
    stages = runs.rounds_by_stage(session, run_id)
    newest = games.results(session, search.older(session, Filter(run_id), most))
    return [game.id for game in newest if game.slot.round in stages[-1]]


def _by_turns(lists: Iterable[list[int]]) -> list[int]:
    """The first of each, then the second of each, and so on, without repeats."""
    return list(dict.fromkeys(game for turn in zip_longest(*lists) for game in turn if game))
