"""The pages of the rules and of the protocol."""

from arena.store.held_game import plugin_of
from arena.web import documents
from arena.web.contest import Contest
from arena.web.pages import Page


def document(contest: Contest, path: str) -> Page:
    settings = contest.settings
    context = {
        "document": documents.document(path, plugin_of(contest.session), settings),
        "changed": contest.changed_rules(),
        "limits": settings.limits,
    }
    return Page(path, "document.html", context)
