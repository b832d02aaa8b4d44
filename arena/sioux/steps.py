"""The steps of a hunt, in the order of the rules. Each either rests in a phase or goes on.

They change a position in place, and trust `Position.step` to have checked the actions. Bots search
with them, so the busiest use plain loops: over a handful of seats, these are quicker than
comprehensions, `enumerate`, `max` or `sorted`.
"""
# ruff: noqa: SIM113

from collections.abc import Callable, Sequence
from typing import Any

from arena.sioux.cards import HUNTER_PREY, SHAMAN_VALUES, WORTH, full_hands, pay, seats_with
from arena.sioux.events import prey_event
from arena.sioux.rules import WINTERS
from arena.sioux.state import State


def find_options(game: State) -> Sequence[Sequence[str]]:
    """Every seat's legal actions, forced ones included."""
    phase = game.phase
    if phase == "hunt":
        return game.hands
    options: list[Sequence[str]] = [()] * game.players
    if game.tied:
        for seat in game.tied:
            if phase == "duel":
                options[seat] = game.hands[seat]
            elif "raven" in game.hands[seat]:
                options[seat] = ("accept", "challenge")
    elif game.claimant is not None:
        level = seats_with(game.totals, game.totals[game.claimant])
        level.remove(game.claimant)
        options[game.claimant] = (*map(str, level), "decline")
    elif game.table:
        free = []
        for value in SHAMAN_VALUES:
            if value not in game.table:
                free.append(value)
        options[game.table.index("shaman")] = free
    return options


def _reveal(game: State, cards: list[str]) -> None:
    values = []
    seat = 0
    for hand in game.hands:
        card = cards[seat]
        hand.remove(card)
        values.append(WORTH[card])
        seat += 1
    game.table = cards
    game.events.append(
        {"type": "reveal", "winter": game.winter, "hunt": game.hunt, "cards": cards.copy()}
    )
    if "hunter" in cards:
        return _hunter_strikes(game, cards)
    if "shaman" in cards:
        if cards.count("shaman") == 1:
            game.phase = "shaman"
            return None
        game.events.append({"type": "shaman", "seats": seats_with(cards, "shaman"), "value": 6})
    return _compare(game, values)


def _hunter_strikes(game: State, cards: list[str]) -> None:
    hunter, ravens = cards.index("hunter"), seats_with(cards, "raven")
    if not ravens:
        _take(game, hunter, HUNTER_PREY, "hunter", [])
    elif len(ravens) == 1:
        _take(game, ravens[0], HUNTER_PREY, "theft", [hunter])
    else:
        game.events.append(prey_event(None, "ravens", [], 0, ravens, game.totals))
        _end_hunt(game)


def _value_shaman(game: State, actions: list[str | None]) -> None:
    assert game.table
    seat = game.table.index("shaman")
    values = []
    for card in game.table:
        values.append(WORTH[card])
    values[seat] = WORTH[value] if (value := actions[seat]) else 0
    game.events.append({"type": "shaman", "seats": [seat], "value": values[seat] or None})
    _compare(game, values)


def _compare(game: State, values: list[int]) -> None:
    high = second = 0
    for value in values:
        if value > high:
            high, second = value, high
        elif value > second:
            second = value
    if high > second:
        return _take(game, values.index(high), high - second, "highest", [], high, second)
    tied = seats_with(values, high)
    game.events.append(prey_event(None, "tie", [], 0, tied.copy(), game.totals, high, second))
    if len(tied) > 2:
        return _end_hunt(game)
    game.tied, game.phase = tied, "challenge"
    return None


def _challenge(game: State, actions: list[str | None]) -> None:
    assert game.tied
    if any(actions):
        game.events.append({"type": "challenge", "seats": game.tied.copy(), "actions": actions})
    if "challenge" in actions:
        game.phase = "duel"
    else:
        _swap(game, *game.tied)


def _duel(game: State, cards: list[str | None]) -> None:
    assert game.tied
    for seat in game.tied:
        if card := cards[seat]:
            game.hands[seat].remove(card)
    stopper = cards.index("raven") if cards.count("raven") == 1 else None
    game.events.append(
        {"type": "duel", "seats": game.tied.copy(), "cards": cards, "stopped_by": stopper}
    )
    if stopper is None:
        _swap(game, *game.tied)
    elif game.rules.raven_wins_prey:
        _take(game, stopper, 1, "raven", [])
    else:
        _end_hunt(game)


