"""A `Position` as the referee drives it."""

from collections.abc import Sequence
from typing import Any

from arena.game import Event, Json, State
from arena.sioux import Position, Rules


class SiouxState(State):
    def __init__(self, seats: int, rules: Rules) -> None:
        self.position = Position(seats, rules)
        self.phase, self._rules = self.position.phase, rules.to_json()
        self._winters: list[dict[str, Any]] = []

    def choices(self) -> list[tuple[str, ...]]:
        return self.position.choices()

    def step(self, actions: Sequence[str | None]) -> None:
        position, winter = self.position, self.position.winter
        events = position.step(actions)
        self.phase = position.phase
        self.over = self.phase == "over"
        if self.over or position.winter != winter:
            self._winters += [
                {"hunts": event["hunts"], "totals": event["totals"], "points": event["earned"]}
                for event in events
                if event["type"] == "winter_end"
            ]

    def view(self, seat: int | None) -> Json:
        view = self.position._view()
        view["rules"] = self._rules
        return view

    def events(self, seat: int | None) -> list[Event]:
        return self.position.events

    def points(self) -> list[int]:
        return self.position.points

    def summary(self) -> Json:
        return {"winters": self._winters}
