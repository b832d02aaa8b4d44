"""A team's page. It is the same for everybody: its scripts fetch all that is private."""

from itertools import cycle, islice

from arena.rulesets import Ruleset
from arena.store import bots, drafts
from arena.store.eligibility import Eligibility
from arena.submissions.editing import MOST_KB, MOST_TEXTS
from arena.submissions.languages import LANGUAGES
from arena.submissions.submission import bundled_names, sparring_names
from arena.uploads import signing_up
from arena.uploads.policy import GAMES_A_CHALLENGE, LONGEST_NOTE, MOST_RETIRED, OPEN_TRIES, Policy
from arena.web.contest import Contest, Row
from arena.web.pages import Page


def home(contest: Contest, policy: Policy, rules: Ruleset) -> Page:
    context = {
        "policy": policy,
        "closed": policy.why_closed(contest.session),
        "no_sign_up": signing_up.why_closed(contest.session, policy),
        "longest_name": signing_up.LONGEST_NAME,
        "settings": policy.contest,
        "choices": _choices(contest, policy, rules),
        "languages": LANGUAGES.values(),
        "editor": {
            "drafts": drafts.MOST,
            "files": MOST_TEXTS,
            "kb": MOST_KB,
            "open_tries": OPEN_TRIES,
        },
        "most_retired": MOST_RETIRED,
        "longest_note": LONGEST_NOTE,
    }
    return Page("team.html", "team.html", context)


def _choices(contest: Contest, policy: Policy, rules: Ruleset) -> Row:
    """What the forms offer. It can change while the page is open, so scripts fill it in."""
    teams, titles = _teams_of_rivals(contest, rules), contest.marks()["bot_titles"]
    sparring = cycle(name for name in sparring_names(rules.game) if name in teams)
    return {
        "rivals": [
            {"bot": name, "title": titles.get(name, name), "team": team}
            for name, team in teams.items()
        ],
        "first_rivals": list(islice(sparring, policy.contest.seats(rules) - 1)),
        "fewest_rivals": rules.seats()[0] - 1,
        "most_rivals": rules.seats()[-1] - 1,
        "lowest_points": rules.lowest_points,
        "tournaments": [(row.name, row.title) for row in contest.tournaments()],
        "has_tries": bool(policy.tries_an_hour),
        "most_games": min(GAMES_A_CHALLENGE, policy.challenges_an_hour),
        "most_bytes": policy.most_bytes,
        "too_large": policy.too_large,
    }


def _teams_of_rivals(contest: Contest, rules: Ruleset) -> dict[str, str | None]:
    """By the name of each bot that may play, with the bundled ones that never have."""
    latest = [each for each in bots.versions(contest.session) if each.latest]
    stored, ask = {e.player.name.lower() for e in latest}, Eligibility(contest.session).in_general
    playing = {each.player.name: each.team for each in latest if ask(each.bot_id).plays}
    return playing | {name: None for name in bundled_names(rules.game) if name not in stored}
