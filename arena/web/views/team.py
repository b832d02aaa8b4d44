"""A team's page. It is the same for everybody: its scripts fetch all that is private."""

from arena.submissions.submission import bundled_names
from arena.tournament.run_settings import RunSettings
from arena.uploads.policy import GAMES_A_CHALLENGE, LONGEST_NOTE, MOST_RETIRED, Policy
from arena.web.contest import Contest
from arena.web.pages import Page


def home(contest: Contest, policy: Policy, settings: RunSettings) -> Page:
    rows = contest.bot_rows()
    stored = {row.bot.lower() for row in rows}
    rivals = [row.bot for row in rows if not (row.disqualified or row.retired)]
    context = {
        "policy": policy,
        "limits": settings.limits,
        "seats": settings.rules.seats(),
        "rivals": rivals
        + [name for name in bundled_names(settings.rules.game) if name not in stored],
        "tournaments": [row.name for row in contest.tournaments()],
        "most_games": min(GAMES_A_CHALLENGE, policy.challenges_an_hour),
        "most_retired": MOST_RETIRED,
        "longest_note": LONGEST_NOTE,
    }
    return Page("team.html", "team.html", context)
