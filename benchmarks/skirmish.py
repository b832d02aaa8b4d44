"""A game to measure replays with: 40 units wander over 30 by 20 cells, and paint them."""

from random import Random

from arena.game import Game, Narrator, State

WIDTH, HEIGHT, UNITS, CELL = 30, 20, 40, 20
STEPS = ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0))
GROUND = {".": "#e8e2d0", "#": "#6b6559", "0": "#b5d3ea", "1": "#f0c9ae"}


class SkirmishState(State):
    def __init__(self, turns, chance):
        self.turn, self.turns, self.news = 0, turns, []
        self.rng = rng = Random(chance.below(1 << 30))
        self.cells = [rng.choices(".#", (9, 1), k=WIDTH) for _ in range(HEIGHT)]
        self.units = [
            {"id": n, "seat": n % 2, "x": rng.randrange(WIDTH), "y": rng.randrange(HEIGHT)}
            | {"health": 9, "kind": "worker", "carrying": 0, "order": "wander", "cooldown": 0}
            for n in range(UNITS)
        ]

    def choices(self):
        return [("attack", "defend", "gather")] * 2

    def step(self, actions):
        painted = [0, 0]
        for unit in self.units:
            east, south = self.rng.choice(STEPS)
            x, y, seat = (unit["x"] + east) % WIDTH, (unit["y"] + south) % HEIGHT, unit["seat"]
            if self.cells[y][x] != "#":
                painted[seat] += self.cells[y][x] != str(seat)
                unit["x"], unit["y"], self.cells[y][x] = x, y, str(seat)
            if self.rng.random() < 0.05:
                unit["health"] = unit["health"] - 1 or 9
        self.news = [
            {"type": order, "seat": seat, "cells": painted[seat]}
            for seat, order in enumerate(actions)
        ]
        self.turn += 1
        self.over = self.turn == self.turns

    def view(self, seat):
        rows = ["".join(row) for row in self.cells]
        return {"turn": self.turn, "rows": rows, "units": self.units, "points": self.points()}

    def events(self, seat):
        return self.news

    def points(self):
        return [sum(row.count(seat) for row in self.cells) for seat in "01"]


class SkirmishNarrator(Narrator):
    def sentence(self, event, names):
        return f"{names[event['seat']]} orders '{event['type']}', and gains {event['cells']} cells."

    def picture(self, view, names):
        parts = [
            f'<rect x="{x * CELL}" y="{y * CELL}" width="19" height="19" fill="{GROUND[cell]}"/>'
            for y, row in enumerate(view["rows"])
            for x, cell in enumerate(row)
        ]
        for unit in view["units"]:
            x, y = unit["x"] * CELL + 10, unit["y"] * CELL + 10
            parts.append(f'<circle cx="{x}" cy="{y}" r="8" fill="var(--hue-{unit["seat"]})"/>')
            parts.append(f'<text x="{x}" y="{y + 4}" fill="var(--panel)">{unit["health"]}</text>')
        for seat, points in enumerate(view["points"]):
            parts.append(f'<text x="{150 + 300 * seat}" y="416">{names[seat]}: {points}</text>')
        return (
            f'<svg viewBox="0 0 600 422" font-size="12" text-anchor="middle">{"".join(parts)}</svg>'
        )


class Skirmish(Game):
    name = "skirmish"
    defaults = {"turns": 500}  # noqa: RUF012
    hidden = False
    narrator = SkirmishNarrator()

    def seat_counts(self, rules):
        return range(2, 3)

    def start(self, seats, rules, chance):
        return SkirmishState(rules["turns"], chance)
