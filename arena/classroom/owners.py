"""`--owner ENTRY=ID`: read it, and remember it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from sqlmodel import Session

from arena.classroom.clues import Clues, by_hand
from arena.classroom.directory import Directory, Known, either
from arena.classroom.matching import Match, match_all
from arena.classroom.platforms.declaration import Entry
from arena.errors import InputError, suggest
from arena.store import people
from arena.store.schema import Owner
from arena.submissions.names import caseless
from arena.text import for_shell, listed, one_line

Said = Mapping[str, tuple[int | None, int | None]]
"""By an entry's label, the id of its person or that of its team. With neither it is nobody's."""


def parse(texts: Sequence[str], entries: Sequence[Entry], directory: Directory) -> Said:
    """Each is `ENTRY=ID`."""
    if not texts:
        return {}
    labels = defaultdict(set)
    for entry in entries:
        for text in (entry.clues.name, entry.clues.team, *(item.name for item in entry.items)):
            labels[caseless(text)].add(entry.label)
    labels |= {caseless(entry.label): {entry.label} for entry in entries}
    exact, said = {entry.label for entry in entries}, {}
    for text in texts:
        name, equals, key = (part.strip() for part in one_line(text).rpartition("="))
        if not (equals and name):
            raise InputError(
                f"--owner {one_line(text)} is not ENTRY=ID. Write, say, ann_501=880011."
            )
        label, *others = [name] if name in exact else sorted(labels[caseless(name)]) or [""]
        if others:
            raise InputError(f"--owner: '{name}' fits {listed([label, *others])}. Name one.")
        if not label:
            raise InputError(
                f"--owner: the download has no entry '{name}'.{suggest(name, exact)} Name it as "
                "the column 'in the download' does."
            )
        said[label] = _owner_called(key, directory) if key else (None, None)
    return said


def _owner_called(key: str, directory: Directory) -> tuple[int | None, int | None]:
    everyone, wanted = directory.people.values(), caseless(key)
    found = [each for each in everyone if caseless(each.key) == wanted]
    found = found or [each for each in everyone if each.is_alone and caseless(each.team) == wanted]
    (match,) = [Match(found[0])] if len(found) == 1 else match_all(directory, [by_hand(key)])
    if match.person:
        return (None, match.person.team_id) if match.by == "team" else (match.person.id, None)
    if match.doubtful:
        raise InputError(f"--owner: '{key}' fits {either(match.doubtful)}. Give one's ID.")
    advice = suggest(key, (each.reference for each in everyone))
    raise InputError(f"--owner: nobody has the ID '{key}'.{advice} Add them to the roster first.")


def remember(
    session: Session, texts: Sequence[str], entries: Sequence[Entry], hashes: Mapping[str, str]
) -> None:
    """`hashes` are of the entries' files, by label."""
    if not texts:
        return
    said = parse(texts, entries, Directory.of(session))
    for label in said:
        people.forget_owner(session, label, hashes[label])
    directory, clues = Directory.of(session), {entry.label: entry.clues for entry in entries}
    matches = match_entries(directory, entries)
    for label, (person_id, team_id) in said.items():
        owner = Owner(entry=label, person_id=person_id, team_id=team_id, hash=hashes[label])
        _complete(owner, clues[label], matches[label], directory)
        session.add(owner)
    session.flush()


def _complete(owner: Owner, clues: Clues, match: Match, directory: Directory) -> None:
    """`match` is what the entry would be without it."""
    person, members = directory.meant_by(owner)
    is_theirs = match.person in members
    if match.person and is_theirs and match.by == "team":
        # A group's entry must not follow that member into their next team.
        owner.person_id, owner.team_id = None, match.person.team_id
    elif match.person and is_theirs and not person:  # It only chooses among teammates.
        owner.person_id, owner.team_id = match.person.id, None
    elif not match.person or directory.given_like(clues):
        owner.name = one_line(clues.name or (clues.team if owner.team_id else ""))
        owner.handles = [[kind, text] for kind, text in sorted(clues.handles)]
    if owner.team_id or members[1:]:
        owner.members = [each.id for each in members]


def match_entries(directory: Directory, entries: Sequence[Entry]) -> dict[str, Match]:
    """By label."""
    clues = {entry.label: entry.clues for entry in entries}
    return dict(zip(clues, match_all(directory, [*clues.values()]), strict=True))


def owner_flag(label: str, owner: Known | None, otherwise: str = "ID") -> str:
    return for_shell("--owner", f"{label}={owner.reference if owner else otherwise}")
