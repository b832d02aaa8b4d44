"""A page before it is rendered, and the pages that show one game, entrant or document."""

import re
from functools import partial
from typing import Any, NamedTuple

from arena.classroom.feedback import Feedback
from arena.classroom.participants import Participant
from arena.errors import GameError
from arena.game import Game
from arena.records import GameRecord
from arena.referee.replay import discrepancy
from arena.reports.narration import Problems, primer, scenes, seat_names, told, verdict
from arena.reports.titles import retitled
from arena.rulesets import blaming
from arena.store import bots, pseudonyms, trials
from arena.store.held_game import plugin_of
from arena.web import frames, links
from arena.web.contest import Contest, Missing
from arena.web.viewers import has_viewer

_FOLDERS = re.compile(r"""(?<=[ ('"])(?:[A-Za-z]:)?[/\\][^'"<>]*[/\\]""")
"""A game's failure names files of the host, whose folders are not for the public."""


class Page(NamedTuple):
    path: str
    template: str
    context: dict[str, Any]
    played_by: Game | None = None
    """Of a replay: the version of the game that played it, which may not be the site's."""


def game(contest: Contest, game_id: int) -> Page:
    record = contest.game(game_id)
    return Page(links.game(game_id), "game.html", _replay(contest, record), record.rules.game)


def trial(contest: Contest, key: str) -> Page:
    """The replay of a try, for the editor's frame. Whoever knows `key` is taken for its team."""
    session = contest.session
    found = trials.find(session, key)
    if not (found and (result := trials.result_of(found)) and result.game):
        raise Missing(f"Only the replays of a team's newest {trials.RESULTS_KEPT} tries are kept.")
    pseudonyms.reveal_to(session, found.team_id)
    record = GameRecord.from_json(result.game, plugin_of(session))
    if discrepancy(record):
        raise Missing("The game has changed since this try. Try your draft again.")
    players = [bots.with_id(session, rival).player for rival in found.rivals]
    players.insert(result.seat, record.players[result.seat])
    context = _replay(contest, record._replace(players=tuple(players)))
    context["draft"] = players[result.seat].name
    return Page(links.trial(key), "try.html", context, record.rules.game)


def _replay(contest: Contest, record: GameRecord) -> dict[str, Any]:
    titled = retitled(record, contest.marks()["bot_titles"])
    problems: Problems = {}
    context = {
        "game": record,
        "names": seat_names(titled.players),
        "changed": record.rules.changed(),
        "primer": primer(record.rules, problems),
        "who_won": verdict(titled),
    }
    # A game's own viewer is given every event, which only a limit on the moves can bound.
    if has_viewer(record.rules.game) and len(record.outcome.moves) <= frames.MOST_MOVES:
        try:
            context |= {"viewer": "viewer.html", **_for_own_viewer(titled, problems)}
        except GameError as error:
            problems["viewer"] = f"The game's own viewer cannot be shown. {error}"
    if "viewer" not in context:
        context |= {"viewer": "player/common.html", "frames": frames.packed(titled, problems)}
    return context | {"problems": [_FOLDERS.sub("", each) for each in problems.values()]}


def _for_own_viewer(record: GameRecord, problems: Problems) -> dict[str, Any]:
    with blaming(record.rules.game):
        own = record.rules.game.narrator.viewer_data(record.rules.filled())
    replay = {
        **own,
        "names": seat_names(record.players),
        "places": [seat.place for seat in record.outcome.seats],
        "events": told(record, problems),
        "verdict": verdict(record),
    }
    return {"replay": replay, "scenes": partial(scenes, record, problems, whole=True)}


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
