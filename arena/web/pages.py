"""A page before it is rendered, and the pages that show one game, entrant or document."""

from functools import partial
from typing import Any, NamedTuple

from arena.classroom.feedback import Feedback
from arena.classroom.participants import Participant
from arena.records import GameRecord
from arena.reports.narration import primer, scenes, seat_names, told, verdict
from arena.reports.titles import retitled
from arena.rulesets import blaming
from arena.store import bots, pseudonyms, trials
from arena.store.held_game import plugin_of
from arena.web import links
from arena.web.contest import Contest, Missing


class Page(NamedTuple):
    path: str
    template: str
    context: dict[str, Any]


def game(contest: Contest, game_id: int) -> Page:
    return Page(links.game(game_id), "game.html", _replay(contest, contest.game(game_id)))


def trial(contest: Contest, key: str) -> Page:
    """The replay of a try, for the editor's frame. Whoever knows `key` is taken for its team."""
    session = contest.session
    found = trials.find(session, key)
    if not (found and (result := trials.result_of(found)) and result.game):
        raise Missing(f"Only the replays of a team's newest {trials.RESULTS_KEPT} tries are kept.")
    pseudonyms.reveal_to(session, found.team_id)
    record = GameRecord.from_json(result.game, plugin_of(session))
    players = [bots.with_id(session, rival).player for rival in found.rivals]
    players.insert(result.seat, record.players[result.seat])
    context = _replay(contest, record._replace(players=tuple(players)))
    return Page(links.trial(key), "try.html", context | {"draft": players[result.seat].name})


def _replay(contest: Contest, record: GameRecord) -> dict[str, Any]:
    titled = retitled(record, contest.marks()["bot_titles"])
    names, events = seat_names(titled.players), told(titled)
    with blaming(record.rules.game):
        own = record.rules.game.narrator.viewer_data(record.rules.filled())
    replay = {
        **own,
        "names": names,
        "places": [seat.place for seat in record.outcome.seats],
        "events": events,
        "verdict": verdict(titled),
    }
    return {
        "game": record,
        "names": names,
        "replay": replay,
        "changed": record.rules.changed(),
        "primer": primer(record.rules),
        "scenes": partial(scenes, titled),
    }


def feedback(found: Feedback, entrant: Participant) -> Page:
    """One entrant's private page. It is a single file that loads nothing."""
    results = [found.on(version) for version in entrant.playing]
    context = {
        "entrant": entrant,
        "report": found.report,
        "stages": found.stages,
        "aliases": found.aliases,
        "bot_titles": found.titles_for(entrant.playing),
        "results": results,
    }
    return Page("feedback.html", "feedback.html", context)
