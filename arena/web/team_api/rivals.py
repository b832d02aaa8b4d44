"""The bots that a team chooses to play against, in a challenge or a try."""

from sqlmodel import Session

from arena.admission.admit import admit_bundled
from arena.errors import InputError
from arena.store import bots, teams
from arena.store.bots import BotVersion
from arena.store.eligibility import Eligibility
from arena.store.schema import Team
from arena.submissions.submission import bundled_names
from arena.text import one_line
from arena.web.contest import Missing
from arena.web.failures import Refused
from arena.web.state import ServerState
from arena.web.team_api.access import own_version, team_of, writing


def find_rivals(state: ServerState, token: str, labels: list[str]) -> list[BotVersion]:
    """One for each seat but the team's own. Another team's bot plays in its current version."""
    rules = state.settings.rules
    try:
        rules.check_seats(1 + len(labels), "Change the number of rivals.")
    except InputError as error:
        raise Refused("invalid", str(error)) from None
    if bundled := sorted({label.lower() for label in labels} & {*bundled_names(rules.game)}):
        with writing(state, token) as (session, _):
            for name in bundled:
                if all(each.bundled for each in bots.versions_of(session, name)):
                    admit_bundled(session, name)
    with state.database.reading() as session:  # Only a reader knows the rivals' pseudonyms.
        team = team_of(session, token)
        rivals = [_rival(session, team, label) for label in labels]
        check_may_play(session, team, rivals)
        return rivals


def check_may_play(session: Session, team: Team, table: list[BotVersion]) -> None:
    if objection := Eligibility(session).objection(team, table):
        raise Refused("invalid", f"{objection} Choose another bot.")


def _rival(session: Session, team: Team, label: str) -> BotVersion:
    name, at, _ = label.partition("@")
    own = {bot.pseudonym: bot.name for bot in teams.bots_of(session, team)}
    known = bots.versions_of(session, own.get(name, name))
    if at and known:
        if known[0].team != team.name:
            raise Refused("invalid", "Only your own bots' versions can be chosen. Leave out the @.")
        return own_version(session, team, label)
    if not known:
        raise Missing(f"There is no bot '{one_line(name)[:60]}'.")
    return next(each for each in known if each.latest)
