"""Find base tables that hold a pair of every kind."""

from itertools import combinations

from arena.schedule.designs.wheels import Wheels
from arena.schedule.draws import Draws

_Move = tuple[int, int, int]
"""A base table, a seat at it, and the place to put there."""

_REST = 3  # Steps for which a changed seat is left alone, lest the next move undo it.


def greedy_bases(bots: int, table_size: int) -> list[list[int]]:
    """Base tables for one wheel of all the bots. Quick at any size, and never fails.

    On one wheel a pair's kind is its gap, so each seat goes to whoever adds the most new gaps.
    """
    missing = set(range(1, bots))
    bases = []
    while missing:
        base = [0]
        while len(base) < table_size:
            gains = [0] * bots
            for seated in base:
                for gap in missing:
                    gains[(seated + gap) % bots] += 1
            # Ties go to the widest gap: narrow ones are easier to fit together at the end.
            free = (place for place in range(bots) if place not in base)
            chosen = max(free, key=lambda place: (gains[place], min(place, bots - place)))
            for seated in base:
                missing -= {(chosen - seated) % bots, (seated - chosen) % bots}
            base.append(chosen)
        bases.append(base)
    return bases


class BaseSearch:
    """A local search for `count` base tables that also use the wheels evenly.

    Each step seats one missing kind of pair where that does least harm. Whatever stays wrong
    gains weight, which pushes the search out of dead ends.
    """

    def __init__(self, wheels: Wheels, table_size: int, count: int, draws: Draws) -> None:
        self._wheels = wheels
        self._draws = draws
        self._pairs = wheels.pairs()
        # One more kind, of no weight, stands for the pairs that the spokes cover.
        covered = len(self._pairs)
        self._kind = [[covered] * wheels.rim for _ in range(wheels.rim)]
        for kind, pair in enumerate(self._pairs):
            for by in range(wheels.size):
                one, other = (wheels.turn(place, by) for place in pair)
                self._kind[one][other] = self._kind[other][one] = kind
        self._weight = [1] * covered + [0]
        self._held = [0] * (covered + 1)

        self._load = [0] * wheels.count
        self._strain = [1] * wheels.count
        self._least = count * table_size // wheels.count
        self._most = -(-count * table_size // wheels.count)

        self.bases = [draws.shuffled(range(wheels.rim))[:table_size] for _ in range(count)]
        self._rests_until = [[0] * table_size for _ in range(count)]
        for base in self.bases:
            self._tally(base, 1)

    def run(self, steps: int) -> bool:
        """Search, and say whether `bases` is now a solution."""
        for step in range(steps):
            missing = [kind for kind in range(len(self._pairs)) if not self._held[kind]]
            uneven = [
                wheel
                for wheel, load in enumerate(self._load)
                if not self._least <= load <= self._most
            ]
            if not missing and not uneven:
                return True
            for wheel in uneven:
                self._strain[wheel] += 1
            if missing:
                kind = self._draws.pick(missing)
                self._weight[kind] += 1
                moves = self._moves_to_seat(*self._pairs[kind])
            else:
                moves = self._moves_to_level()
            moves = [move for move in moves if self._rests_until[move[0]][move[1]] <= step]
            if moves:
                table, seat, place = min(moves, key=self._harm)
                self._tally(self.bases[table], -1)
                self.bases[table][seat] = place
                self._tally(self.bases[table], 1)
                self._rests_until[table][seat] = step + _REST
        return False

    def _moves_to_seat(self, one: int, other: int) -> list[_Move]:
        """Every change of one seat that brings some turn of this pair to a table."""
        size = self._wheels.size
        moves = []
        for table, base in enumerate(self.bases):
            for kept in base:
                for here, there in (one, other), (other, one):
                    if kept // size == here // size:
                        place = self._wheels.turn(there, kept - here)
                        moves += [(table, seat, place) for seat, p in enumerate(base) if p != kept]
        return moves

    def _moves_to_level(self) -> list[_Move]:
        """Every way to give a seat of the busiest wheel to one place on the idlest."""
        size = self._wheels.size
        busiest = self._load.index(max(self._load))
        place = self._load.index(min(self._load)) * size + self._draws.below(size)
        return [
            (table, seat, place)
            for table, base in enumerate(self.bases)
            for seat, leaver in enumerate(base)
            if leaver // size == busiest and place not in base
        ]

    def _harm(self, move: _Move) -> float:
        """The weight that a move would add, and a random fraction to break ties."""
        table, seat, place = move
        base, held, weight = self.bases[table], self._held, self._weight
        leaver = base[seat]
        lost, won = self._kind[leaver], self._kind[place]
        # An estimate: it overlooks that two of these pairs may be of one kind.
        harm = 0
        for other in base:
            if other != leaver:
                if held[lost[other]] == 1:
                    harm += weight[lost[other]]
                if not held[won[other]]:
                    harm -= weight[won[other]]
        source, target = leaver // self._wheels.size, place // self._wheels.size
        if source != target:
            gives, takes = self._load[source], self._load[target]
            harm += self._strain[source] * ((gives <= self._least) - (gives > self._most))
            harm += self._strain[target] * ((takes >= self._most) - (takes < self._least))
        return harm + self._draws.fraction()

    def _tally(self, base: list[int], change: int) -> None:
        for one, other in combinations(base, 2):
            self._held[self._kind[one][other]] += change
        for place in base:
            self._load[place // self._wheels.size] += change
