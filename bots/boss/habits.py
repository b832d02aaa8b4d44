"""What the rivals will do next, learned from what they have done in this game."""

from collections.abc import Iterable, Sequence

from arena.sioux import VALUES, Event, Position

Chances = dict[str, float]
"""How likely each action is."""

# The shaman's half keeps it apart from the cards of fixed value.
RANK = {**VALUES, "shaman": 7.5, "hunter": 14}

PRIOR = {
    "any": 0.3,
    "leans high": 0.15,
    "highest": 0.15,
    "high three": 0.08,
    "lowest": 0.04,
    "low three": 0.06,
    "waits": 0.08,
    "echoes": 0.06,
    "chases": 0.08,
}
"""The habits that a rival may have in a hunt, and the belief in each before its first card."""

SLIP = 0.04
"""How often a rival is expected to break its habit."""
DOUBT = 0.01
"""The share of belief that returns to the prior each hunt, since a rival may change its ways."""


class Habits:
    """Beliefs about every seat, kept up by Bayes' rule."""

    def __init__(self, players: int) -> None:
        self._beliefs = [dict(PRIOR) for _ in range(players)]
        self._guesses: dict[int, dict[str, Chances]] = {}
        self._last_high = RANK["hunter"]
        # By seat, phase and whether the swap would cost it prey: times it fought, times it could.
        self._fights: dict[tuple[int, str, bool], tuple[int, int]] = {}
        self._totals = [0] * players
        self._with_raven: list[int] = []

    def watch(self, events: Iterable[Event]) -> None:
        """Learn from what happened since the last turn."""
        for event in events:
            if event["type"] == "reveal":
                self._grade_guesses(event["cards"])
                self._last_high = max(map(RANK.__getitem__, event["cards"]))
            elif event["type"] == "prey":
                self._totals = event["totals"]
            elif event["type"] == "challenge":
                self._with_raven = [seat for seat in event["seats"] if event["actions"][seat]]
                self._count_fights("challenge", event["seats"], event["actions"])
            elif event["type"] == "duel":
                self._count_fights("duel", event["seats"], event["cards"])

    def next_card(self, position: Position, seat: int) -> Chances:
        """The chance of each card that `seat` may reveal now. The next reveal grades the guess."""
        hand = position.hands[seat]
        guesses = self._guesses[seat] = _guess(position, seat, self._last_high)
        chances = dict.fromkeys(hand, SLIP / len(hand))
        for habit, belief in self._beliefs[seat].items():
            for card, chance in guesses[habit].items():
                chances[card] += (1 - SLIP) * belief * chance
        return chances

    def fights(self, seat: int, phase: str, costly: bool) -> float:
        """The chance that `seat`, holding a raven, challenges a swap or lays the raven."""
        fought, could = self._fights.get((seat, phase, costly), (0, 0))
        return (fought + (0.75 if costly else 0.25)) / (could + 1)

    def _grade_guesses(self, cards: Sequence[str]) -> None:
        for seat, guesses in self._guesses.items():
            slip = SLIP / len(guesses["any"])
            fits = {
                habit: belief * (slip + (1 - SLIP) * guesses[habit].get(cards[seat], 0))
                for habit, belief in self._beliefs[seat].items()
            }
            scale = (1 - DOUBT) / sum(fits.values())
            self._beliefs[seat] = {
                habit: fit * scale + DOUBT * PRIOR[habit] for habit, fit in fits.items()
            }
        self._guesses = {}

    def _count_fights(self, phase: str, tied: Sequence[int], actions: Sequence[str]) -> None:
        for seat in self._with_raven:
            key = seat, phase, swap_costs_prey(self._totals, tied, seat)
            fought, could = self._fights.get(key, (0, 0))
            self._fights[key] = fought + (actions[seat] in ("challenge", "raven")), could + 1


def swap_costs_prey(totals: Sequence[int], tied: Sequence[int], seat: int) -> bool:
    one, other = tied
    return totals[seat] > min(totals[one], totals[other])


def _guess(position: Position, seat: int, last_high: float) -> dict[str, Chances]:
    """What `seat` would play under each habit."""
    hands, totals = position.hands, position.totals
    hand = sorted(hands[seat], key=RANK.__getitem__)
    best = hand[-1]

    squares = [RANK[card] ** 2 for card in hand]
    all_squares = sum(squares)

    sure = 1.0
    for other in hands:
        if other is not hands[seat]:
            sure *= len([card for card in other if RANK[card] < RANK[best]]) / len(other)
    spare = hand[1] if hand[0] == "raven" and len(hand) > 1 else hand[0]
    strikes = sure**3

    gaps = [abs(RANK[card] - last_high) for card in hand]
    nearest = min(gaps) + 0.5

    leaders_best = max(hands[totals.index(max(totals))], key=RANK.__getitem__)
    match = "raven" if leaders_best == "hunter" else leaders_best
    behind = max(totals) - totals[seat] > 3

    return {
        "any": _evenly(hand),
        "leans high": {
            card: square / all_squares for card, square in zip(hand, squares, strict=True)
        },
        "highest": {best: 1},
        "high three": _evenly(hand[-3:]),
        "lowest": {hand[0]: 1},
        "low three": _evenly(hand[:3]),
        "waits": {best: 1} if spare == best else {best: strikes, spare: 1 - strikes},
        "echoes": _evenly([card for card, gap in zip(hand, gaps, strict=True) if gap <= nearest]),
        "chases": {match: 1} if behind and match in hand else _evenly(hand[-3:]),
    }


def _evenly(cards: Sequence[str]) -> Chances:
    return dict.fromkeys(cards, 1 / len(cards))
