"""`arena import`: match each entry to a person, check it, and store it as their team's bot."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any, Literal, NamedTuple

from sqlmodel import Session

from arena.admission.admit import admit, with_eligibility
from arena.admission.entrants import from_submission, unclaimed
from arena.classroom.downloads import Entry
from arena.classroom.matching import Directory
from arena.errors import InputError
from arena.run_settings import RunSettings
from arena.store import bots, hand_ins, people
from arena.store.eligibility import Eligibility
from arena.store.people import Listed
from arena.store.schema import HandIn, Person, Team
from arena.submissions.files import Files
from arena.submissions.submission import Submission, from_files
from arena.text import listed, one_line
from arena.verdict import Verdict
from arena.workers.venue import Machine

Status = Literal["new", "changed", "unchanged", "failed", "unknown", "passed over", "missing"]


class Imported(NamedTuple):
    name: str
    status: Status
    verdict: Verdict
    file: str | None
    late: bool
    id: str | None = None
    team: str | None = None
    bot: str | None = None
    version: int | None = None
    """The version that now plays for them."""

    def to_json(self) -> dict[str, Any]:
        who = {key: getattr(self, key) for key in ("id", "name", "team", "file", "bot", "version")}
        return who | {"verdict": self.status, **self.verdict.to_json(), "late": self.late}


@dataclass
class Checked:
    entry: Entry
    verdict: Verdict
    submission: Submission | None = None
    files: Files = field(default_factory=dict)
    """As they came, if they do not make a bot."""


def check_entries(
    machine: Machine, settings: RunSettings, entries: Sequence[Entry]
) -> list[Checked]:
    with machine.open(settings) as venue:
        checked = list(map(_read, entries))
        readable = [(each, each.submission) for each in checked if each.submission]
        entrants = [unclaimed(each.entry.label, bot) for each, bot in readable]
        for (each, _), verdict in zip(readable, venue.examine(entrants, settings), strict=True):
            each.verdict = verdict
    return checked


def _read(entry: Entry) -> Checked:
    """Whatever is wrong with it is its verdict, so that it cannot stop the others."""
    files: Files = {}
    try:
        if not (files := entry.read()):
            verdict = Verdict("broken", "No file was handed in.", "Ask for the bot's files.")
            return Checked(entry, verdict)
        submission = from_files(files, "entry")
    except (InputError, OSError) as error:
        return Checked(entry, Verdict.of_error(error), files=files)
    if entry.number:
        entry = entry._replace(
            label=", ".join([*list(files)[:3], "…"] if len(files) > 3 else files)
        )
    return Checked(entry, Verdict("accepted"), submission)


def store(
    session: Session,
    roster: Sequence[Listed],
    checked: Sequence[Checked],
    deadline: datetime | None,
) -> list[Imported]:
    """A row for each person, by name, then one for each entry that is nobody's."""
    people.enrol(session, roster)
    by_team, strays = _owners(session, checked)
    unclear = {person.team_id for _, candidates in strays for person in candidates}
    late_keys = {each.key for each in roster if each.was_late}
    members, eligibility = people.by_team(session), Eligibility(session, deadline)
    rows, row = [], partial(_row, session, eligibility)
    # In the order of their content, so that no id or time gives away whose a bot is.
    for team_id in sorted(members, key=lambda key: _content(by_team.get(key, []))):
        team, persons = members[team_id]
        if not (handed := by_team.get(team_id)):
            verdict = Verdict(
                "broken",
                "No entry is clearly theirs." if team_id in unclear else "Nothing was handed in.",
            )
            rows += [row(each, team, None, "missing", verdict) for each in persons]
            continue
        _, chosen = max(
            handed, key=lambda each: each[1].entry.time.timestamp() if each[1].entry.time else 0
        )
        late = _is_late(chosen.entry, team, eligibility, any(p.key in late_keys for p in persons))
        if removal := eligibility.against_team(team.name):
            chosen.verdict = Verdict("broken", removal)
        status = _hand_in(session, team, chosen, late)
        other = {
            p.id: each for p, each in handed if _content([(p, each)]) != _content([(p, chosen)])
        }
        for person in persons:
            rows.append(row(person, team, chosen.entry, status, chosen.verdict, late))
            if person.id in other:
                why = Verdict("broken", f"The team's newer entry, {chosen.entry.label}, counts.")
                rows.append(row(person, team, other[person.id].entry, "passed over", why))
    return sorted(rows, key=lambda each: each.name.casefold()) + [_stray(*each) for each in strays]


