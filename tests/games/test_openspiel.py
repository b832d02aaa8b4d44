import os
import re
from collections import Counter
from fractions import Fraction
from importlib import import_module
from itertools import product
from pathlib import Path
from random import Random

import pytest

from arena.game import Chance
from arena.plugins import Plugin
from arena.records import Limits
from arena.referee.game import referee
from arena.rulesets import Play, make_ruleset
from benchmarks.synthetic import RandomSeat
from tests.games.writing import KUHN_BETS
from tests.web.hosting import text_of

# It has no build for the newest Python. CI runs these tests only where it must be there.
pyspiel = import_module("pyspiel") if os.environ.get("CI") else pytest.importorskip("pyspiel")


def rules_of(call):
    return make_ruleset(Plugin(f"openspiel:{call}"))


def test_random_tic_tac_toe_has_its_known_odds():
    rules, rng = rules_of("tic_tac_toe"), Random(1)
    games = [referee([RandomSeat(rng)] * 2, b"", rules, Limits()) for _ in range(4000)]
    places = Counter(tuple(seat.place for seat in game.seats) for game in games)
    assert places[1, 2] / 4000 == pytest.approx(0.585, abs=0.02)
    assert places[1, 1] / 4000 == pytest.approx(0.127, abs=0.015)


def test_kuhn_poker_costs_the_opener_an_eighteenth_at_equilibrium():
    """Both seats choose from their own views alone."""

    def value(draws, moves):
        play = Play(rules_of("kuhn_poker"), 2, Chance(draws=draws))
        for move in moves:
            play.step(move)
        if play.state.over:
            return play.points()[0]
        seat = len(moves) % 2
        bets = KUHN_BETS.get(play.view(seat)["information_state"], 0)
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


def random_steps(call, most=60):
    """The game after each move, with the seat that moved and its action."""
    rules, rng = rules_of(call), Random(3)
    play = Play(rules, rules.seats()[0], Chance(3))
    while not play.over and (most := most - 1):
        actions = [rng.choice(legal) if legal else None for legal in play.choices()]
        play.step(actions)
        yield play, *next((seat, each) for seat, each in enumerate(actions) if each)


# The oldest release of OpenSpiel that works here has no go_fish.
OPEN_MOVES = {"crazy_eights", "dou_dizhu", "gin_rummy", "spades"} | (
    {"go_fish"} & set(pyspiel.registered_names())
)


@pytest.mark.parametrize("call", sorted(OPEN_MOVES))
def test_every_seat_is_told_an_open_move_and_no_drawn_card(call):
    for play, mover, action in random_steps(call):
        told = [play.events(seat) for seat in range(play.seats)]
        assert told == [[{"type": "move", "seat": mover, "action": action}]] * play.seats


def test_only_the_two_cards_that_go_into_the_skat_are_not_told():
    steps = [(action, bool(play.events(0))) for play, _, action in random_steps("skat")]
    bids = next(n for n, (action, _) in enumerate(steps, 1) if action != "unknown/pass")
    assert [n for n, (_, told) in enumerate(steps) if not told] == [bids, bids + 1]
    assert len(steps) > bids + 4


@pytest.mark.parametrize("call", ["coin_game", "dark_chess", "phantom_go", "rbc"])
def test_where_moves_are_not_open_a_seat_is_told_what_it_sees_after_each(call):
    for play, _, _ in random_steps(call):
        for seat in (0, 1):
            seen = play.view(seat)["observation"]
            assert play.events(seat) == [{"type": "observation", "observation": seen}]


@pytest.mark.parametrize(("call", "moves"), [("dark_chess", 1), ("phantom_go", 1), ("rbc", 2)])
def test_a_hidden_opening_changes_nothing_that_the_rival_is_told(call, moves):
    def told(index):
        play = Play(rules_of(call), 2, Chance())
        rival = play.choices().index([])
        for _ in range(moves):
            play.step([legal[index] if legal else None for legal in play.choices()])
            yield play.events(rival)

    assert list(told(0)) == list(told(1))


@pytest.mark.slow
def test_the_site_of_leduc_poker_can_be_followed(arena):
    arena("--game", "openspiel:leduc_poker", "match", "random", "random", "--seed", "1")
    assert re.search(r"\(seat 1\) is dealt a (jack|queen|king) \(card \d\)", arena("replay", 1).out)
    arena("site", "site")
    index, rules, protocol = (
        text_of(Path(f"site/{page}.html").read_text("utf-8"))
        for page in ("index", "rules", "protocol")
    )
    assert "leduc_poker" in index and "a shared card is turned up" in rules
    assert '"legal": ["Call", "Raise"]' in protocol and "information_state" in protocol


@pytest.mark.parametrize(
    ("call", "moves", "board"),
    [
        (
            "kuhn_poker",
            ("Pass", "Bet"),
            "ann: a king (card 2)\nbob: a jack (card 0)\nPot: 3\nBets: Pass, Bet",
        ),
        (
            "leduc_poker",
            ("Raise",),
            "ann: a queen (card 2), 97 chips\nbob: a jack (card 0), 99 chips\nShared card: -\n"
            "Pot: 4\nFirst bets: Raise\nSecond bets: -",
        ),
    ],
)
def test_a_spectator_reads_a_poker_table_in_words(call, moves, board):
    play = Play(rules_of(call), 2, Chance(draws=[2, 0]))
    for move in moves:
        play.step([move if legal else None for legal in play.choices()])
    assert play.game.narrator.board(play.view(None), ["ann", "bob"]) == board


def test_goofspiels_last_board_does_not_call_its_prizes_points():
    *_, (play, _, _) = random_steps("goofspiel(num_cards=4)")
    board = play.game.narrator.board(play.view(None), ["ann", "bob"])
    assert "Points" not in board and "prizes won" in board and "0 is ann" in board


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
