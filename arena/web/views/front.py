"""The front page of a stored contest, and its news."""

from collections.abc import Sequence

from arena.contest.settings import News
from arena.uploads.policy import Policy
from arena.web import documents
from arena.web.contest import Contest
from arena.web.pages import Page
from arena.web.paging import paging
from arena.web.views import leaderboards

_LEADERS = 10
_NEWEST = 3
_NEWS_A_PAGE = 30


def index(contest: Contest, page: int) -> Page:
    """Without a stored contest, the leaderboard is the front page."""
    if not contest.is_stored or page > 1:
        return leaderboards.current(contest, page, "index.html")
    settings, items = contest.settings, _newest_first(contest)
    context = leaderboards.summary(contest, contest.season, contest.leaderboard().rows[:_LEADERS])
    context |= {
        "settings": settings,
        "about": documents.prose(settings.about, below=1),
        "news": _told(items[:_NEWEST], below=3),
        "more_news": len(items) > _NEWEST,
        "changed": contest.changed_rules(),
        "closed": Policy(settings).why_closed(contest.session),
    }
    return Page("index.html", "front.html", context)


def news(contest: Contest, page: int) -> Page:
    shown = paging(_newest_first(contest), page, "news.html", _NEWS_A_PAGE)
    return Page(shown.path, "news.html", {"paging": shown, "news": _told(shown.rows, below=2)})


def _newest_first(contest: Contest) -> list[News]:
    """Of one day's items, the last in the file is the newest."""
    return sorted(contest.settings.news, key=lambda item: item.date)[::-1]


def _told(items: Sequence[News], below: int) -> list[tuple[News, str]]:
    return [(item, documents.prose(item.text, below)) for item in items]
