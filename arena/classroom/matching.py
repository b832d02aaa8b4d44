"""Tell who is meant, or else say that it is not clear. Only whole names and handles count."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from arena.classroom.clues import (
    KINDS,
    LASTING,
    WEAK,
    WRITTEN,
    Clues,
    Handle,
    Kind,
    are_alike,
    differ,
)
from arena.classroom.directory import Directory, Known

Ground = Kind | Literal["name", "team", "alias", "owner"]
_WORDS = {"alias": "earlier --owner", "owner": "--owner"} | {str(k): v for k, v in KINDS.items()}


class Match(NamedTuple):
    person: Known | None = None
    """For a team's name, its first member."""
    by: Ground | None = None
    doubtful: Sequence[Known] = ()
    """Without a `person`: those whom it fits in part, or along with others."""
    orders: frozenset[bool] = frozenset()
    """For each way in which their name fits: whether its words were turned around."""

    @property
    def in_words(self) -> str | None:
        """What matched."""
        return self.by and _WORDS.get(self.by, self.by)

    @property
    def candidates(self) -> Sequence[Known]:
        return [self.person] if self.person else self.doubtful

    @property
    def is_stranger(self) -> bool:
        return not (self.person or self.by or self.doubtful)

    @property
    def strength(self) -> tuple[bool, bool, bool]:
        return self.by == "id", self.by in KINDS, bool(self.orders)


def match_all(directory: Directory, batch: Sequence[Clues], by_id: bool = False) -> list[Match]:
    """For a whole download or sheet, where one line bears on another.

    With `by_id`, a roster's ID decides alone, since all else may have been corrected.
    """
    binding = _binding(directory, batch)
    found = {
        clues: (by_id and _by_id(directory, clues)) or _match(directory, clues, binding)
        for clues in batch
    }
    _doubt_odd_orders(found)
    _doubt_rivals(found)
    return [found[clues] for clues in batch]


def _binding(directory: Directory, batch: Sequence[Clues]) -> frozenset[Kind]:
    """The kinds of handle by which a namesake is somebody else. The whole batch shows which."""
    agree, disagree = Counter[Kind](), Counter[Kind]()
    for clues in batch:
        namesakes = directory.named(clues)
        for kind in {kind for kind, _ in clues.handles}:
            if having := [each for each in namesakes if each.handle(kind)]:
                is_other = all(differ(each.handles, clues.handles, [kind]) for each in having)
                (disagree if is_other else agree)[kind] += 1
    # If nearly everybody has another ID, say, these are another system's IDs.
    most = max(len(batch) / 2, 1)
    kinds = LASTING - {kind for kind in WRITTEN if not agree[kind] and disagree[kind] > most}
    is_same_assignment = agree["moodle"] >= max(disagree["moodle"], 1)
    return kinds | frozenset[Kind](["moodle"]) if is_same_assignment else kinds


def _by_id(directory: Directory, clues: Clues) -> Match | None:
    holders = [each for each in directory.holders(("id", clues.handle("id"))) if each.key]
    if len(holders) != 1:
        return None
    return Match(holders[0], "id", orders=frozenset(directory.named(clues).get(holders[0], ())))


def _match(directory: Directory, clues: Clues, binding: frozenset[Kind]) -> Match:
    names, members = directory.named(clues), directory.in_team(clues.team)
    named = names.keys() | directory.aliased(clues)
    holders = {
        handle: found
        for kind in KINDS
        for handle in clues.handles
        if handle[0] == kind and (found := _holders(directory, handle, clues, named))
    }
    held = set[Known]().union(*holders.values())
    if clues.source == "hand":
        # With no roster, a handle is the very name under which somebody was first stored.
        fitting = held if held and not directory.has_roster else held | named | members
    elif holders:
        common = set.intersection(*holders.values())
        fitting = (common & named) or {e for e in common if _may_hold(e, clues, holders, binding)}
        others = {_unit(each, clues) for each in named | members}
        if not fitting or (others and others.isdisjoint(_unit(each, clues) for each in fitting)):
            return Match(doubtful=sorted(held | named | members))
    else:
        fitting = {each for each in named if not differ(each.handles, clues.handles, binding)}
        # Of a group's handles, only Canvas's number is a member's.
        fitting |= {each for each in members if not differ(each.handles, clues.handles, ["canvas"])}
    if len({_unit(each, clues) for each in fitting}) != 1:
        return Match(doubtful=sorted(fitting))
    person = min((fitting & named) or fitting)
    grounds: list[Ground] = [kind for (kind, _), found in holders.items() if person in found]
    grounds.append("name" if person in names else "alias" if person in named else "team")
    return Match(person, grounds[0], orders=frozenset(names.get(person, ())))


def _holders(directory: Directory, handle: Handle, clues: Clues, named: set[Known]) -> set[Known]:
    found = directory.holders(handle)
    if handle[0] not in WEAK or not clues.name:
        return found
    # Beside an anonymous worksheet, an entry with a name may be a group's.
    return {e for e in found if e in named or not (e.name or (e.key and clues.team))}


def _may_hold(known: Known, clues: Clues, held: Iterable[Handle], binding: frozenset[Kind]) -> bool:
    """For somebody who has these handles, but not this name."""
    # The roster's ID or login may be another system's, so quite another name speaks against it.
    is_shaky = clues.source == "platform" and {kind for kind, _ in held} <= {"id", "login"}
    if is_shaky and not are_alike(clues.name, known.name):
        return False
    return not differ(known.handles, clues.handles, binding)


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
        usual = clues.last_name_first if votes[True] == votes[False] else votes[True] > votes[False]
        if (match := found[clues]).person and match.by == "name" and is_turned != usual:
            found[clues] = Match(doubtful=[match.person])


def _doubt_rivals(found: dict[Clues, Match]) -> None:
    """Two accounts are two people. If both fit one person, only a better fit can tell which."""
    rivals = defaultdict(list)
    for clues, match in found.items():
        if match.person and clues.source != "hand":
            as_group = clues.team if match.by == "team" else ""  # It is no rival of a member's own.
            rivals[match.person, as_group].append(clues)
    for (person, _), claims in rivals.items():
        strengths = Counter(found[clues].strength for clues in claims)
        best = max(strengths)
        for clues in claims:
            if found[clues].strength != best:
                found[clues] = Match()
            elif strengths[best] > 1:
                found[clues] = Match(doubtful=[person])


def _has_capitals(text: str) -> bool:
    return text.lower() != text.upper()
