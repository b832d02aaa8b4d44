"""Whose each entry is. Only its place in the download counts, and what the organiser has said."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from sqlmodel import Session

from arena.classroom.clues import LASTING
from arena.classroom.directory import Directory, Given, either
from arena.classroom.enrolling import add_unlisted
from arena.classroom.lookalikes import Lookalikes
from arena.classroom.matching import Match
from arena.classroom.owners import match_entries, owner_flag
from arena.classroom.platforms.declaration import Entry
from arena.store import people
from arena.verdict import Verdict


class Ownership:
    """With no roster, an entry that fits nobody is that of a new person."""

    def __init__(self, session: Session, entries: Sequence[Entry], hashes: Mapping[str, str]):
        self._session, self._entries = session, entries
        self.hashes = hashes
        """Of the entries' files, by label."""
        self.directory = Directory.of(session)
        self.matches = self._matches()
        """By label."""
        strangers = [each for each in entries if self.matches[each.label].is_stranger]
        if strangers and not self.directory.has_roster:
            new = {each.label: add_unlisted(session, each.label, each.clues) for each in strangers}
            self.directory = Directory.of(session)
            self.matches |= {label: Match(self.directory.people[key]) for label, key in new.items()}

    def given(self, label: str) -> Given | None:
        """What --owner said of these very files, or else what it last said of this label."""
        said = self.directory.given.get(label, [])
        return max(said, key=lambda e: (e.hash == self.hashes[label], e.id), default=None)

    def _matches(self) -> dict[str, Match]:
        # One that is somebody's by --owner is still a rival of a namesake's.
        wanted = [e for e in self._entries if not (given := self.given(e.label)) or given.people]
        found = match_entries(self.directory, wanted)
        return {e.label: self._settled(e, found.get(e.label, Match())) for e in self._entries}

    def _settled(self, entry: Entry, found: Match) -> Match:
        if not (given := self.given(entry.label)):
            alike = self.directory.given_like(entry.clues) if found.is_stranger else ()
            return Match(doubtful=sorted({e for g in alike for e in g.people})) if alike else found
        if given.hash != self.hashes[entry.label]:
            unaided = self._unaided[entry.label]
            teams = {each.team_id for each in (given.person, *given.people) if each}
            agrees = unaided.person and unaided.person.team_id in teams
            if given.is_stale and agrees:
                return unaided
            if given.is_stale or (unaided.by in LASTING and not agrees):
                return Match(doubtful=sorted({*given.people, *unaided.candidates}))
        if given.people and not given.person:  # Its team has parted.
            return Match(doubtful=sorted(given.people))
        return Match(given.person, "owner")

    def why_unknown(self, entry: Entry) -> Verdict:
        match, label = self.matches[entry.label], entry.label
        if match.by == "owner":
            return Verdict("broken", "It is left out, as --owner said that it is nobody's.")
        if match.doubtful:
            detail = f"It is not clear whose it is. It may be {either(match.doubtful)}."
            if any(each.is_stale for each in self._all_given(entry)):
                detail += " Teams have changed since --owner was given for that name."
            elif self.given(label):
                detail += " --owner was given for other files."
            flag = owner_flag(label, match.doubtful[0] if len(match.doubtful) == 1 else None)
            return Verdict("broken", detail, f"Say whose it is:\n{flag}")
        if namesakes := sorted(self.directory.named(entry.clues)):
            detail = f"It has the name of {either(namesakes)}, but seems to be another account."
            return Verdict(
                "broken", detail, f"If it is theirs, add\n{owner_flag(label, namesakes[0])}"
            )
        if near := self._lookalikes.nearest(entry.clues.name or entry.clues.team or label):
            detail = f"It fits nobody on the roster. The nearest is {near}."
            return Verdict("broken", detail, f"If it is theirs, add\n{owner_flag(label, near)}")
        advice = f"Add them to the roster, or say whose it is:\n{owner_flag(label, None)}"
        return Verdict("broken", "It fits nobody on the roster.", advice)

    def rests_on(self, entry: Entry) -> list[str]:
        """The labels of earlier entries, if this one has its owner only by --owner for those."""
        match, said = self.matches[entry.label], self.directory.given_like(entry.clues)
        if not (said and match.person) or match.by == "owner":
            return []
        team_id, unaided = match.person.team_id, self._unaided[entry.label].person
        if unaided and unaided.team_id == team_id:
            return []
        return sorted({e.label for e in said if e.person and e.person.team_id == team_id})

    def vouches(self, label: str, persons: Sequence[int]) -> bool:
        """Whether other files under this label may be theirs, though today's are not."""
        said = {known.id for each in self.directory.given.get(label, ()) for known in each.people}
        if (unaided := self._unaided[label]).person and unaided.by in LASTING:
            said.add(unaided.person.id)
        return not said.isdisjoint(persons)

    def slips(self) -> Iterator[str]:
        """A warning for each --owner that disagrees with another entry, here or elsewhere."""
        given = {m.person: label for label, m in self.matches.items() if m.by == "owner"}
        for entry in self._entries:
            match = self.matches[entry.label]
            if match.by == "owner":
                yield from self._disagreements(entry)
            elif match.by != "team":
                own = self.directory.named(entry.clues) if match.is_stranger else [match.person]
                for known in (each for each in own if each and each in given):
                    yield (
                        f"--owner gives {given[known]} to {known}, though {entry.label} seems to "
                        "be theirs. If that ID was wrong, give --owner again with the right one."
                    )

    def _disagreements(self, entry: Entry) -> Iterator[str]:
        here = self.given(entry.label)
        others = [
            each
            for each in self._all_given(entry)
            if each != here and each.person and not each.is_stale
            if each.label == entry.label or each.label not in self.matches
        ]
        if not here or any(here.people & each.people for each in others):
            return
        for other in others:
            start = f"--owner gave {other.label} of another download to {other.person}"
            if other.id < here.id:
                flag = owner_flag(other.label, here.person, "")
                yield f"{start}. If that was a mistake, import that one again with {flag}"
            else:
                flag = owner_flag(entry.label, other.person)
                yield f"{start}. If {entry.label} is theirs too, add {flag}"

    def _all_given(self, entry: Entry) -> list[Given]:
        own = self.directory.given.get(entry.label, ())
        return sorted({*own, *self.directory.given_like(entry.clues)}, key=lambda each: each.id)

    @cached_property
    def _unaided(self) -> dict[str, Match]:
        """As if --owner had never been given."""
        return match_entries(Directory(people.everyone(self._session)), self._entries)

    @cached_property
    def _lookalikes(self) -> Lookalikes:
        return Lookalikes(self.directory)
