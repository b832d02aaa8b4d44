"""Form and part teams as a roster says."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from sqlmodel import Session

from arena.classroom.clues import public
from arena.classroom.roster import Listed
from arena.errors import InputError
from arena.store import hand_ins, people, teams
from arena.store.eligibility import Eligibility
from arena.store.rulings.removal import Removal
from arena.store.schema import Person, Team
from arena.submissions.names import caseless
from arena.text import listed


class Seating:
    """Puts each person into the team that their line says."""

    def __init__(self, session: Session, found: Sequence[tuple[Listed, Person | None]]) -> None:
        self._session, self._eligibility = session, Eligibility(session)
        self._teams = {team.id: team for team in teams.all_teams(session)}
        self._own = {team.person_id: team for team in self._teams.values() if team.person_id}
        self._left: defaultdict[int, list[str]] = defaultdict(list)
        self._listed: dict[str, Team] = {}
        self._called: defaultdict[str, list[Team]] = defaultdict(list)
        wanted = {person.id: caseless(line.team or "") for line, person in found if person}
        for team in self._teams.values():
            if self._eligibility.is_removed(team):
                continue
            if team.listed_as:
                self._listed[caseless(team.listed_as)] = team
            for name in {caseless(team.name), caseless(team.title or team.name)}:
                # Somebody's own team takes in others only if their own line says so too.
                if not team.person_id or wanted.get(team.person_id) == name:
                    self._called[name].append(team)

    def seat(self, line: Listed, person: Person | None) -> tuple[Person, Team]:
        team = self._team_for(line, person)
        if person is None:
            person = people.add(self._session, team)
        elif person.team_id != team.id:
            self._left[person.team_id].append(line.name or line.key)
            people.move(self._session, person, team)
        if not line.team and team.id not in self._teams:
            team.person_id = person.id
        return person, team

    def settle(self, kept: Container[int]) -> Iterator[str]:
        """A team that has `kept` none of its people stops playing, even if others take its name."""
        retired, revoked = list[str](), list[str]()
        for team_id, names in self._left.items():
            team = self._teams[team_id]
            if team_id in kept:
                if team.token_hash:
                    yield (
                        f"{listed(names)} left team {team.name}, and may know its token. "
                        f"`arena team revoke {team.name}` ends that."
                    )
                continue
            for bot in teams.bots_of(self._session, team):
                if not bot.retired:
                    hand_ins.set_aside(self._session, team, bot)
                    retired.append(bot.name)
            if team.token_hash:
                teams.revoke_token(self._session, team.name)
                revoked.append(team.name)
        if retired:
            why = "Everybody has left these bots' teams, so they are retired"
            yield f"{why}, unless a new entry replaces them: {listed(retired)}."
        if revoked:
            yield (
                f"These teams' tokens have ended, as everybody has left them: {listed(revoked)}. "
                "`arena team import` issues one to each team that has none."
            )

    def _team_for(self, line: Listed, person: Person | None) -> Team:
        now = self._teams[person.team_id] if person else None
        removal = self._eligibility.removal_of(now)
        if now and removal and (not line.team or _was_called(now, removal, line.team)):
            return now  # The same roster again must not bring it back.
        if line.team:
            return self._named(line.team)
        if now and line.team is None:
            return now
        own = self._own.get(person.id) if person else None
        return own if own and own.person_id else teams.create(self._session, public(line.name))

    def _named(self, name: str) -> Team:
        if not (team := self._listed.get(key := caseless(name))):
            called = self._called.get(key, [])
            called = [each for each in called if caseless(each.name) == key] or called
            team = self._listed[key] = teams.only(called, name) or teams.add(self._session, name)
            team.listed_as, team.person_id = name, None
        if team.signed_up:
            raise InputError(
                f"The roster has a team '{name}', and somebody has signed up under that name. If "
                f"they are the same people, first end their token with `arena team revoke "
                f"{team.name}`. If not, rename one of the two. Nothing was changed."
            )
        return team


def _was_called(team: Team, removal: Removal, name: str) -> bool:
    return removal.was_called(name) or caseless(name) == caseless(team.listed_as or "")
