"""The people, by all that a download or a sheet may call them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self, cast

from sqlmodel import Session

from arena.classroom import clues as words
from arena.classroom.clues import LASTING, WEAK, WRITTEN, Clues, Handle, Kind, handles
from arena.store import people
from arena.store.schema import Owner, Person, Team
from arena.text import listed

Orders = set[bool]
"""For each way in which a name fits: whether its words were turned around."""


class Known(NamedTuple):
    """A person, apart from the database. They sort in the order in which they were stored."""

    id: int
    key: str
    name: str
    team_id: int
    team: str
    is_alone: bool
    """Whether their team is their own, rather than one that a roster names."""
    handles: frozenset[Handle]
    former_teams: frozenset[int]

    @property
    def reference(self) -> str:
        """What `--owner` takes for them."""
        return self.key or self.team

    def handle(self, kind: Kind) -> str:
        return words.of_kind(self.handles, kind)

    def __str__(self) -> str:
        if self.name and self.name != self.reference:
            return f"{self.name} ({self.reference})"
        return self.reference


class Given(NamedTuple):
    """What one --owner said."""

    id: int
    """Higher for a later one."""
    label: str
    hash: str
    person: Known | None
    """For a team, its first member."""
    people: frozenset[Known]
    """Those who shared the entry at the time. Empty for nobody."""
    is_stale: bool
    """Whether it may be a group's, and that has changed. Then it tells nothing of other files."""


