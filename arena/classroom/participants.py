"""Everybody who is owed a grade, with their bots."""

from collections import defaultdict
from typing import NamedTuple

from sqlmodel import Session

from arena.store import bots, hand_ins, origins, people, runs, teams
from arena.store.bots import BotVersion
from arena.store.schema import HandIn, Person, Run, Team
from arena.submissions.names import simplified, unused
from arena.verdict import Verdict


class Participant(NamedTuple):
    """A person; or where no people are known, a team or a lone bot."""

    file_name: str
    """For files about them. It is unique, and may hold their ID."""
    name: str
    person: Person | None
    team: Team | None
    versions: list[BotVersion]
    playing: list[BotVersion]
    """Those that played the tournament, or without one, each bot's latest."""
    hand_in: HandIn | None

    @property
    def contact(self) -> dict[str, str]:
        """For a mail merge."""
        key, address = (self.person.key, self.person.address) if self.person else ("", "")
        return {"id": key, "name": self.name, "address": address}

    @property
    def failure(self) -> Verdict | None:
        """The verdict on the latest entry that was imported, if it cannot play."""
        return hand_ins.failure(self.hand_in)


def participants(session: Session, run: Run | None) -> list[Participant]:
    entered = {entry.version_id for entry in runs.entries(session, run.id)} if run else None
    members, by_owner = people.by_team(session, run), defaultdict(list)
    peopled, disowned = people.teams_ever(session), origins.disowned(session)
    for version in bots.versions(session):
        if not (version.bundled or version.player.id in disowned):
            by_owner[version.team, "" if version.team else version.player.name].append(version)
    found: list[Participant] = []
    taken = {"index"}

    def add(
        name: str, person: Person | None, team: Team | None, versions: list[BotVersion]
    ) -> None:
        words = team.name if team else name  # Two titles may simplify alike, and so be mixed up.
        if person:
            words = f"{simplified(name)}-{simplified(person.key)}"
        file_name = unused(words.strip("-").lower() or "entrant", taken.__contains__, 100)
        taken.add(file_name)
        playing = [v for v in versions if (v.latest if entered is None else v.player.id in entered)]
        hand_in = hand_ins.of_team(session, team.id, run) if team else None
        found.append(Participant(file_name, name, person, team, versions, playing, hand_in))

    for team in teams.all_teams(session):
        if team.id in peopled and team.id not in members:
            continue  # Its people are in other teams.
        persons: list[Person | None] = [*members[team.id][1]] if team.id in members else [None]
        for person in persons:
            name = (person and person.name) or team.title or team.name
            add(name, person, team, by_owner[team.name, ""])
    for (owner, name), versions in by_owner.items():
        if owner is None:
            add(name, None, None, versions)
    return found
