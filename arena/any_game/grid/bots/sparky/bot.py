"""The bot to beat. It builds and repairs well, but lays no spare wire and never plans a raid."""

import json
import random
import sys
from collections import deque
from functools import cache

Cell = tuple[int, int]
Walks = dict[Cell, tuple[int, str]]

SIZE = 24
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}


@cache
def neighbours(cell: Cell) -> dict[str, Cell]:
    return {way: ((cell[0] + dx) % SIZE, (cell[1] + dy) % SIZE) for way, (dx, dy) in STEPS.items()}


class Sparky:
    def __init__(self, seat: int, seed: int) -> None:
        self.seat, self.letter, self.rng = seat, "ABCD"[seat], random.Random(seed)
        # Each cell as it was last seen.
        self.land: dict[Cell, str] = {}
        self.wires: dict[Cell, str] = {}
        self.live: list[Cell] = []
        self.shut: set[Cell] = set()

    def choose(self, state: dict) -> dict[int, str]:
        self.look(state)
        crews = {c["id"]: (c["x"], c["y"]) for c in state["crews"] if c["seat"] == self.seat}
        walks = {crew: self.walks_from(cell) for crew, cell in crews.items()}
        offers = [
            (worth / (walks[crew][gap][0] + gaps), crew, gap)
            for gap, worth, gaps in self.jobs()
            for crew in crews
            if gap in walks[crew]
        ]
        orders, taken = {}, set()
        for _, crew, gap in sorted(offers, reverse=True):
            if crew not in orders and gap not in taken:
                orders[crew] = walks[crew][gap][1]
                taken.add(gap)
        return {crew: orders.get(crew) or self.roam(walks[crew]) for crew in crews}

    def look(self, state: dict) -> None:
        self.live = []
        for y, row in enumerate(state["wires"]):
            for x, wire in enumerate(row):
                if wire != "?":
                    self.land[x, y], self.wires[x, y] = state["land"][y][x], wire
                if wire == self.letter:
                    self.live.append((x, y))
        # Wire of ours beside our live wire would be live, and in sight. So this has been cut.
        for x, y in [near for cell in self.live for near in neighbours(cell).values()]:
            if state["wires"][y][x] == "?" and self.is_own((x, y)):
                self.wires[x, y] = "."
        self.shut = {cell for cell, what in self.land.items() if what in "#S"} - set(self.live)
        self.shut |= {(c["x"], c["y"]) for c in state["crews"] if c["seat"] != self.seat}

    def is_own(self, cell: Cell) -> bool:
        return self.wires.get(cell, ".").upper() == self.letter

    def is_rival_town(self, cell: Cell) -> bool:
        is_lit = self.land.get(cell, ".").isdigit() and self.wires[cell].isupper()
        return is_lit and not self.is_own(cell)

    def jobs(self) -> list[tuple[Cell, int, int]]:
        """For each dark town: the first gap on a short line to it, its worth, and how many gaps."""
        gaps: dict[Cell, tuple[Cell, ...]] = dict.fromkeys(self.live, ())
        queue = deque(self.live)
        while queue:
            cell = queue.popleft()
            for near in neighbours(cell).values():
                if near in gaps or near in self.shut:
                    continue
                if self.is_own(near):
                    gaps[near] = gaps[cell]
                    queue.appendleft(near)
                else:
                    gaps[near] = (*gaps[cell], near)
                    queue.append(near)
        return [
            (gaps[cell][0], int(what), len(gaps[cell]))
            for cell, what in self.land.items()
            if what.isdigit() and gaps.get(cell) and not self.is_rival_town(cell)
        ]

    def walks_from(self, start: Cell) -> Walks:
        """The length and the first order of a shortest walk to each cell, nearest first."""
        walks, queue = {start: (0, "hold")}, [start]
        ways = self.rng.sample(list(STEPS), len(STEPS))
        for cell in queue:
            length, first = walks[cell]
            around = neighbours(cell)
            for way in ways:
                if (near := around[way]) not in walks and near not in self.shut:
                    walks[near] = length + 1, first if length else way
                    queue.append(near)
        return walks

    def roam(self, walks: Walks) -> str:
        """Toward the nearest cell that it has never seen, or else the nearest town of a rival."""
        targets = [c for c in walks if c not in self.land] or filter(self.is_rival_town, walks)
        return next((walks[cell][1] for cell in targets), "hold")


def run() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if request["type"] == "start":
            bot = Sparky(request["seat"], request["seed"])
            print(json.dumps({"id": request["id"], "action": "ready"}), flush=True)
        elif request["type"] == "turn":
            action = bot.choose(request["state"])
            print(json.dumps({"id": request["id"], "action": action}), flush=True)


if __name__ == "__main__":
    run()