class Directory:
    def __init__(self, persons: Iterable[tuple[Person, Team]], owners: Iterable[Owner] = ()):
        self.people: dict[int, Known] = {}
        self.members: dict[int, list[Known]] = {}
        self.team_names: dict[int, set[str]] = {}
        """Of the teams that a roster names."""
        self._holders: defaultdict[Handle, set[Known]] = defaultdict(set)
        self._names: defaultdict[str, set[tuple[Known, bool]]] = defaultdict(set)
        self._bare_names: defaultdict[str, set[tuple[Known, bool]]] = defaultdict(set)
        self._unlisted: defaultdict[str, set[Known]] = defaultdict(set)
        self._aliases: defaultdict[str, set[tuple[Known, frozenset[Handle]]]] = defaultdict(set)
        self._teams: defaultdict[str, set[Known]] = defaultdict(set)
        self.given: dict[str, list[Given]] = {}
        """By the entry's label."""
        self._given_to: defaultdict[str | Handle, set[Given]] = defaultdict(set)
        for person, team in persons:
            self._add(person, team)
        self._kinds = {kind for each in self.people.values() for kind, _ in each.handles}
        self.has_roster = any(each.key for each in self.people.values())
        for owner in owners:
            self._add_owner(owner)

    @classmethod
    def of(cls, session: Session) -> Self:
        return cls(people.everyone(session), people.owners(session))

    def holders(self, handle: Handle) -> set[Known]:
        return self._holders.get(handle, set())

    def fits(self, clues: Clues) -> bool:
        """Whether any of them is somebody's, for a name that can be read in several ways."""
        return any((*map(self.holders, clues.handles), self.named(clues), self.in_team(clues.team)))

    def login(self, text: str, *kinds: Kind) -> frozenset[Handle]:
        """A platform's, as the first of these kinds that the roster has; failing all, as an ID."""
        if kind := next((kind for kind in kinds if kind in self._kinds), None):
            return handles([(kind, text)])
        own = handles([("id", text), ("address", text)])
        return frozenset(filter(self.holders, own)) or handles([(kinds[0], text)])

    def named(self, clues: Clues) -> dict[Known, Orders]:
        """Those whose whole name it is."""
        name = words.first_name_first(clues.name)
        fitting = [*self._names.get(name, ())]
        if clues.source == "hand":
            fitting += self._bare_names.get(name, ())
        elif clues.source == "sheet":  # A download may have been all that was known of them.
            fitting += [
                (known, turned)
                for order in words.orders(clues.name)
                for text in words.spellings(order) | words.spellings(words.without_accents(order))
                for known in self._unlisted.get(text, ())
                for turned in (False, True)
            ]
        found: dict[Known, Orders] = {}
        for known, turned in fitting:
            found.setdefault(known, set()).add(turned)
        return found

    def aliased(self, clues: Clues) -> set[Known]:
        """Those to whom the organiser gave an entry of this name, unless of another account."""
        fitting = self._aliases.get(words.spelling(clues.name), ())
        return {known for known, own in fitting if not words.differ(own, clues.handles, LASTING)}

    def given_like(self, clues: Clues) -> set[Given]:
        """What --owner said of entries with this name or such a handle, which fitted nobody."""
        keys: list[str | Handle] = [*map(words.spelling, (clues.name, clues.team)), *clues.handles]
        return {each for key in keys for each in self._given_to.get(key, ())}

    def meant_by(self, owner: Owner) -> tuple[Known | None, list[Known]]:
        """Its person, if it names one, and today's members of their team or of the one it names."""
        person = self.people.get(owner.person_id or 0)
        return person, self.members.get(person.team_id if person else owner.team_id or 0, [])

    def in_team(self, name: str) -> set[Known]:
        return self._teams.get(words.spelling(name), set())

    def _add(self, person: Person, team: Team) -> None:
        own = handles(_stored_handles(person))
        is_alone = team.person_id is not None
        former = frozenset(key for key, _ in person.former_teams)
        known = Known(person.id, person.key, person.name, team.id, team.name, is_alone, own, former)
        self.people[person.id] = known
        self.members.setdefault(team.id, []).append(known)
        self._index(known, person.name, own)
        if not person.key:  # It is not known what kind of handle their download had.
            self._index(known, "", handles((k, text) for k in WRITTEN for text in person.logins))
            self._unlisted[words.first_name_first(person.name)].add(known)
        if not is_alone or team.title not in (None, person.name):
            names = {each for each in (team.name, team.title, team.listed_as) if each}
            self.team_names[team.id] = names
            for name in map(words.spelling, names):
                # Moodle before 4.1 files a group's entry under `Group-Member`, once for each.
                member = f"{name} {words.first_name_first(person.name)}"
                for text in (*words.spellings(name), member):
                    self._teams[text].add(known)

    def _add_owner(self, owner: Owner) -> None:
        person, members = self.meant_by(owner)
        then = [self.people[key] for key in owner.members]
        is_stale = bool(then) and then != members
        shared_by = frozenset(then or filter(None, [person]))
        first = person or next(iter(members), None)
        given = Given(owner.id, owner.entry, owner.hash, first, shared_by, is_stale)
        self.given.setdefault(owner.entry, []).append(given)
        name = words.spelling(owner.name)
        own = handles((cast(Kind, kind), text) for kind, text in owner.handles)
        keys: list[str | Handle] = [name, *(each for each in own if each[0] not in WEAK)]
        for key in filter(None, keys if shared_by else ()):
            self._given_to[key].add(given)
        if is_stale:
            return
        if person:
            self._index(person, "", own)
            if name:
                self._aliases[name].add((person, own))
        else:
            for text in words.spellings(name):
                self._teams[text].update(members)

    def _index(self, known: Known, name: str, own: Iterable[Handle]) -> None:
        for handle in own:
            self._holders[handle].add(known)
        for turn, order in enumerate(words.orders(name)):
            for text in words.spellings(order):
                self._names[text].add((known, bool(turn)))
            for text in words.spellings(words.without_accents(order)):
                self._bare_names[text].add((known, bool(turn)))


def _stored_handles(person: Person) -> Iterator[Handle]:
    yield from ((cast(Kind, kind), text) for kind, text in person.handles.items())
    if person.key:
        yield "address", person.address
        yield from (("login", each) for each in person.logins)


def either(persons: Iterable[Known]) -> str:
    return listed(persons, most=3, joint="or")
