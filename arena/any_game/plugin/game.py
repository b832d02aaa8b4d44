"""Nerve, a bluffing game with one hidden card. rules.md explains it."""

from collections.abc import Sequence
from pathlib import Path

from arena.game import Chance, Event, Game, Json, State

DECK = range(1, 11)


class NerveState(State):
    def __init__(self, seats: int, deals: int, chance: Chance) -> None:
        self.seats, self.deals, self.chance = seats, deals, chance
        self.deal, self.chips = 0, [0] * seats
        self.news: list[Event] = []
        self.deal_again()

    def deal_again(self) -> None:
        self.cards = self.chance.shuffled(DECK)[: self.seats]  # All luck must come from `chance`.
        self.to_speak = [(self.deal + seat) % self.seats for seat in range(self.seats)]
        self.staying: list[int] = []
        self.deal += 1
        self.news.append({"type": "deal", "number": self.deal})

    def choices(self) -> list[tuple[str, ...]]:
        """One seat at a time has a choice. Give several one, and they choose at once."""
        return [("fold", "stay") if seat == self.to_speak[0] else () for seat in range(self.seats)]

    def step(self, actions: Sequence[str | None]) -> None:
        seat = self.to_speak.pop(0)
        self.news = [{"type": actions[seat], "seat": seat}]
        if actions[seat] == "stay":
            self.staying.append(seat)
        if not self.to_speak:
            self.settle()

    def settle(self) -> None:
        if self.staying:
            winner = max(self.staying, key=lambda seat: self.cards[seat])
            stakes = [3 if seat in self.staying else 1 for seat in range(self.seats)]
            self.chips = [chips - stake for chips, stake in zip(self.chips, stakes, strict=True)]
            self.chips[winner] += sum(stakes)
            shown = self.shown(self.staying if len(self.staying) > 1 else [])
            self.news.append({"type": "win", "seat": winner, "pot": sum(stakes), "cards": shown})
        self.over = self.deal == self.deals
        if not self.over:
            self.deal_again()

    def shown(self, seats: Sequence[int]) -> list[int | None]:
        return [card if seat in seats else None for seat, card in enumerate(self.cards)]

    def view(self, seat: int | None) -> Json:
        """A seat sees only its own card. Spectators, who watch afterwards, see them all."""
        cards = self.shown(range(self.seats) if seat is None else [seat])
        return {"deal": self.deal, "cards": cards, "staying": self.staying, "chips": self.chips}

    def events(self, seat: int | None) -> list[Event]:
        return self.news  # These hold no secret, so all get the same.

    def points(self) -> list[int]:
        return self.chips


class Nerve(Game):
    name = "nerve"
    defaults = {"deals": 12}  # An organiser changes it with --rule deals=30.
    rules_page = Path(__file__).with_name("rules.md")

    def check(self, rules: Json) -> None:
        if type(rules["deals"]) is not int or not 1 <= rules["deals"] <= 1000:
            raise ValueError("deals must be a whole number from 1 to 1000")

    def seat_counts(self, rules: Json) -> range:
        return range(2, 9)

    def start(self, seats: int, rules: Json, chance: Chance) -> NerveState:
        return NerveState(seats, rules["deals"], chance)
