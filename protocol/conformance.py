"""Write conformance.jsonl: a few games, mostly short, that between them meet every rule."""

import json
import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

from arena.sioux import Event, Position, Rules

FILE = Path(__file__).with_name("conformance.jsonl")

Line = dict[str, Any]

# What a port is likely to get wrong: the event in which each shows, and how.
CASES = {
    "one highest card": ("prey", lambda e: e["reason"] == "highest"),
    "prey of three cards": ("prey", lambda e: len(e["cards"]) == 3 and e["owed"] > 10),
    "the hunter takes prey": ("prey", lambda e: e["reason"] == "hunter"),
    "a raven robs the hunter": ("prey", lambda e: e["reason"] == "theft"),
    "ravens meet the hunter": ("prey", lambda e: e["reason"] == "ravens"),
    "three or more tie": ("prey", lambda e: e["reason"] == "tie" and len(e["others"]) > 2),
    "a tie at 6": ("prey", lambda e: e["reason"] == "tie" and e["high"] == 6),
    "ravens tie": ("prey", lambda e: e["reason"] == "tie" and e["high"] == 1),
    "a raven wins prey": ("prey", lambda e: e["reason"] == "raven" and e["cards"]),
    "the supply runs short": ("prey", lambda e: 0 < sum(e["cards"]) < e["owed"]),
    "the supply pays nothing": ("prey", lambda e: e["owed"] and not e["cards"]),
    "the supply makes change": ("prey", lambda e: e["owed"] <= 5 and len(e["cards"]) > 1),
    "several shamans": ("shaman", lambda e: len(e["seats"]) > 1),
    "a shaman without a value": ("shaman", lambda e: e["value"] is None),
    "one raven in a challenge": ("challenge", lambda e: sum(map(bool, e["actions"])) == 1),
    "a raven stops a swap": ("duel", lambda e: e["stopped_by"] is not None),
    "two ravens in a duel": ("duel", lambda e: e["cards"].count("raven") == 2),
    "no raven in a duel": ("duel", lambda e: "raven" not in e["cards"]),
    "the hunter in a duel": ("duel", lambda e: "hunter" in e["cards"]),
    "no card for a duel": ("duel", lambda e: sum(map(bool, e["cards"])) == 1),
    "a swap of equal totals": ("swap", lambda e: len({e["totals"][s] for s in e["seats"]}) == 1),
    "a gift is taken": ("gift", lambda e: e["giver"] is not None),
    "a gift is declined": ("gift", lambda e: e["giver"] is None),
    "a refill with the hunter": ("refill", lambda e: any("hunter" in h for h in e["hands"])),
    "the hunts run out": ("winter_end", lambda e: e["reason"] == "max_hunts"),
    "a tie for first": ("winter_end", lambda e: e["totals"].count(max(e["totals"])) > 1),
}

# The same for what shows only in a whole step: the positions around it, and its events' types.
STEPS = {
    "a shaman's only value": lambda old, types, new: old.phase == "hunt" and "lone shaman" in types,
    "a swap without a challenge": lambda old, types, new: old.phase == "hunt" and "swap" in types,
    "the last cards are forced": lambda old, types, new: old.phase != "hunt" and "reveal" in types,
    "a gift after a swap": lambda old, types, new: types[-1:] == ["swap"] and new.phase == "gift",
    "a choice of givers": lambda old, types, new: (
        new.phase == "gift" and len(new.legal(new.claimant)) > 2
    ),
    "a gift from several cards": lambda old, types, new: (
        new.phase == "gift" and len(set(new.prey[int(new.legal(new.claimant)[0])])) > 1
    ),
    "a gift after a duel's prey": lambda old, types, new: (
        types == ["duel", "prey"] and new.phase == "gift"
    ),
    "two ravens swap unequal totals": lambda old, types, new: (
        types == ["duel", "swap"]
        and new.totals != old.totals
        and all("raven" in set(old.hands[seat]) - set(new.hands[seat]) for seat in old.tied)
    ),
    "no refill at the game's end": lambda old, types, new: new.over and not all(new.hands),
    "a gift ends a winter": lambda old, types, new: types[:2] == ["gift", "winter_end"],
    "a shared place": lambda old, types, new: new.over and len(set(new.points)) < new.players,
}


def cases_in(old: Position, events: list[Event], new: Position) -> list[str]:
    types = [_kind(event) for event in events]
    return [
        name
        for name, (kind, shows) in CASES.items()
        if any(event["type"] == kind and shows(event) for event in events)
    ] + [name for name, shows in STEPS.items() if shows(old, types, new)]


def _kind(event: Event) -> str:
    is_lone = event["type"] == "shaman" and len(event["seats"]) == 1 and event["value"]
    return "lone shaman" if is_lone else event["type"]


def play(players: int, rules: Rules, rng: random.Random) -> Iterator[Line]:
    """A line for each position of a game in which the seats often copy each other."""
    position = Position(players, rules)
    while not position.over:
        old, legal, actions = position.copy(), position.choices(), []
        for options in legal:
            copied = [action for action in actions if action in options and rng.random() < 0.15]
            actions.append(rng.choice(copied or options) if options else None)
        cases = cases_in(old, position.step(actions), position)
        yield {"state": old.to_state(), "legal": legal, "actions": actions, "cases": cases}
    yield {"state": position.to_state(), "legal": position.choices(), "places": position.places()}


def random_game(seed: int) -> list[Line]:
    rng = random.Random(seed)
    rules = Rules(
        target=rng.choice([4, 8, 30]),
        max_hunts=rng.choice([3, 6, 16]),
        victory_points=rng.choice([None, ((5, 3, 2, 1, 0), (0, 7, 0, 2, 1), (9, 4, 4, 0, 0))]),
        raven_wins_prey=rng.random() < 0.4,
        prey_supply=rng.choice([None, tuple(rng.randrange(4) for _ in range(5))]),
    )
    return list(play(rng.randint(2, 5), rules, rng))


def chosen_games() -> list[list[Line]]:
    """Two standard games, then others until every case has come up in two of those."""
    games = [list(play(players, Rules(), random.Random(players))) for players in (2, 4)]
    wanted = dict.fromkeys([*CASES, *STEPS], 2)
    for seed in count():
        game = random_game(seed)
        met = {case for line in game for case in line.get("cases", ()) if wanted[case] > 0}
        # Patience keeps the file small: at first, only a game that adds much is taken.
        if met and len(met) / len(game) > 0.5 / (1 + seed / 100):
            games.append(game)
            wanted.update({case: wanted[case] - 1 for case in met})
        if not any(wanted.values()):
            break
    return games


def main() -> None:
    lines = [
        json.dumps({"game": number, **line}, separators=(",", ":")) + "\n"
        for number, game in enumerate(chosen_games(), 1)
        for line in game
    ]
    FILE.write_text("".join(lines), encoding="utf-8")
    print(f"wrote {len(lines)} positions to {FILE.name}")


if __name__ == "__main__":
    main()
