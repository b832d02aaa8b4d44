"""Whose each entry is. Only its place in the download counts, and what the organiser has said."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from sqlmodel import Session

from arena.classroom.clues import by_hand
from arena.classroom.directory import Directory, Known, either
from arena.classroom.enrolling import add_unlisted
from arena.classroom.lookalikes import Lookalikes
from arena.classroom.matching import Match, match_all
from arena.classroom.platforms.declaration import Entry
from arena.errors import InputError, suggest
from arena.store import people
from arena.store.schema import Owner
from arena.submissions.names import caseless
from arena.text import listed, one_line
from arena.verdict import Verdict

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
    people.forget_owners(session, said.keys())
    directory, clues = Directory.of(session), {entry.label: entry.clues for entry in entries}
    matches = dict(zip(clues, match_all(directory, [*clues.values()]), strict=True))
    for label, (person_id, team_id) in said.items():
        match = matches[label]
        owner = Owner(entry=label, person_id=person_id, team_id=team_id, hash=hashes[label])
        if (
            match.person
            and match.by == "team"
            and directory.people.get(person_id or 0) in directory.members[match.person.team_id]
        ):
            # A group's entry must not follow that member into their next team.
            owner.person_id, owner.team_id = None, match.person.team_id
        elif not match.person or directory.said_of(clues[label]):
            owner.name = one_line(clues[label].name or (clues[label].team if team_id else ""))
            owner.handles = [[kind, text] for kind, text in sorted(clues[label].handles)]
        session.add(owner)
    session.flush()


class Ownership:
    """With no roster, an entry that fits nobody is that of a new person."""

    def __init__(self, session: Session, entries: Sequence[Entry]) -> None:
        self._session, self._entries = session, entries
        self.directory = Directory.of(session)
        self.matches = self._matches(entries)
        """By label."""
        strangers = [each for each in entries if self.matches[each.label].is_stranger]
        if strangers and not self.directory.has_roster:
            new = {each.label: add_unlisted(session, each.label, each.clues) for each in strangers}
            self.directory = Directory.of(session)
            self.matches |= {label: Match(self.directory.people[key]) for label, key in new.items()}

    def _matches(self, entries: Sequence[Entry]) -> dict[str, Match]:
        said = self.directory.owners
        # One that is somebody's by --owner is still a rival of a namesake's.
        wanted = [each for each in entries if each.label not in said or said[each.label]]
        found = match_all(self.directory, [entry.clues for entry in wanted])
        matches = {entry.label: match for entry, match in zip(wanted, found, strict=True)}
        return matches | {
            e.label: Match(said[e.label], "owner") for e in entries if e.label in said
        }

    def why_unknown(self, entry: Entry) -> Verdict:
        match = self.matches[entry.label]
        if match.by == "owner":
            return Verdict("broken", "It is left out, as --owner said that it is nobody's.")
        if match.doubtful:
            detail = f"It is not clear whose it is. It may be {either(match.doubtful)}."
            flag = owner_flag(entry.label, match.doubtful[0] if len(match.doubtful) == 1 else None)
            return Verdict("broken", detail, f"Say whose it is:\n{flag}")
        if namesakes := sorted(self.directory.named(entry.clues)):
            detail = f"It has the name of {either(namesakes)}, but seems to be another account."
            advice = f"If it is theirs, add\n{owner_flag(entry.label, namesakes[0])}"
            return Verdict("broken", detail, advice)
        if near := self._lookalikes.nearest(entry.clues.name or entry.clues.team or entry.label):
            detail = f"It fits nobody on the roster. The nearest is {near}."
            return Verdict(
                "broken", detail, f"If it is theirs, add\n{owner_flag(entry.label, near)}"
            )
        advice = f"Add them to the roster, or say whose it is:\n{owner_flag(entry.label, None)}"
        return Verdict("broken", "It fits nobody on the roster.", advice)

    def rests_on(self, entry: Entry) -> list[str]:
        """The labels of earlier entries, if this one has its owner only by --owner for those."""
        match, said = self.matches[entry.label], self.directory.said_of(entry.clues)
        if not (said and match.person) or match.by == "owner":
            return []
        team_id, unaided = match.person.team_id, self._unaided[entry.label].person
        if unaided and unaided.team_id == team_id:
            return []
        return [label for label, known in said.items() if known.team_id == team_id]

    def slips(self) -> Iterator[str]:
        """A warning for each --owner that disagrees with another entry, here or earlier."""
        given = {m.person: label for label, m in self.matches.items() if m.by == "owner"}
        for entry in self._entries:
            match = self.matches[entry.label]
            if match.by == "owner":
                yield from self._overruled(entry, match.person)
            elif match.by != "team":
                own = self.directory.named(entry.clues) if match.is_stranger else [match.person]
                for known in (each for each in own if each and each in given):
                    yield (
                        f"--owner gives {given[known]} to {known}, though {entry.label} seems to "
                        "be theirs. If that ID was wrong, give --owner again with the right one."
                    )

    def _overruled(self, entry: Entry, owner: Known | None) -> Iterator[str]:
        said = self.directory.said_of(entry.clues)
        earlier = {label: known for label, known in said.items() if label not in self.matches}
        if owner and any(known.team_id == owner.team_id for known in earlier.values()):
            return
        for label, known in earlier.items():
            yield (
                f"An earlier --owner gave {label} to {known}, but {entry.label} is not theirs. If "
                f"that was a mistake, import its download again with {owner_flag(label, owner, '')}"
            )

    @cached_property
    def _unaided(self) -> dict[str, Match]:
        """As if --owner had never been given."""
        directory = Directory(people.everyone(self._session))
        found = match_all(directory, [entry.clues for entry in self._entries])
        return {entry.label: match for entry, match in zip(self._entries, found, strict=True)}

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        return Lookalikes(self.directory)


def owner_flag(label: str, owner: Known | None, otherwise: str = "ID") -> str:
    return "--owner " + shlex.quote(f"{label}={owner.reference if owner else otherwise}")
