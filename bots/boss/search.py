"""Plays a hunt out on the engine: the best action for the boss, the likely ones for its rivals."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from random import Random

from habits import RANK, Chances, Habits, swap_costs_prey
from outlook import Outlook
from tables import lay, likely_tables, result

from arena.sioux import Position

PATIENCE = 0.6
"""How much it counts against a card that it would also do well in a later hunt."""
TOP_PRICE = 2.4
"""What it costs, in prey, to part with a 13. The price of a card goes with its rank cubed."""
RAVEN_PRICE = 1.0
"""The same for the raven, with no lead to guard."""
RAVEN_PRICE_OF_LEAD = 0.15
"""What each prey of lead adds to that."""
HALF_PRICE_AT = 3.0
"""The prey still to be hunted at which cards cost half, as the winter may end before their turn."""
WHIM = 0.1
"""Actions this close, in prey, are chosen among by lot. Two bosses would otherwise keep tying."""


class Search:
    """The search for one decision. Every worth is on the scale of `Outlook`."""

    def __init__(self, position: Position, seat: int, habits: Habits, rng: Random) -> None:
        self.steps = 0
        """How often the engine has been stepped."""
        self._root = position
        self._seat = seat
        self._habits = habits
        self._rng = rng
        self._outlook = outlook = Outlook(position, seat)
        self._known: dict[object, float] = {}

        self._one_prey = outlook.of_one_prey(position)
        to_go = outlook.to_go(position, position.totals)
        # What is left in a hand matters only if neither a refill nor the winter's end comes first.
        self._lasting = to_go / (to_go + HALF_PRICE_AT)
        if min(map(len, position.hands)) <= (position.phase == "hunt"):
            self._lasting = 0

    def best_action(self, width: int) -> str:
        """Search, trying each card in hand against at most `width` tables."""
        root = self._root
        if root.phase != "hunt":
            worths = self._actions(root)
        elif all(len(hand) == 2 for hand in root.hands):
            worths = self._last_two_hunts()
        else:
            worths = self._hunt(width)
        whim = WHIM * self._one_prey
        return max(worths, key=lambda action: worths[action] + whim * self._rng.random())

    def _hunt(self, width: int) -> dict[str, float]:
        root, me = self._root, self._seat
        hand = root.hands[me]
        hunter_about = any("hunter" in cards for cards in root.hands)
        now, later = dict.fromkeys(hand, 0.0), dict.fromkeys(hand, 0.0)
        results: dict[object, float] = {}
        for top, table in likely_tables(self._forecasts(), hunter_about, width, self._rng).items():
            for card in hand:
                key = result(lay(top, me, card, hunter_about))
                worth = results.get(key)
                if worth is None:
                    cards = [*table.cards[:me], card, *table.cards[me:]]
                    worth = results[key] = self._after(root, cards)
                now[card] += table.now * worth
                later[card] += table.later * worth
        patience = PATIENCE * self._lasting
        return {card: now[card] - patience * later[card] - self._price(card) for card in hand}

    def _last_two_hunts(self) -> dict[str, float]:
        """The cards not played now make the next hunt, so no table can stand for another."""
        forecasts, me = self._forecasts(), self._seat
        hand = self._root.hands[me]
        return {card: self._expected(self._root, {**forecasts, me: {card: 1}}) for card in hand}

    def _actions(self, position: Position) -> dict[str, float]:
        """The worth of each sensible action after a reveal. A seat not asked has only ''."""
        me = self._seat
        choices = position.choices()
        guesses = {
            seat: self._guess(position, seat, legal)
            for seat, legal in enumerate(choices)
            if legal and seat != me
        }
        prices = dict.fromkeys(choices[me] or [""], 0.0)
        if position.phase == "duel" and choices[me]:
            # All cards but the raven do the same in a duel.
            spare = min((card for card in prices if card != "raven"), key=RANK.__getitem__)
            prices = {card: self._price(card) for card in ("raven", spare) if card in prices}
        return {
            action: self._expected(position, {**guesses, me: {action: 1}}) - price
            for action, price in prices.items()
        }

    def _expected(self, position: Position, chances: Mapping[int, Chances]) -> float:
        """The mean worth of one step, in which each seat acts by its `chances`."""
        by_seat = [chances.get(seat, {"": 1}).items() for seat in range(position.players)]
        worth = 0.0
        for line in product(*by_seat):
            actions, odds = zip(*line, strict=True)
            worth += prod(odds) * self._after(position, actions)
        return worth

    def _after(self, position: Position, actions: Sequence[str]) -> float:
        """The worth of taking `actions`, and then playing well until the next hunt."""
        self.steps += 1
        trial = position.copy()
        asked = trial.choices()
        trial.step([action if asked[seat] else None for seat, action in enumerate(actions)])
        if trial.phase == "shaman":
            return max(self._actions(trial).values())
        # Prices stand in for hands, so of these the key has only what can stop a swap.
        key = trial.phase, trial.winter, trial.claimant, *trial.totals, *trial.points
        for seat in trial.tied or ():
            key += (seat, "raven" in trial.hands[seat])
        worth = self._known.get(key)
        if worth is None:
            if trial.phase in ("hunt", "over"):
                worth = self._outlook.of(trial)
            else:
                worth = max(self._actions(trial).values())
            self._known[key] = worth
        return worth

    def _forecasts(self) -> dict[int, Chances]:
        rivals = [seat for seat in range(self._root.players) if seat != self._seat]
        return {seat: self._habits.next_card(self._root, seat) for seat in rivals}

    def _guess(self, position: Position, seat: int, legal: Sequence[str]) -> Chances:
        """What a rival will do after a reveal."""
        if position.phase == "shaman":
            return {legal[-1]: 1}
        if not position.tied or "raven" not in position.hands[seat]:
            return {legal[0]: 1}
        costly = swap_costs_prey(position.totals, position.tied, seat)
        fights = self._habits.fights(seat, position.phase, costly)
        if position.phase == "challenge":
            return {"challenge": fights, "accept": 1 - fights}
        return {"raven": fights, legal[1]: 1 - fights}

    def _price(self, card: str) -> float:
        """What the boss loses by not having `card` later."""
        if card == "raven":
            totals = self._root.totals
            lead = sum(max(0, totals[self._seat] - total) for total in totals) / (len(totals) - 1)
            prey = RAVEN_PRICE + RAVEN_PRICE_OF_LEAD * lead
        else:
            prey = TOP_PRICE * (RANK[card] / 13) ** 3
        return prey * self._one_prey * self._lasting
