"""The public list of the organiser's rulings."""

from arena.reports.rulings import ruling_rows
from arena.web.contest import Contest
from arena.web.pages import Page
from arena.web.paging import paging


def rulings(contest: Contest, page: int) -> Page:
    shown = paging(ruling_rows(contest.session)[::-1], page, "rulings.html")
    return Page(shown.path, "rulings.html", {"paging": shown})