def _content(handed: Sequence[tuple[Person, Checked]]) -> list[str]:
    return [each.submission.hash if each.submission else each.entry.label for _, each in handed]


def _owners(
    session: Session, checked: Sequence[Checked]
) -> tuple[dict[int, list[tuple[Person, Checked]]], list[tuple[Entry, list[Person]]]]:
    """Each team's entries; and the others, with whose they may be. With no roster, all are new."""
    known = people.everyone(session)
    directory, has_roster = Directory(known), any(person.key for person, _ in known)
    found = [(each, directory.candidates(each.entry)) for each in checked]
    claims = defaultdict(set)
    for each, candidates in found:
        for person in candidates:
            claims[person.id].add(each.entry.number)
    by_team, strays = defaultdict(list), []
    for each, candidates in found:
        entry = each.entry
        if not (candidates or has_roster):
            candidates = [people.add_unlisted(session, entry.name, entry.number)]
        # Two numbers under one name are two people, and only the number can say which is known.
        is_shared = len(candidates) == 1 and len(claims[candidates[0].id]) > 1
        if len(candidates) == 1 and (
            not is_shared or entry.number in (candidates[0].key, *candidates[0].logins)
        ):
            by_team[candidates[0].team_id].append((candidates[0], each))
        else:
            strays.append((entry, candidates))
    return by_team, strays


def _stray(entry: Entry, candidates: Sequence[Person]) -> Imported:
    ids = listed(each.key or each.name for each in candidates)
    why = f"It is not clear whose it is: the name fits {ids}, or another entry."
    verdict = Verdict(
        "broken",
        why if ids else "It fits nobody on the roster.",
        f"Put '{one_line(entry.number or entry.name)}' on the right line of the roster, in a "
        "column Login.",
    )
    return Imported(
        one_line(entry.name), "unknown", verdict, one_line(entry.label), entry.marked_late
    )


def _is_late(entry: Entry, team: Team, eligibility: Eligibility, on_roster: bool) -> bool:
    """A team's own deadline overrules what the platform says."""
    if (entry.marked_late or on_roster) and not eligibility.own_deadline(team):
        return True
    return bool(entry.time and eligibility.missed_deadline(team, entry.time))


def _hand_in(session: Session, team: Team, checked: Checked, late: bool) -> Status:
    submission = checked.submission
    status: Status = "failed"
    record = hand_ins.of_team(session, team.id) or HandIn(team_id=team.id)
    if submission and checked.verdict.ok:
        version = hand_ins.accepted(session, team.id)
        # The same files again must not undo what was submitted or chosen since.
        if version and version.player.hash == submission.hash:
            taken = bots.HandedIn(version, new=False, replaced=None)
        else:
            name = version.player.name if version else bots.name_for(session, team)
            claim = bots.Claim(team.name, insisted=True)
            entrant = from_submission(session, name, replace(submission, name=name), claim)
            taken = admit(session, entrant)
        status = "changed" if taken.replaced else "new" if taken.new else "unchanged"
        record.version_id = taken.version.player.id
        checked.verdict = with_eligibility(session, checked.verdict, taken)
    record.file, record.late = one_line(checked.entry.label), late
    record.verdict = list(checked.verdict)
    hand_ins.save(session, record, submission.files if submission else checked.files)
    return status


def _row(
    session: Session,
    eligibility: Eligibility,
    person: Person,
    team: Team,
    entry: Entry | None,
    status: Status,
    verdict: Verdict,
    late: bool = False,
) -> Imported:
    accepted = hand_ins.accepted(session, team.id)
    playing = bots.find(session, accepted.player.name).player if accepted else None
    may_play = accepted and eligibility.by_name(accepted.bot_id).plays
    if playing and may_play and status in ("failed", "missing"):
        verdict = verdict._replace(
            detail=f"{verdict.detail} Version {playing.version} still plays."
        )
    return Imported(
        name=person.name or next(iter(person.logins), ""),
        status=status,
        verdict=verdict,
        file=one_line(entry.label) if entry else None,
        late=late,
        id=person.key or None,
        team=team.name,
        bot=playing.name if playing else None,
        version=playing.version if playing else None,
    )
