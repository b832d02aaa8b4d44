"""The map: its cells, how they join, and how a fair one is drawn."""

from collections.abc import Container
from functools import cache
from itertools import product

from arena.game import Chance

Cell = tuple[int, int]

SIZE = 24
CELLS = [(x, y) for y in range(SIZE) for x in range(SIZE)]
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
GROUND, ROCK, STATION = ".", "#", "S"  # A town is a digit: its points a turn.
RIDGES, RIDGE_LENGTH, TOWNS = 36, 4, 24

# By the number of seats. Each station is the same shift from the one before, around the edges too.
STATIONS = {
    2: [(6, 6), (18, 18)],
    3: [(4, 4), (12, 12), (20, 20)],
    4: [(3, 6), (9, 18), (15, 6), (21, 18)],
}


def shifted(cell: Cell, dx: int, dy: int) -> Cell:
    """The map wraps around, so no seat has a corner to hide in."""
    return (cell[0] + dx) % SIZE, (cell[1] + dy) % SIZE


@cache
def within(steps: int, cell: Cell) -> tuple[Cell, ...]:
    offsets = product(range(-steps, steps + 1), repeat=2)
    return tuple(shifted(cell, dx, dy) for dx, dy in offsets if abs(dx) + abs(dy) <= steps)


def connected(start: Cell, cells: Container[Cell]) -> set[Cell]:
    """All that can be reached from `start` through `cells`."""
    found, queue = {start}, [start]
    for cell in queue:
        for neighbour in within(1, cell):
            if neighbour in cells and neighbour not in found:
                found.add(neighbour)
                queue.append(neighbour)
    return found


def draw_map(stations: list[Cell], chance: Chance) -> dict[Cell, str]:
    """Whatever is placed is placed once for each seat, so all have the same surroundings."""
    land, (x0, y0) = dict.fromkeys(CELLS, GROUND), stations[0]

    def place(cell: Cell, what: str) -> None:
        land.update({shifted(cell, x - x0, y - y0): what for x, y in stations})

    for _ in range(RIDGES // len(stations)):
        start, (dx, dy) = CELLS[chance.below(len(CELLS))], STEPS["ES"[chance.below(2)]]
        for along in range(RIDGE_LENGTH):
            place(shifted(start, along * dx, along * dy), ROCK)
    for cell in within(2, stations[0]):
        place(cell, GROUND)
    reached = connected(stations[0], {cell for cell in CELLS if land[cell] == GROUND})
    if len(reached) < len(CELLS) * 2 / 3:  # The ridges have walled the seats in.
        return draw_map(stations, chance)
    land.update({cell: ROCK for cell in CELLS if cell not in reached})
    place(stations[0], STATION)
    for number in range(TOWNS // len(stations)):
        built = [cell for cell in CELLS if land[cell] not in (GROUND, ROCK)]
        crowded = {near for cell in built for near in within(2, cell)}
        # Draw from a list. The order of a set may differ when the game is replayed.
        sites = [cell for cell in CELLS if land[cell] == GROUND and cell not in crowded]
        place(sites[chance.below(len(sites))], "123"[number % 3])
    return land
