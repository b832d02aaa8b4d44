"""The pages of the rules and of the protocol."""

from arena.store.held_game import plugin_of
from arena.web import documents
from arena.web.contest import Contest
from arena.web.pages import Page


def document(contest: Contest, path: str) -> Page:
    game, settings = plugin_of(contest.session).game, contest.settings
    context = {
        "document": documents.document(path, game, {**dict(settings.limits), **settings.rules}),
        "changed": contest.changed_rules(),
        "limits": settings.limits,
    }
    return Page(path, "document.html", context)
