"""A spectator's view as SVG. The arena makes names safe, so they need no escaping here."""

import re
from collections.abc import Iterator, Sequence

from maps import CELLS, ROCK, SIZE, STEPS, Cell, shifted, within

from arena.game import Json

LETTERS = "ABCD"
COLOURS = ["#ffb02e", "#4cc9f0", "#ff7eb6", "#8be06a"]
NIGHT, DUSK, STONE, GREY, PALE = "#0e1424", "#1c2540", "#3d4763", "#aab3cc", "#f6f7fb"
SHAPES = [  # One for each seat, as not everybody can tell the colours apart.
    "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0",
    "M-9-9h18v18h-18z",
    "M0-14L13 9H-13z",
    "M0-13L13 0 0 13-13 0z",
]
HOUSE = "M-9 10V-2h-3L0-12 12-2h-3V10z"
STATION = "M-15-15h30v30h-30z"
SPARK = "M0-19l4 11 12-6-6 11 11 5-12 3 4 12-11-8-6 11-2-12-13 2 10-9-10-9 13 1z"
UNIT, HALF = 24, 12  # The width of a cell, and half of it.
SQUARE = f"h{UNIT}v{UNIT}h-{UNIT}z"
SIDE, WIDTH = SIZE * UNIT, (SIZE + 2) * UNIT  # Of the map, and of the picture.


def draw(view: Json, names: Sequence[str]) -> str:
    seats, top = range(len(names)), 14 + 36 * ((len(names) + 1) // 2)
    lines = "".join(f"M{n} 0v{SIDE}M0 {n}h{SIDE}" for n in range(0, SIDE, UNIT))
    board = [
        f'<g transform="translate({-HALF} {-HALF})"><rect width="{SIDE}" height="{SIDE}" '
        f'fill="{NIGHT}"/><path d="{lines}" stroke="{DUSK}"/></g>',
        *(label(n * UNIT, -18, n) + label(-23, n * UNIT + 5, n) for n in range(0, SIZE, 2)),
        *(sight(view, seat) for seat in seats),
        squares(find(view["land"], ROCK), STONE),
        *(wires(view, seat) for seat in seats),
        *pieces(view),
        *news(view),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {top + WIDTH}" '
        'font-family="sans-serif" font-size="14" font-weight="bold" stroke-linejoin="round">'
        f"<title>The map after turn {view['turn']} of {view['turns']}</title>"
        f'<rect width="{WIDTH}" height="{top + WIDTH}" fill="{DUSK}"/>'
        f"{''.join(score(view, seat, names[seat]) for seat in seats)}"
        f'<g transform="translate({UNIT + HALF} {top + UNIT + HALF})">{"".join(board)}</g></svg>'
    )


def find(rows: Sequence[str], marks: str) -> list[Cell]:
    return [CELLS[found.start()] for found in re.finditer(f"[{marks}]", "".join(rows))]


def squares(cells: Sequence[Cell], fill: str, opacity: float = 1) -> str:
    outline = "".join(f"M{x * UNIT - HALF} {y * UNIT - HALF}{SQUARE}" for x, y in cells)
    return f'<path d="{outline}" fill="{fill}" opacity="{opacity}"/>'


def label(x: int, y: int, text: object, ink: str = GREY) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="middle" fill="{ink}">{text}</text>'


def token(cell: Cell, shape: str, text: object, fill: str, edge: str, ink: str = NIGHT) -> str:
    return (
        f'<g transform="translate({cell[0] * UNIT} {cell[1] * UNIT})"><path d="{shape}" '
        f'fill="{fill}" stroke="{edge}" stroke-width="2"/>{label(0, 5, text, ink)}</g>'
    )


def score(view: Json, seat: int, name: str) -> str:
    live = [view["land"][y][x] for x, y in find(view["wires"], LETTERS[seat])]
    income = sum(int(what) for what in live if what.isdigit())
    short = name if len(name) <= 18 else f"{name[:9]}…{name[-8:]}"
    return (
        f'<g transform="translate({34 + seat % 2 * 296} {26 + seat // 2 * 36})" fill="{PALE}">'
        f"{token((0, 0), SHAPES[seat], LETTERS[seat], COLOURS[seat], COLOURS[seat])}"
        f'<text x="72" y="7" text-anchor="end" font-size="19" fill="{COLOURS[seat]}">'
        f'{view["scores"][seat]}</text><text x="75" y="7" fill="{GREY}">+{income}</text>'
        '<svg x="108" y="-16" width="166" height="32">'  # It clips a name whose letters are wide.
        f'<text y="23" font-size="16">{short}</text></svg></g>'
    )


def sight(view: Json, seat: int) -> str:
    crews = [(crew["x"], crew["y"]) for crew in view["crews"] if crew["seat"] == seat]
    seen = sorted({cell for crew in crews for cell in within(view["sight"], crew)})
    return squares(seen, COLOURS[seat], opacity=0.2)


def wires(view: Json, seat: int) -> str:
    """Each cell draws half of each link, so a link across the edge needs no special care."""

    def lay(letter: str) -> str:
        cells = dict.fromkeys(find(view["wires"], letter))
        links = "".join(
            f"M{x * UNIT} {y * UNIT}l{dx * HALF} {dy * HALF}"
            for x, y in cells
            for dx, dy in STEPS.values()
            if shifted((x, y), dx, dy) in cells
        )
        poles = "".join(
            f'<use href="#pole{seat}" x="{x * UNIT}" y="{y * UNIT}"/>' for x, y in cells
        )
        return f'<path d="{links}"/>{poles}'

    live, dead = lay(LETTERS[seat]), lay(LETTERS[seat].lower())
    return (
        f'<defs><path id="pole{seat}" d="{SHAPES[seat]}" transform="scale(.36)"/></defs>'
        f'<g fill="{COLOURS[seat]}" stroke="{COLOURS[seat]}" stroke-width="2.5">{live}'
        f'<g stroke-dasharray="3" opacity=".4">{dead}</g></g>'
    )


def pieces(view: Json) -> Iterator[str]:
    for x, y in find(view["land"], "123"):
        worth, wire = view["land"][y][x], view["wires"][y][x]
        if wire in LETTERS:
            yield token((x, y), HOUSE, worth, COLOURS[LETTERS.index(wire)], NIGHT)
        else:
            yield token((x, y), HOUSE, worth, NIGHT, GREY, GREY)
    for at, letter, colour in zip(view["stations"], LETTERS, COLOURS, strict=False):
        yield token((at["x"], at["y"]), STATION, letter, NIGHT, colour, colour)
    for crew in view["crews"]:
        seat = crew["seat"]
        yield token((crew["x"], crew["y"]), SHAPES[seat], crew["id"], PALE, COLOURS[seat])


def news(view: Json) -> Iterator[str]:
    """A spark for a cut, and a ring for all else that has just happened."""
    for event in view["news"]:
        x, y, seat = event["x"], event["y"], event["seat"]
        if event["type"] == "cut":
            yield token((x, y), SPARK, LETTERS[seat], COLOURS[seat], PALE)
        else:
            dashes = "none" if event["type"] == "lit" else "4"
            yield (
                f'<circle cx="{x * UNIT}" cy="{y * UNIT}" r="19" fill="none" '
                f'stroke="{COLOURS[seat]}" stroke-width="2" stroke-dasharray="{dashes}"/>'
            )
