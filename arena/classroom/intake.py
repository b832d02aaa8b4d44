"""Choose the entry that counts for each team, and say what became of everybody's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain
from typing import Any, Literal, NamedTuple

from sqlmodel import Session

from arena.classroom.checking import Checked, hashes_of
from arena.classroom.directory import Known
from arena.classroom.lateness import with_roster_times
from arena.classroom.owners import owner_flag
from arena.classroom.ownership import Ownership
from arena.classroom.roster import Listed
from arena.classroom.storing import Change, hand_in
from arena.classroom.taking_back import take_back
from arena.store import hand_ins, teams
from arena.store.eligibility import Eligibility
from arena.store.schema import Team
from arena.text import listed, one_line
from arena.verdict import Verdict

Status = Change | Literal["unknown", "passed over", "missing", "undecided"]
_CLEARLY_LATER = timedelta(minutes=1)
"""Files that are closer may just have been copied in that order."""


class Imported(NamedTuple):
    name: str
    status: Status
    verdict: Verdict
    file: str | None = None
    late: bool = False
    id: str | None = None
    team: str | None = None
    bot: str | None = None
    version: int | None = None
    """The version that now plays for them."""
    entry: str | None = None
    """What the download calls it."""
    matched_by: str | None = None
    is_untimed: bool = False
    """Whether it has an entry, and neither the download nor the roster says when that came."""

    def to_json(self) -> dict[str, Any]:
        who = {key: getattr(self, key) for key in ("id", "name", "team", "file", "bot", "version")}
        last = {key: getattr(self, key) for key in ("late", "entry", "matched_by")}
        return who | {"verdict": self.status, **self.verdict.to_json()} | last


def store(
    session: Session,
    roster: Sequence[Listed],
    checked: Sequence[Checked],
    deadline: datetime | None,
) -> tuple[list[Imported], list[str]]:
    """A row for each person, by name, then one for each entry that is nobody's; and warnings."""
    ownership = Ownership(session, [each.entry for each in checked], hashes_of(checked))
    by_team, strays = defaultdict(list), []
    for each in with_roster_times(checked, roster, ownership):
        if person := ownership.matches[each.entry.label].person:
            by_team[person.team_id].append(each)
        else:
            strays.append(each)
    stopped, regrouped, warnings = take_back(session, ownership)
    if regrouped and not roster:
        warnings.append(
            f"Teams have changed since these entries were imported: {listed(regrouped, most=5)}. "
            "They go to today's teams. For an earlier assignment, give the roster of the time."
        )
    intake, rows = _Intake(session, ownership, deadline), list[Imported]()
    # In the order of their content, so that no id or time gives away whose a bot is.
    for key in sorted(ownership.directory.members, key=lambda k: [e.hash for e in by_team[k]]):
        rows += intake.take(teams.get(session, key), by_team[key], stopped.get(key, ""))
    if names := listed(sorted(intake.went_back), most=5):
        warnings.append(
            f"These teams are back at an earlier version: {names}. If this is an earlier "
            "assignment's download, import the latest one again when you are done with it."
        )
    rows.sort(key=lambda each: each.name.casefold())
    return [*rows, *map(intake.stray, strays)], [*ownership.slips(), *warnings]


