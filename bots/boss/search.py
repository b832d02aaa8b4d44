"""Plays a hunt out on the engine: the best action for the boss, the likely ones for its rivals."""

from collections.abc import Sequence
from itertools import product
from math import prod

from habits import RANK, Chances, Habits, swap_costs_prey
from outlook import Outlook
from tables import lay, likely_tables, result

from arena.sioux import Position

KEEP = 0.6
STATIC = 0.6
RAVEN = 1.0
RAVEN_LEAD = 0.15
FADE = 3.0
POWER = 3.0


class Search:
    """The search for one decision."""

    def __init__(self, position: Position, seat: int, habits: Habits) -> None:
        self._root = position
        self._seat = seat
        self._habits = habits
        self._outlook = outlook = Outlook(position, seat)
        self._known: dict[object, float] = {}
        self.steps = 0

        totals = position.totals
        to_go = outlook.to_go(position, totals)
        self._lasts = to_go / (to_go + FADE)
        poorer = [total - 2 * (other == seat) for other, total in enumerate(totals)]
        self.prey = abs(outlook.of(position) - outlook.given(position, poorer)) / 2
        lead = sum(max(0, totals[seat] - total) for total in totals) / (len(totals) - 1)
        self._prices = {
            card: self.prey * self._lasts * STATIC * 4 * (RANK[card] / 13) ** POWER
            for card in position.hands[seat]
        }
        self._prices["raven"] = self.prey * self._lasts * (RAVEN + RAVEN_LEAD * lead)

    def worths(self, legal: Sequence[str]) -> dict[str, float]:
        if self._root.phase == "hunt":
            return self._hunt()
        return self._actions(self._root)

    def _hunt(self) -> dict[str, float]:
        position, me = self._root, self._seat
        hand = position.hands[me]
        hunter_about = any("hunter" in cards for cards in position.hands)
        forecasts = {
            seat: self._habits.next_card(position, seat)
            for seat in range(position.players)
            if seat != me
        }
        now, later = dict.fromkeys(hand, 0.0), dict.fromkeys(hand, 0.0)
        worths: dict[object, float] = {}
        for top, table in likely_tables(forecasts, hunter_about).items():
            for card in hand:
                key = result(lay(top, me, card, hunter_about))
                worth = worths.get(key)
                if worth is None:
                    cards = [*table.cards[:me], card, *table.cards[me:]]
                    worth = worths[key] = self._after(position, cards)
                now[card] += table.now * worth
                later[card] += table.later * worth
        keep = KEEP * self._lasts
        return {card: now[card] - keep * later[card] - self._prices[card] for card in hand}

    def _after(self, position: Position, actions: Sequence[str | None]) -> float:
        self.steps += 1
        trial = position.copy()
        trial.step(
            [a if legal else None for a, legal in zip(actions, trial.choices(), strict=True)]
        )
        if trial.phase == "shaman":
            return max(self._actions(trial).values())
        key = (
            trial.phase,
            trial.winter,
            trial.claimant,
            *trial.totals,
            *trial.points,
            *(trial.tied or ()),
        )
        worth = self._known.get(key)
        if worth is None:
            if trial.phase in ("hunt", "over") or trial.hunt != self._root.hunt:
                worth = self._outlook.of(trial)
            else:
                worth = max(self._actions(trial).values())
            self._known[key] = worth
        return worth

    def _actions(self, position: Position) -> dict[str | None, float]:
        me = self._seat
        choices = position.choices()
        guesses = [
            self._guess(position, seat, legal) if legal and seat != me else {None: 1.0}
            for seat, legal in enumerate(choices)
        ]
        mine = choices[me] or (None,)
        duel = position.phase == "duel" and choices[me]
        if duel:
            cheapest = min((card for card in mine if card != "raven"), key=self._prices.get)
            mine = ("raven", cheapest) if "raven" in mine else (cheapest,)
        worths = {}
        for action in mine:
            guesses[me] = {action: 1.0}
            worth = -self._prices[action] if duel else 0.0
            for line in product(*(guess.items() for guess in guesses)):
                actions, chances = zip(*line, strict=True)
                worth += prod(chances) * self._after(position, actions)
            worths[action] = worth
        return worths

    def _guess(self, position: Position, seat: int, legal: Sequence[str]) -> Chances:
        if position.phase == "shaman":
            return {legal[-1]: 1}
        if position.phase == "gift" or (position.phase == "duel" and legal[0] != "raven"):
            return {legal[0]: 1}
        costly = swap_costs_prey(position.totals, position.tied, seat)
        fights = self._habits.fights(seat, position.phase, costly)
        if position.phase == "challenge":
            return {"challenge": fights, "accept": 1 - fights}
        return {"raven": fights, legal[1]: 1 - fights}
