"""Live Wire, in which crews lay wire through the dark to light towns. rules.md explains it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from maps import CELLS, ROCK, SIZE, STATIONS, STEPS, Cell, connected, draw_map, shifted, within
from narration import LiveWireNarrator
from orders import examples, read_orders
from pictures import LETTERS

from arena.game import Chance, Event, Game, Json, State

FOLDER = Path(__file__).parent
# With a sight under 2, a crew could be blocked by a rival that it cannot see.
LIMITS = {"turns": (1, 500), "crews": (1, 9), "sight": (2, 11)}


@dataclass
class Crew:
    seat: int
    id: int
    cell: Cell


class LiveWireState(State):
    def __init__(self, stations: list[Cell], land: dict[Cell, str], rules: Json) -> None:
        self.stations, self.land, self.rules = stations, land, rules
        self.seats, ids = range(len(stations)), range(1, rules["crews"] + 1)
        self.crews = [Crew(seat, n, stations[seat]) for seat in self.seats for n in ids]
        self.towns = {cell: int(what) for cell, what in land.items() if what.isdigit()}
        self.wires = {cell: seat for seat, cell in enumerate(stations)}  # Whose wire is where.
        self.live = dict(self.wires)  # The wires that are joined to their own station.
        self.turn, self.scores = 0, [0 for _ in self.seats]
        self.news: list[Event] = []
        for seat, station in enumerate(stations):
            self.tell("start", seat, station)

    def choices(self) -> list[list[str]]:
        """Every seat is asked in every turn, so all move at once."""
        return [examples(self.rules["crews"]) for _ in self.seats]

    def accept(self, seat: int, action: object) -> str:
        """It does not look at the map, so a refusal cannot tell what is in the dark."""
        return " ".join(read_orders(action, self.rules["crews"]))

    def step(self, actions: Sequence[str | None]) -> None:
        self.news = []
        self.move_crews([order for action in actions if action for order in action.split()])
        self.light_towns()
        self.turn += 1
        self.over = self.turn == self.rules["turns"]

    def move_crews(self, orders: list[str]) -> None:
        aims = [(c, self.aim(c, order)) for c, order in zip(self.crews, orders, strict=True)]
        # These are fixed before anybody moves, so that no seat gains by coming first.
        standing = {crew.cell: crew.seat for crew in self.crews}
        coming = Counter((aim, crew.seat) for crew, aim in aims)
        for crew, aim in aims:
            if aim == crew.cell:
                continue
            rivals = max(coming[aim, seat] for seat in self.seats if seat != crew.seat)
            if standing.get(aim, crew.seat) != crew.seat or rivals >= coming[aim, crew.seat]:
                self.tell("blocked", crew.seat, aim, crew=crew.id)
            elif self.live.get(aim, crew.seat) != crew.seat:
                self.tell("cut", crew.seat, aim, crew=crew.id, owner=self.live[aim])
                self.wires.pop(aim, None)  # Two crews of a seat may cut it at once.
            else:
                crew.cell, self.wires[aim] = aim, crew.seat

    def aim(self, crew: Crew, order: str) -> Cell:
        """The cell that a crew heads for. That is its own if it holds, or cannot go there."""
        cell = shifted(crew.cell, *STEPS.get(order, (0, 0)))
        is_rival_station = cell in self.stations and cell != self.stations[crew.seat]
        return crew.cell if self.land[cell] == ROCK or is_rival_station else cell

    def light_towns(self) -> None:
        before, self.live = self.live, {}
        for seat, station in enumerate(self.stations):
            own = {cell for cell, owner in self.wires.items() if owner == seat}
            self.live |= dict.fromkeys(connected(station, own), seat)
        for cell, worth in self.towns.items():
            if cell in self.live:
                self.scores[self.live[cell]] += worth
                if cell not in before:
                    self.tell("lit", self.live[cell], cell)
            elif cell in before:
                self.tell("dark", before[cell], cell)

    def tell(self, kind: str, seat: int, cell: Cell, **more: int) -> None:
        self.news.append({"type": kind, "seat": seat, "x": cell[0], "y": cell[1], **more})

    def seen_by(self, seat: int) -> set[Cell]:
        crews = [crew for crew in self.crews if crew.seat == seat]
        near = {cell for crew in crews for cell in within(self.rules["sight"], crew.cell)}
        return near | {cell for cell, owner in self.live.items() if owner == seat}

    def view(self, seat: int | None) -> Json:
        """A seat gets only the cells that it sees. Spectators, who watch afterwards, get all."""
        seen = set(CELLS) if seat is None else self.seen_by(seat)
        land, wires = ([["?"] * SIZE for _ in range(SIZE)] for _ in range(2))
        for x, y in seen:
            letter = LETTERS[self.wires[x, y]] if (x, y) in self.wires else "."
            land[y][x] = self.land[x, y]
            wires[y][x] = letter if (x, y) in self.live else letter.lower()
        view = {
            "turn": self.turn,
            "turns": self.rules["turns"],
            "scores": list(self.scores),
            "stations": [{"x": x, "y": y} for x, y in self.stations],
            "land": ["".join(row) for row in land],
            "wires": ["".join(row) for row in wires],
            "crews": [
                {"seat": crew.seat, "id": crew.id, "x": crew.cell[0], "y": crew.cell[1]}
                for crew in self.crews
                if crew.cell in seen
            ],
        }
        if seat is None:  # A picture is drawn from the view alone.
            view |= {"sight": self.rules["sight"], "news": self.news}
        return view

    def events(self, seat: int | None) -> list[Event]:
        """A seat hears only of its own affairs. Whoever cut its wire may be out of its sight."""
        if seat is None:
            return self.news
        own = [each for each in self.news if each["seat"] == seat]
        cuts = sorted({(e["x"], e["y"]) for e in self.news if e.get("owner") == seat})
        return [{"type": "broken", "seat": seat, "x": x, "y": y} for x, y in cuts] + own

    def points(self) -> list[int]:
        return self.scores


class LiveWire(Game):
    name = "livewire"
    defaults = {"turns": 80, "crews": 3, "sight": 3}  # An organiser may say --rule turns=120.
    open_actions = True
    ranked_by = "places"  # By mean points, it would seldom pay to get in a rival's way.
    seats_alike = True
    narrator = LiveWireNarrator()
    rules_page, kits, bots = FOLDER / "rules.md", FOLDER / "kits", FOLDER / "bots"
    public = ("*.py",)  # What entrants get with `arena join`. It never gives them `bots`.
    sparring = ("sparky", "random")
    yardstick = "sparky"

    def check(self, rules: Json) -> None:
        for option, (least, most) in LIMITS.items():
            if type(rules[option]) is not int or not least <= rules[option] <= most:
                raise ValueError(f"{option} must be a whole number from {least} to {most}")

    def seat_counts(self, rules: Json) -> range:
        return range(2, 5)

    def start(self, seats: int, rules: Json, chance: Chance) -> LiveWireState:
        stations = chance.shuffled(STATIONS[seats])  # So that no two seats are always neighbours.
        return LiveWireState(stations, draw_map(stations, chance), rules)
