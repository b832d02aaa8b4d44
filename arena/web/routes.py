"""Which page is at an address. The static site and the server both ask here."""

import re
from collections.abc import Callable

from arena.web import documents, links, pages
from arena.web.contest import Contest, Missing
from arena.web.links import GameList
from arena.web.pages import Page
from arena.web.views import bots, front, games, leaderboards, rules, rulings, start, tournaments

_NAME, _NUMBER = r"[\w.~-]{1,41}", r"[0-9]{1,15}"
_BOT, _TOURNAMENT = rf"bots/(?P<name>{_NAME})", rf"tournaments/(?P<name>{_NAME})"
_NAMES = ("name", "bot", "tournament")

_PAGED: dict[str, Callable[..., Page]] = {
    "index": front.index,
    "news": front.news,
    "leaderboard": leaderboards.current,
    rf"seasons/(?P<number>{_NUMBER})": leaderboards.of_season,
    "tournaments": tournaments.tournaments,
    rf"{_TOURNAMENT}(?:/stage-(?P<stage>{_NUMBER}))?": tournaments.tournament,
    rf"{_TOURNAMENT}/elo": tournaments.elo,
    rf"{_TOURNAMENT}/round-(?P<number>{_NUMBER})": tournaments.round_of,
    "rulings": rulings.rulings,
    rf"rulings/(?P<number>{_NUMBER})": rulings.ruling,
    "bots": bots.bots,
    _BOT: bots.bot,
    rf"{_BOT}/rivals(?:/(?P<tournament>{_NAME}))?": bots.rivals,
}
_GAME_LIST = (
    rf"games(?:/bot-(?P<bot>{_NAME}))?"
    rf"(?:/tournament-(?P<tournament>{_NAME})"
    rf"(?:/round-(?P<round>{_NUMBER})/table-(?P<table>{_NUMBER}))?)?"
    rf"(?P<forfeits>/forfeits)?(?:/newest|/before-(?P<before>{_NUMBER}))?\.html"
)


def page_at(contest: Contest, path: str) -> Page:
    return with_names(contest, _find(contest, path)._replace(path=path))


def with_names(contest: Contest, page: Page) -> Page:
    return page._replace(context=contest.marks() | page.context)


def _find(contest: Contest, path: str) -> Page:
    if path in documents.PAGES:
        return rules.document(contest, path)
    if path == "start.html":
        return start.start(contest)
    if path == links.DIRECTORY:
        return bots.directory(contest)
    if found := re.fullmatch(rf"games/({_NUMBER})\.html", path):
        return pages.game(contest, int(found[1]))
    if found := re.fullmatch(_GAME_LIST, path):
        return _game_list(contest, found)
    for pattern, view in _PAGED.items():
        if found := re.fullmatch(rf"(?:page-(?P<page>[1-9][0-9]{{0,8}})/)?{pattern}\.html", path):
            given = {
                key: links.name_of(text) if key in _NAMES else int(text)
                for key, text in found.groupdict().items()
                if text
            }
            return view(contest, **{"page": 1} | given)
    raise Missing("There is nothing at this address.")


def _game_list(contest: Contest, found: re.Match[str]) -> Page:
    asked = GameList(
        bot=found["bot"] and links.name_of(found["bot"]),
        tournament=found["tournament"] and links.name_of(found["tournament"]),
        table=(int(found["round"]), int(found["table"])) if found["table"] else None,
        forfeits=bool(found["forfeits"]),
    )
    return games.game_list(contest, asked, int(found["before"]) if found["before"] else None)
