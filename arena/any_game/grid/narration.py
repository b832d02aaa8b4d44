"""The game in words, for replays and for `arena play`."""

from collections.abc import Sequence

from pictures import LETTERS, draw

from arena.game import Event, Json, Narrator

SENTENCES = {
    "start": "{name} starts at ({x}, {y}).",
    "lit": "{name} lights the town at ({x}, {y}).",
    "dark": "{name} loses the town at ({x}, {y}).",
    "cut": "Crew {crew} of {name} cuts the wire of {rival} at ({x}, {y}).",
    "broken": "The wire of {name} is cut at ({x}, {y}).",
    "blocked": "Crew {crew} of {name} is blocked at ({x}, {y}).",
}
KEY = "A1 crew, A live wire, a dead wire, 1 to 3 town, S station, # rock, blank if unseen"


class LiveWireNarrator(Narrator):
    def primer(self, rules: Json) -> str:
        return (
            "Crews lay wire wherever they walk. A town that is wired to a station is lit, and pays "
            "its number in points every turn. A crew that meets a rival's live wire spends a turn "
            "to cut it. The map wraps around, and a seat sees only its own live wire and what is "
            f"near its crews. The most points after turn {rules['turns']} win."
        )

    def sentence(self, event: Event, names: Sequence[str]) -> str:
        rival = names[event["owner"]] if "owner" in event else ""
        return SENTENCES[event["type"]].format(name=names[event["seat"]], rival=rival, **event)

    def question(self, phase: str) -> str:
        return "Type N, E, S, W or hold for each crew"

    def board(self, view: Json, names: Sequence[str]) -> str:
        crews = {(c["x"], c["y"]): f"{LETTERS[c['seat']]}{c['id']}" for c in view["crews"]}

        def cell(x: int, y: int) -> str:
            both = view["land"][y][x] + view["wires"][y][x]
            return crews.get((x, y)) or both.replace("?", " ").strip(".") or "."

        span = range(len(view["land"]))
        lines = ["  " + "".join(f"{x:3}" for x in span)]
        lines += [f"{y:2}" + "".join(f"{cell(x, y):>3}" for x in span).rstrip() for y in span]
        for seat, name in enumerate(names):
            own = [c for c in view["crews"] if c["seat"] == seat]
            places = "".join(f", crew {c['id']} at ({c['x']}, {c['y']})" for c in own)
            lines.append(f"{LETTERS[seat]} {name}: score {view['scores'][seat]}{places}")
        return "\n".join([*lines, KEY, f"After turn {view['turn']} of {view['turns']}"])

    def picture(self, view: Json, names: Sequence[str]) -> str:
        return draw(view, names)
