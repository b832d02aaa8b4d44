"""`arena grades`: fill one column of a platform's own sheet with a tournament's results."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.classroom import headings
from arena.classroom.clues import are_alike
from arena.classroom.directory import Directory, either
from arena.classroom.enrolling import check_not_renumbered
from arena.classroom.marks import Marks, mark_for
from arena.classroom.matching import Match, match_all
from arena.classroom.platforms.declaration import SheetKind
from arena.classroom.roster import Listed, Sheet
from arena.errors import InputError
from arena.reports.grades import Result
from arena.submissions.names import caseless
from arena.text import one_line

_PLAIN = SheetKind("(?P<title>grade|mark)")
_EXEMPT = ("EX", "N/A")
"""As Canvas writes for somebody who is excused, or was not set the assignment."""
_BARE_POINTS = (
    "These are mean points, which a platform may refuse as grades. --marks POINTS:MARK,POINTS:MARK "
    "turns them into marks."
)


class Graded(NamedTuple):
    file: bytes
    title: str
    filled: int
    blank: list[str]
    """Who has no mark, and why."""
    notes: list[str]


def fill(
    sheet: Sheet,
    title: str | None,
    pairs: Marks | None,
    directory: Directory,
    results: Mapping[int, Result],
    by_points: bool,
) -> Graded:
    """`results` are by person. Without `pairs`, they are written as they are."""
    rows, column = sheet.grid.rows, _column(sheet, title)
    is_new = column >= len(rows[sheet.heading])
    title = one_line(title or "") if is_new else rows[sheet.heading][column]
    highest = sheet.kind.highest_grade(rows[sheet.heading :], column) if sheet.kind else ""
    notes = [_BARE_POINTS] if by_points and not pairs else _against_maximum(sheet, highest, pairs)
    decimals = 6 if by_points else 3
    before = {row: "".join(rows[row][column : column + 1]).strip() for row in sheet.lines}
    # A sheet that has decimal commas goes back to somebody whose platform expects them.
    with_comma = any(re.fullmatch(r"\d+,\d\d?", each) for each in (highest, *before.values()))
    matches = match_all(directory, [line.clues for line in sheet.lines.values()])
    check_not_renumbered(directory, [*sheet.lines.values()], matches)
    marks, blank, remarks = {}, [], defaultdict(list)
    for (row, line), match in zip(sheet.lines.items(), matches, strict=True):
        who = str(line)
        result = (
            results[match.person.id]
            if match.person
            else Result(None, _why_unknown(line, match, directory))
        )
        if result.score is None or before[row] in _EXEMPT:
            why = result.why_none or "is excused"
            kept = f", and keeps '{before[row]}'" if before[row] not in ("", "-") else ""
            blank.append(f"{who} {why}{kept}.")
            continue
        mark = f"{mark_for(result.score, pairs):.2f}" if pairs else f"{result.score:z.{decimals}f}"
        marks[row] = mark.replace(".", ",") if with_comma and sheet.grid.is_text else mark
        if re.search(r"\d", before[row]) and before[row] != marks[row]:
            remarks["The sheet had another mark for"].append(who)
        if match.person and match.person.key and not are_alike(line.name, match.person.name):
            remarks["Known here by quite another name"].append(f"{who} as {match.person.name}")
        for remark in result.remarks:
            remarks[remark].append(who)
    if not marks:
        advice = "" if directory.has_roster else " Import the download again with --roster."
        raise InputError(f"nobody on it has a result. For example, {blank[0]}{advice}")
    found = {match.person for match in matches}
    for person in directory.people.values():
        if person not in found and results[person.id].score is not None:
            remarks["With a result, but not found on the sheet"].append(str(person))
    notes += [f"{remark}: {'; '.join(names)}." for remark, names in remarks.items()]
    changes = dict.fromkeys(sheet.lines, "") | {sheet.heading: title} if is_new else {}
    return Graded(sheet.grid.filled(column, changes | marks), title, len(marks), blank, notes)


def _why_unknown(line: Listed, match: Match, directory: Directory) -> str:
    if match.doubtful:
        return f"may be {either(match.doubtful)}, but that is not clear"
    if namesakes := sorted(directory.named(line.clues)):
        return f"has the name of {either(namesakes)}, but another ID or account"
    return "is not among the people here"


def _column(sheet: Sheet, title: str | None) -> int:
    """In a sheet of no platform, it may be a new one."""
    row, kind = sheet.grid.rows[sheet.heading], sheet.kind or _PLAIN
    short = {at: m["title"] for at, cell in enumerate(row) if (m := kind.takes_grades(cell))}
    found = [*short]
    if title is not None:
        found = [at for at, cell in enumerate(row) if caseless(cell) == caseless(title)]
        found = found or [at for at in short if caseless(short[at]) == caseless(title)]
    if len(found) == 1:
        if any(found[0] in own for own in sheet.columns.values()):
            raise InputError(f"its column '{title}' tells who is who. Name another with --column.")
        if short and found[0] not in short and sheet.kind:
            raise InputError(f"its column '{title}' takes no grades. {_choices(row, [*short])}")
        return found[0]
    if found:
        raise InputError(f"several of its columns could take the grades. {_choices(row, found)}")
    if title and title.strip() and not (sheet.kind and short):
        return len(row)
    if title is None:
        raise InputError(
            f"it has no column for grades. Its headings are {headings.shown(row)}. Name one of "
            "these, or a new one, with --column TITLE."
        )
    raise InputError(f"it has no column '{title}'. {_choices(row, [*short])}")


def _choices(row: Sequence[str], columns: Sequence[int]) -> str:
    return f"With --column, name one of {headings.shown([row[at] for at in columns] or row)}."


def _against_maximum(sheet: Sheet, highest: str, pairs: Marks | None) -> list[str]:
    if not (sheet.kind and re.fullmatch(r"\d+([.,]\d\d?|\.\d+)?", highest)):
        return []
    most = float(highest.replace(",", "."))
    if not pairs:
        advice = f"The column goes up to {most:g}, as would --marks 0:0,1:{most:g}."
        return [] if most == 1 else [f"These are scores from 0 to 1. {advice}"]
    if (top := max(mark for _, mark in pairs)) <= most:
        return []
    if not sheet.kind.allows_more:
        raise InputError(
            f"its grades go up to {most:g}, and the platform would skip a higher one. --marks goes "
            f"up to {top:g}."
        )
    return [f"The column goes up to {most:g}, and --marks to {top:g}."]
