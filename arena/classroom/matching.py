"""Tell whose an entry is. Only its place in the download counts, never anything inside it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from arena.classroom.downloads import Entry
from arena.store.schema import Person, Team
from arena.submissions.names import folded, spellings


class Directory:
    """The people, by all that a download may call them."""

    def __init__(self, people: Iterable[tuple[Person, Team]]) -> None:
        self._by_name: defaultdict[str, list[Person]] = defaultdict(list)
        self._by_handle: defaultdict[str, list[Person]] = defaultdict(list)
        self._by_team: dict[str, Person] = {}
        for person, team in people:
            for spelling in spellings(person.name) - {""}:
                self._by_name[spelling].append(person)
            handles = (person.key, person.address, person.address.partition("@")[0], *person.logins)
            for handle in {_handle(each) for each in handles if each}:
                self._by_handle[handle].append(person)
            for name in filter(None, (team.name, team.title)):
                self._by_team.setdefault(folded(name), person)

    def candidates(self, entry: Entry) -> list[Person]:
        """One person if it is clear. For an entry under a team's name, its first member."""
        by_number = self._by_handle.get(_handle(entry.number), [])
        for name in _readings(entry):
            if named := self._by_name.get(folded(name)):
                numbered = [person for person in named if person in by_number]
                return numbered or named
            if not entry.number and (handled := self._by_handle.get(_handle(name))):
                return handled
            if name == entry.name and (member := self._by_team.get(folded(name))):
                return [member]
        return by_number


def _readings(entry: Entry) -> Sequence[str]:
    """Its name; then, for one like `bots-alice` or `Group 3-Alice Ng`, each ending of it."""
    cuts = [found.end() for found in re.finditer("-" if entry.number else "[-_ ]", entry.name)]
    starts = [] if entry.number else re.findall(r"^\w*?\d{3,}(?=[-_ ])", entry.name)
    return [each for each in (entry.name, *(entry.name[cut:] for cut in cuts), *starts) if each]


def _handle(text: str) -> str:
    """Moodle's grading worksheet calls its number `Participant 123`."""
    return re.sub(r"^(participant|teilnehmer/in) ?", "", text.casefold())
