"""A team's page. It is the same for everybody: its scripts fetch all that is private."""

from itertools import cycle, islice

from arena.contest.settings import ContestSettings
from arena.rulesets import Ruleset
from arena.run_settings import RunSettings
from arena.store import bots, drafts
from arena.store.eligibility import Eligibility
from arena.submissions.editing import MOST_KB, MOST_TEXTS
from arena.submissions.languages import LANGUAGES
from arena.submissions.submission import bundled_names
from arena.uploads import signing_up
from arena.uploads.policy import GAMES_A_CHALLENGE, LONGEST_NOTE, MOST_RETIRED, OPEN_TRIES, Policy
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
        "sparring": _sparring(settings.rules, rivals, policy.contest),
        "languages": LANGUAGES.values(),
        "editor": {
            "drafts": drafts.MOST,
            "files": MOST_TEXTS,
            "kb": MOST_KB,
            "open_tries": OPEN_TRIES,
        },
        "tournaments": [row.name for row in contest.tournaments()],
        "most_games": min(GAMES_A_CHALLENGE, policy.challenges_an_hour),
        "most_retired": MOST_RETIRED,
        "longest_note": LONGEST_NOTE,
    }
    return Page("team.html", "team.html", context)


def _sparring(rules: Ruleset, rivals: list[str], settings: ContestSettings) -> list[str]:
    """The rivals of a team's first try, at the contest's table."""
    able = [name for name in rules.game.sparring if name in rivals]
    return list(islice(cycle(able), settings.seats(rules) - 1))
