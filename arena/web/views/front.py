"""The front page: the latest champion, then the overall leaderboard."""

from arena.reports import listings
from arena.reports.leaderboard import ENOUGH_GAMES
from arena.store import search, summaries
from arena.store.schema import OVERALL
from arena.web import charts
from arena.web.contest import Contest
from arena.web.pages import Page
from arena.web.paging import paging
from arena.web.views import rankings


def front(contest: Contest, page: int) -> Page:
    board, session = contest.leaderboard(), contest.session
    shown = paging(board.rows, page, "index.html")
    tournaments = contest.tournaments()
    finished = [each for each in tournaments if each.finished_at]
    latest = max(finished, key=lambda each: str(each.finished_at), default=None)
    leaders = contest.players_of(board.rows[: charts.MOST_LINES])
    context = {
        "latest": latest and contest.standings(contest.tournament(latest.name)),
        "running": [each for each in tournaments if each.status == "running"],
        "board": board,
        "ranked": [row for row in board.rows if row.ranked],
        "paging": shown,
        "scale": rankings.elo_scale(shown.rows),
        "settled_games": ENOUGH_GAMES,
        "chart": charts.line_chart(contest.curves(leaders)),
        "grid": rankings.grid(contest, OVERALL, board.rows),
        "rated_games": summaries.rated_games(session),
        "games": listings.game_rows(session, search.older(session, search.Filter(), 5)),
    }
    return Page(shown.path, "leaderboard.html", context)
