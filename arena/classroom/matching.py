"""Tell who is meant, or else say that it is not clear. Only whole names and handles count."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from arena.classroom.clues import KINDS, WEAK, Clues, Handle
from arena.classroom.directory import Directory, Known, Orders


class Match(NamedTuple):
    person: Known | None = None
    """For a team's name, its first member."""
    by: str | None = None
    """What matched, in words."""
    doubtful: Sequence[Known] = ()
    """Without a `person`: those whom it fits in part, or along with others."""
    orders: frozenset[bool] = frozenset()
    """How their name fits, if it does."""

    @property
    def is_stranger(self) -> bool:
        return not (self.person or self.by or self.doubtful)

    @property
    def strength(self) -> tuple[bool, bool, bool]:
        return self.by == KINDS["id"], self.by not in ("name", "team"), bool(self.orders)


def match_all(directory: Directory, batch: Sequence[Clues], by_id: bool = False) -> list[Match]:
    """For a whole download or sheet, where one line bears on another.

    With `by_id`, a known ID decides alone, since all else about a person may have been corrected.
    """
    found = {clues: _match(directory, clues, by_id) for clues in batch}
    _doubt_odd_orders(found)
    _doubt_rivals(found)
    return [found[clues] for clues in batch]


def _match(directory: Directory, clues: Clues, by_id: bool) -> Match:
    named, members = directory.named(clues), directory.in_team(clues.team)
    holders = {
        handle: found
        for kind in KINDS
        for handle in clues.handles
        if handle[0] == kind and (found := _holders(directory, handle, clues, named))
    }
    everyone = _in_order({*named, *members}.union(*holders.values()))
    if by_id and len(owners := holders.get(("id", clues.handle("id")), set())) == 1:
        fitting = owners
    elif clues.source == "hand":
        fitting = {*everyone}
    elif holders:
        common = set.intersection(*holders.values())
        fitting = (common & named.keys()) or {each for each in common if _may_be(each, clues)}
        others = {_unit(each, clues) for each in (*named, *members)}
        if not fitting or (others and others.isdisjoint(_unit(each, clues) for each in fitting)):
            return Match(doubtful=everyone)
    else:
        # Of a group's handles, only Canvas's number is a member's.
        as_member = clues._replace(binding=clues.binding & {"canvas"})
        fitting = {each for each in named if _may_be(each, clues)}
        fitting |= {each for each in members if _may_be(each, as_member)}
    if len({_unit(each, clues) for each in fitting}) != 1:
        return Match(doubtful=_in_order(fitting))
    person = _in_order((fitting & named.keys()) or fitting)[0]
    by = next((KINDS[kind] for (kind, _), found in holders.items() if person in found), None)
    orders = frozenset(named.get(person, ()))
    return Match(person, by or ("name" if orders else "team"), orders=orders)


def _holders(
    directory: Directory, handle: Handle, clues: Clues, named: dict[Known, Orders]
) -> set[Known]:
    found = directory.holders(handle)
    if handle[0] not in WEAK or not clues.name:
        return found
    return {each for each in found if each in named or not (each.name or clues.team)}


def _may_be(known: Known, clues: Clues) -> bool:
    """Whether no handle of theirs says that they are somebody else."""
    for kind in clues.binding:
        own, given = ({h for h in each.handles if h[0] == kind} for each in (known, clues))
        if own and given and own.isdisjoint(given):
            return False
    return True


def _unit(known: Known, clues: Clues) -> int:
    """Where a group may be meant, it is enough to know the team."""
    return known.team_id if clues.team else known.id


def _doubt_odd_orders(found: dict[Clues, Match]) -> None:
    """A platform writes all names in one order, so `Lee Ann` among `Bo Ek`s is not Ann Lee."""
    turned = {
        clues: True in match.orders
        for clues, match in found.items()
        # In scripts without capitals, rosters have either order whatever the rest of the class has.
        if len(match.orders) == 1 and clues.source != "hand" and _has_capitals(clues.name)
    }
    votes = Counter(turned.values())
    for clues, is_turned in turned.items():
        is_usual = votes[True] > votes[False] or (
            votes[True] == votes[False] and clues.last_name_first
        )
        if (match := found[clues]).person and match.by == "name" and is_turned != is_usual:
            found[clues] = Match(doubtful=[match.person])


def _doubt_rivals(found: dict[Clues, Match]) -> None:
    """Two accounts are two people. If both fit one person, only a better fit can tell which."""
    rivals = defaultdict(list)
    for clues, match in found.items():
        if match.person and clues.source != "hand":
            rivals[match.person, match.by == "team", match.by == "team" and clues.team].append(
                clues
            )
    for (person, *_), claims in rivals.items():
        strengths = Counter(found[clues].strength for clues in claims)
        best = max(strengths)
        for clues in claims:
            if found[clues].strength != best:
                found[clues] = Match()
            elif strengths[best] > 1:
                found[clues] = Match(doubtful=[person])


def _has_capitals(text: str) -> bool:
    return text.lower() != text.upper()


def _in_order(persons: Iterable[Known]) -> list[Known]:
    return sorted(persons, key=lambda each: each.id)