class _Intake:
    def __init__(self, session: Session, ownership: Ownership, deadline: datetime | None) -> None:
        self._session, self._ownership, self._matches = session, ownership, ownership.matches
        self._eligibility = Eligibility(session, deadline)
        self._doubted = {each.team_id for m in self._matches.values() for each in m.doubtful}
        self._said = {
            label: given.id
            for label, content in ownership.hashes.items()
            if (given := ownership.given(label)) and given.hash == content
        }
        self.went_back: list[str] = []

    def stray(self, checked: Checked) -> Imported:
        entry, why = checked.entry, self._ownership.why_unknown(checked.entry)
        name = one_line(entry.clues.name or entry.clues.team) or entry.label
        late, by = bool(entry.marked_late), self._matches[entry.label].in_words
        return Imported(name, "unknown", why, checked.file, late, entry=entry.label, matched_by=by)

    def take(self, team: Team, handed: Sequence[Checked], taken_back: str) -> Iterator[Imported]:
        """The rows of one team's members."""
        members = self._ownership.directory.members[team.id]
        if not handed:
            hand_ins.note_missing(self._session, team.id)
            why = (
                "No entry is clearly theirs."
                if team.id in self._doubted
                else "Nothing was handed in."
            )
            verdict = Verdict("broken", why).adding(taken_back)
            yield from (self._row(each, "missing", verdict) for each in members)
            return
        chosen, *rivals = best = self._best(handed)
        if rivals:
            hand_ins.note_missing(self._session, team.id)
            yield from self._undecided(members, handed, best, taken_back)
            return
        status, verdict, late, went_back = hand_in(
            self._session, self._eligibility, self._ownership, team, chosen
        )
        if went_back and not taken_back:
            self.went_back.append(team.name)
        if status in ("failed", "unchanged"):
            verdict = verdict.adding(taken_back)
        elif status == "new":
            verdict = verdict.adding(self._former_rulings(members))
        if chosen.entry.group and members[0].is_alone:
            verdict = verdict.adding(
                f"It is filed under '{one_line(chosen.entry.group)}'. If that is a group, a column "
                "Team in the roster lets its members share one bot."
            )
        same = {self._owner(each): each for each in handed if each.hash == chosen.hash}
        yield from (self._row(p, status, verdict, same.get(p, chosen), late) for p in members)
        for each in (each for each in handed if each.hash != chosen.hash):
            yield self._row(self._owner(each), "passed over", self._passed_over(each, chosen), each)

    def _former_rulings(self, members: Sequence[Known]) -> str:
        """A ruling is about a bot, so a change of team escapes it."""
        former = {key for each in members for key in each.former_teams}
        own = (teams.bots_of(self._session, teams.get(self._session, key)) for key in former)
        names = listed(
            sorted(bot.name for bot in chain(*own) if not self._eligibility.by_name(bot.id).counts)
        )
        return names and f"The disqualification of their former {names} does not cover this bot."

    def _owner(self, checked: Checked) -> Known:
        person = self._matches[checked.entry.label].person
        assert person
        return person

    def _best(self, handed: Sequence[Checked]) -> list[Checked]:
        """The one of a team's entries that counts, or the different ones that could."""
        best = [each for each in handed if each.is_bot]
        best = best or [max(handed, key=lambda each: each.has_files)]
        if said := [each for each in best if each.entry.label in self._said]:
            return [max(said, key=lambda each: self._said[each.entry.label])]
        times = [each.entry.time for each in best if each.entry.time]
        if len(times) == len(best):
            since = max(times) - _CLEARLY_LATER
            best = [each for each in best if each.entry.time and each.entry.time > since]
        return [*{each.hash: each for each in best}.values()]

    def _undecided(
        self,
        members: Sequence[Known],
        handed: Sequence[Checked],
        rivals: Sequence[Checked],
        taken_back: str,
    ) -> Iterator[Imported]:
        labels = listed((each.entry.label for each in rivals), most=3)
        why = f"{labels} differ, and the download does not tell which is the team's latest."
        verdict = Verdict("broken", why).adding(taken_back)
        for each in handed:
            choice = f"If they are no team, add --heading team=. {self._to_choose(each)}"
            advised = verdict._replace(advice=choice if each.is_bot else "")
            yield self._row(self._owner(each), "undecided", advised, each)
        owners = {*map(self._owner, handed)}
        yield from (self._row(each, "undecided", verdict) for each in members if each not in owners)

    def _passed_over(self, other: Checked, chosen: Checked) -> Verdict:
        if not other.is_bot:
            return Verdict("broken", other.verdict.detail).adding(f"{chosen.entry.label} counts.")
        which = "chosen" if chosen.entry.label in self._said else "newer"
        why = f"The team's {which} entry, {chosen.entry.label}, counts."
        return Verdict("broken", why, self._to_choose(other))

    def _to_choose(self, checked: Checked) -> str:
        return f"To choose this one, add\n{owner_flag(checked.entry.label, self._owner(checked))}"

    def _row(
        self,
        person: Known,
        status: Status,
        verdict: Verdict,
        checked: Checked | None = None,
        late: bool = False,
    ) -> Imported:
        version = hand_ins.playing(self._session, person.team_id)
        playing = version.player if version else None
        may_play = version and self._eligibility.by_name(version.bot_id).plays
        if playing and may_play and status in ("failed", "missing", "undecided"):
            verdict = verdict.adding(f"Version {playing.version} still plays.")
        row = Imported(
            name=person.name or person.key or (checked.entry.label if checked else person.team),
            status=status,
            verdict=verdict,
            late=late,
            id=person.key or None,
            team=person.team,
            bot=playing.name if playing else None,
            version=playing.version if playing else None,
        )
        if not checked:
            return row
        match = self._matches[checked.entry.label]
        return row._replace(
            file=checked.file,
            entry=checked.entry.label,
            matched_by=match.in_words
            if match.person == person or match.by == "team"
            else "teammate",
            is_untimed=not checked.entry.time and checked.entry.marked_late is None,
        )