def _swap(game: State, one: int, other: int) -> None:
    prey, totals = game.prey, game.totals
    prey[one], prey[other] = prey[other], prey[one]
    totals[one], totals[other] = totals[other], totals[one]
    game.events.append({"type": "swap", "seats": [one, other], "totals": totals.copy()})
    if totals[one] == totals[other]:
        _end_hunt(game)
    else:
        _offer_gift(game, one if totals[one] > totals[other] else other)


def _take(
    game: State,
    seat: int,
    owed: int,
    reason: str,
    others: list[int],
    high: int | None = None,
    second: int | None = None,
) -> None:
    cards = pay(owed, game.supply)
    _add_prey(game, seat, cards)
    game.events.append(prey_event(seat, reason, cards, owed, others, game.totals, high, second))
    if cards:
        _offer_gift(game, seat)
    else:
        _end_hunt(game)


def _add_prey(game: State, seat: int, cards: list[int]) -> None:
    pile = game.prey[seat]
    pile += cards
    pile.sort(reverse=True)
    game.totals[seat] = sum(pile)


def _offer_gift(game: State, riser: int) -> None:
    if game.totals.count(game.totals[riser]) > 1:
        game.claimant, game.tied, game.phase = riser, None, "gift"
    else:
        _end_hunt(game)


def _gift(game: State, actions: list[str]) -> None:
    assert game.claimant is not None
    seat, giver, card = game.claimant, None, None
    if actions[seat] != "decline":
        giver = int(actions[seat])
        card = game.prey[giver].pop()
        game.totals[giver] -= card
        _add_prey(game, seat, [card])
    game.events.append(
        {
            "type": "gift",
            "seat": seat,
            "giver": giver,
            "card": card,
            "totals": game.totals.copy(),
        }
    )
    _end_hunt(game)


def _end_hunt(game: State) -> None:
    game.table = game.tied = game.claimant = None
    target = game.rules.target
    for total in game.totals:
        if total >= target:
            return _end_winter(game, "target")
    if game.hunt >= game.rules.max_hunts:
        return _end_winter(game, "max_hunts")
    game.hunt += 1
    game.phase = "hunt"
    if not all(game.hands):
        game.hands = full_hands(game.players, game.hunter)
        game.events.append({"type": "refill", "hands": full_hands(game.players, game.hunter)})
    return None


def _end_winter(game: State, reason: str) -> None:
    totals, ranked = game.totals, sorted(game.totals)
    # Unlike in the final ranking, a tie gives everyone in it the lower place.
    places = [game.players - ranked.index(total) for total in totals]
    earned = [game.rules.points_for(game.winter, place, game.players) for place in places]
    game.points = [old + new for old, new in zip(game.points, earned, strict=True)]
    game.events.append(
        {
            "type": "winter_end",
            "winter": game.winter,
            "hunts": game.hunt,
            "reason": reason,
            "totals": totals.copy(),
            "earned": earned,
            "points": game.points.copy(),
        }
    )
    if game.winter == WINTERS:
        game.phase = "over"
    else:
        game.hunter = places.index(1) if 1 in places else None
        start_winter(game, game.winter + 1)


def start_winter(game: State, winter: int) -> None:
    """Deal full hands, and return all prey."""
    game.winter, game.hunt, game.phase = winter, 1, "hunt"
    game.hands = full_hands(game.players, game.hunter)
    game.prey = [[] for _ in range(game.players)]
    game.totals = [0] * game.players
    stock = game.rules.prey_supply
    game.supply = None if stock is None else list(stock)
    game.events.append(
        {
            "type": "winter_start",
            "winter": winter,
            "hunter": game.hunter,
            "hands": full_hands(game.players, game.hunter),
        }
    )


STEPS: dict[str, Callable[[State, list[Any]], None]] = {
    "hunt": _reveal,
    "shaman": _value_shaman,
    "challenge": _challenge,
    "duel": _duel,
    "gift": _gift,
}
"""What applies the seats' actions in each phase."""
