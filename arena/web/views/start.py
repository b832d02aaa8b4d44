"""*Start here*: from the contest's address to a first bot."""

from arena.plugins import origin_of
from arena.reports.narration import primer
from arena.store.held_game import plugin_of
from arena.submissions.languages import LANGUAGES
from arena.uploads.policy import Policy
from arena.web import documents, downloads
from arena.web.contest import Contest
from arena.web.pages import Page


def start(contest: Contest) -> Page:
    settings, plugin = contest.settings, plugin_of(contest.session)
    rules = settings.ruleset(plugin)
    context = {
        "settings": settings,
        "closed": Policy(settings).why_closed(contest.session),
        "opening": documents.opening(plugin, settings),
        "primer": primer(rules),
        "changed": rules.changed(),
        "rivals": ["random"] * (settings.seats(rules) - 1),
        "languages": LANGUAGES.values(),
        "origin": origin_of(plugin),
        "tools": downloads.tools(),
        "terms": downloads.TERMS,
        "example": downloads.EXAMPLE,
    }
    return Page("start.html", "start.html", context)
