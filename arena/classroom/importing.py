"""`arena import`: match each entry to a person, check it, and store it as their team's bot."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from sqlmodel import Session

from arena.authoring.admission import Verdict
from arena.classroom.downloads import Entry
from arena.classroom.matching import Directory
from arena.errors import InputError
from arena.reports.models import Report
from arena.store import bots, hand_ins, people
from arena.store.people import Listed
from arena.store.schema import HandIn, Person, Team
from arena.submissions.files import Files
from arena.submissions.submission import Submission, from_files
from arena.text import listed, one_line

Status = Literal["new", "changed", "unchanged", "failed", "unknown", "passed over", "missing"]


class Imported(Report):
    id: str | None
    name: str
    team: str | None
    file: str | None
    bot: str | None
    version: int | None
    """The version that now plays for them."""
    verdict: Status
    detail: str
    cure: str
    output: str
    """What the compiler or the bot printed."""
    late: bool


@dataclass
class Checked:
    entry: Entry
    verdict: Verdict
    submission: Submission | None = None
    files: Files = field(default_factory=dict)
    """As they came, if they do not make a bot."""


def check_entry(entry: Entry, judge: Callable[[Submission], Verdict]) -> Checked:
    """Whatever is wrong with it is its verdict, so that it cannot stop the others."""
    files: Files = {}
    try:
        if not (files := entry.read()):
            return Checked(
                entry, Verdict(False, "No file was handed in.", "Ask for the bot's files.")
            )
        submission = from_files(files, "entry")
    except (InputError, OSError) as error:
        return Checked(entry, Verdict.of_error(error), files=files)
    label = (
        entry.label if not entry.number else ", ".join(list(files)[:3] + ["…"] * (len(files) > 3))
    )
    return Checked(entry._replace(label=label), judge(submission), submission)


def store(
    session: Session,
    roster: Sequence[Listed],
    checked: Sequence[Checked],
    deadline: datetime | None,
) -> list[Imported]:
    """A row for each person, by name, then one for each entry that is nobody's."""
    people.enrol(session, roster)
    by_team, strays = _owners(session, checked)
    doubtful = {person.team_id for _, candidates in strays for person in candidates}
    late_keys = {each.key for each in roster if each.was_late}
    members = people.by_team(session)
    rows = []
    # In the order of their content, so that no id or time gives away whose a bot is.
    for team_id in sorted(members, key=lambda key: _content(by_team.get(key, []))):
        team, persons = members[team_id]
        if not (handed := by_team.get(team_id)):
            verdict = Verdict(
                False,
                "No entry is clearly theirs." if team_id in doubtful else "Nothing was handed in.",
            )
            rows += [_row(session, each, team, None, "missing", verdict) for each in persons]
            continue
        _, chosen = max(
            handed, key=lambda each: each[1].entry.time.timestamp() if each[1].entry.time else 0
        )
        late = _is_late(chosen.entry, team, deadline, any(p.key in late_keys for p in persons))
        status = _hand_in(session, team, chosen, late)
        other = {
            p.id: each for p, each in handed if _content([(p, each)]) != _content([(p, chosen)])
        }
        for person in persons:
            rows.append(_row(session, person, team, chosen.entry, status, chosen.verdict, late))
            if person.id in other:
                why = Verdict(False, f"The team's newer entry, {chosen.entry.label}, counts.")
                rows.append(_row(session, person, team, other[person.id].entry, "passed over", why))
    return sorted(rows, key=lambda row: row.name.casefold()) + [_stray(*each) for each in strays]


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
    return Imported(
        id=None,
        name=one_line(entry.name),
        team=None,
        file=one_line(entry.label),
        bot=None,
        version=None,
        verdict="unknown",
        detail=f"It is not clear whose it is: the name fits {ids}, or another entry."
        if ids
        else "It fits nobody on the roster.",
        cure=f"Put '{one_line(entry.number or entry.name)}' on the right line of the roster, "
        "in a column Login.",
        output="",
        late=entry.marked_late,
    )


def _is_late(entry: Entry, team: Team, deadline: datetime | None, on_roster: bool) -> bool:
    """A team's own deadline overrules what the platform says."""
    if team.deadline:
        return bool(entry.time and entry.time > datetime.fromisoformat(team.deadline))
    return entry.marked_late or on_roster or bool(deadline and entry.time and entry.time > deadline)


def _hand_in(session: Session, team: Team, checked: Checked, late: bool) -> Status:
    submission, verdict = checked.submission, checked.verdict
    record = hand_ins.of_team(session, team.id) or HandIn(team_id=team.id)
    status: Status = "failed"
    if submission and verdict.ok:
        name = hand_ins.bot_name(session, record) or bots.name_for(session, team)
        claim = bots.Claim(team.name, insisted=True)
        stored, new, replaced = bots.hand_in(session, replace(submission, name=name), claim)
        status = "changed" if replaced else "new" if new else "unchanged"
        record.version_id = stored.player.id
    record.file, record.late, record.ok = one_line(checked.entry.label), late, verdict.ok
    record.detail, record.cure, record.output = verdict.detail, verdict.cure, verdict.output
    hand_ins.save(session, record, submission.files if submission else checked.files)
    return status


def _row(
    session: Session,
    person: Person,
    team: Team,
    entry: Entry | None,
    status: Status,
    verdict: Verdict,
    late: bool = False,
) -> Imported:
    name = hand_ins.bot_name(session, hand_ins.of_team(session, team.id))
    playing = bots.find(session, name).player if name else None
    stays = (
        f" Version {playing.version} still plays."
        if playing and status in ("failed", "missing")
        else ""
    )
    return Imported(
        id=person.key or None,
        name=person.name or next(iter(person.logins), ""),
        team=team.name,
        file=one_line(entry.label) if entry else None,
        bot=name,
        version=playing.version if playing else None,
        verdict=status,
        detail=verdict.detail + stays,
        cure=verdict.cure,
        output=verdict.output,
        late=late,
    )
