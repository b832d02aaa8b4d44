"""A team's page. It is the same for everybody: its scripts fetch all that is private."""

from arena.run_settings import RunSettings
from arena.store import bots
from arena.store.eligibility import Eligibility
from arena.submissions.submission import bundled_names
from arena.uploads import signing_up
from arena.uploads.policy import GAMES_A_CHALLENGE, LONGEST_NOTE, MOST_RETIRED, Policy
from arena.web.contest import Contest
from arena.web.pages import Page


def home(contest: Contest, policy: Policy, settings: RunSettings) -> Page:
    latest = [each for each in bots.versions(contest.session) if each.latest]
    stored = {each.player.name.lower() for each in latest}
    eligibility = Eligibility(contest.session)
    rivals = [each.player.name for each in latest if eligibility.in_general(each.bot_id).plays]
    rivals += [name for name in bundled_names(settings.rules.game) if name not in stored]
    context = {
        "policy": policy,
        "closed": policy.why_closed(contest.session),
        "no_sign_up": signing_up.why_closed(contest.session, policy),
        "longest_name": signing_up.LONGEST_NAME,
        "settings": policy.contest,
        "seats": settings.rules.seats(),
        "rivals": rivals,
        "tournaments": [row.name for row in contest.tournaments()],
        "most_games": min(GAMES_A_CHALLENGE, policy.challenges_an_hour),
        "most_retired": MOST_RETIRED,
        "longest_note": LONGEST_NOTE,
    }
    return Page("team.html", "team.html", context)
