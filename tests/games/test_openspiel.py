from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from arena.game import Chance
from arena.plugins import Plugin
from arena.records import Limits
from arena.referee.game import referee
from arena.rulesets import Play, make_ruleset
from benchmarks.synthetic import RandomSeat


def rules_of(call):
    return make_ruleset(Plugin(f"openspiel:{call}"))


def test_random_tic_tac_toe_has_its_known_odds():
    rules, rng = rules_of("tic_tac_toe"), Random(1)
    games = [referee([RandomSeat(rng)] * 2, b"", rules, Limits()) for _ in range(4000)]
    places = Counter(tuple(seat.place for seat in game.seats) for game in games)
    assert places[1, 2] / 4000 == pytest.approx(0.585, abs=0.02)
    assert places[1, 1] / 4000 == pytest.approx(0.127, abs=0.015)


# The chance of a bet at equilibrium, by card and by the passes and bets so far. The rest are 0.
BETS = {
    "2pb": 1,
    "1pb": Fraction(1, 3),
    "2p": 1,
    "2b": 1,
    "1b": Fraction(1, 3),
    "0p": Fraction(1, 3),
}


def test_kuhn_poker_costs_the_opener_an_eighteenth_at_equilibrium():
    """Both seats choose from their own views alone."""

    def value(draws, moves):
        play = Play(rules_of("kuhn_poker"), 2, Chance(draws=draws))
        for move in moves:
            play.step(move)
        if play.state.over:
            return play.points()[0]
        seat = len(moves) % 2
        bets = BETS.get(play.view(seat)["information_state"], 0)
        return sum(
            odds * value(draws, [*moves, [action if each == seat else None for each in (0, 1)]])
            for action, odds in (("Bet", bets), ("Pass", 1 - bets))
        )

    deals = list(product(range(3), range(2)))
    assert Fraction(sum(value(draws, []) for draws in deals), len(deals)) == Fraction(-1, 18)


def test_a_rivals_card_changes_nothing_that_a_seat_is_told():
    deals = [Play(rules_of("kuhn_poker"), 2, Chance(draws=[0, rival])) for rival in (0, 1)]
    assert (deals[0].view(0), deals[0].events(0)) == (deals[1].view(0), deals[1].events(0))
    assert deals[0].view(1) != deals[1].view(1)


def test_a_tournament_of_simultaneous_moves(arena):
    game = ("--game", "openspiel:goofspiel(players=3,num_cards=6)")
    for name in "ab":
        arena(*game, "new", name)
    rows = arena.json(*game, "tournament", "a", "b", "random", "--rounds", 2)["rows"]
    assert [(row["games"], row["faults"]) for row in rows] == [(2, 0)] * 3
    assert arena.json("verify")["ok"]
    assert "a plays [P" in arena("replay", 1).out
    assert "seats 3 bots, not 2" in arena("match", "a", "b", status=2).err


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("catch", "it is for 1"),
        ("tiny_hanabi", "nobody to beat"),
        ("negotiation", "its own random numbers"),
        ("mfg_crowd_modelling", "a crowd"),
        ("tic_tac_to", "Did you mean 'tic_tac_toe'?"),
        ("goofspiel(cards=3)", "Check its parameters"),
    ],
)
def test_a_game_that_does_not_suit_is_refused_with_the_reason(arena, call, reason):
    assert reason in arena("plugin", "check", f"openspiel:{call}", status=2).err
