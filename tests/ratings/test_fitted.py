from itertools import combinations, permutations
from math import isfinite, log, log10
from random import Random
from statistics import NormalDist, mean

import numpy as np
import pytest
from pytest import approx

from arena.ratings import fitted
from arena.ratings.fitted import chance_first
from arena.ratings.lineups import Sums
from arena.ratings.results import Result, meetings
from benchmarks.in_memory import certainty, fit

ELO = 400 / log(10)


def match(a, b, wins=0, losses=0, draws=0):
    places = [(1, 2)] * wins + [(2, 1)] * losses + [(1, 1)] * draws
    return [Result((a, b), each) for each in places]


def simulate(elos, games, seats=4, seed=0):
    """Random tables, at which each pair has exactly Elo's odds."""
    chance = Random(seed)
    results = []
    for _ in range(games):
        table = chance.sample(range(len(elos)), seats)
        table.sort(key=lambda bot: ELO * log(chance.expovariate(1)) - elos[bot])
        results.append(Result(tuple(table), tuple(range(seats))))
    return results


def test_no_games():
    assert fit([]).players == []
    assert chance_first(fit([]), []) == []


def test_odds_of_three_to_one():
    found = fit(match(3, 8, wins=3000, losses=1000))
    half = 200 * log10(3)
    assert found.players == [3, 8]
    assert found.elo == approx([1500 + half, 1500 - half], abs=0.1)
    # Half the textbook error of log-odds, which is 1 / sqrt(n p q).
    error = ELO / (4000 * 0.75 * 0.25) ** 0.5 / 2
    assert found.error == approx([error, error], rel=0.01)
    assert found.high[0] - found.elo[0] == approx(1.96 * error, rel=0.01)
    assert found.elo[0] - found.low[0] == approx(1.96 * error, rel=0.01)


def test_a_draw_is_half_a_win():
    drawn, decided = match(0, 1, wins=200, draws=200), match(0, 1, wins=300, losses=100)
    assert fit(drawn).elo == approx(fit(decided).elo, abs=0.5)


def test_the_order_of_games_and_pairs_does_not_matter():
    games = simulate([0, 50, 100, 200, 300, 400], 200)
    assert fit(games)[:-3] == fit(Random(1).sample(games, len(games)))[:-3]


def test_the_numbering_of_players_does_not_matter():
    games = simulate([0, 50, 100, 200, 300, 400], 200)
    renamed = [Result(tuple(90 - bot for bot in table), places) for table, places, *_ in games]
    assert fit(renamed).elo[::-1] == approx(fit(games).elo)
    assert fit(renamed).error[::-1] == approx(fit(games).error)


@pytest.mark.filterwarnings("error")
def test_rounding_does_not_upset_a_perfect_record_at_one_table():
    orders = [(1, *order) for order in permutations((2, 3, 4))] * 10
    for games in range(20, 40):
        results = [Result((0, 2, 3, 4), order) for order in orders[:23]]
        results += [Result((1, 2, 3, 4), order) for order in orders[:games]]
        assert all(0 < error < 1000 for error in fit(results).error)


def test_a_perfect_score_is_finite_and_grows_with_the_evidence():
    fits = [fit(match(0, 1, wins)) for wins in (1, 10, 100, 10_000)]
    assert all(isfinite(end) for found in fits for end in found.low + found.high)
    best = [found.elo[0] for found in fits]
    assert 1500 < best[0] < best[1] < best[2] < best[3]


def test_a_long_chain_of_perfect_scores():
    found = fit([game for bot in range(59) for game in match(bot, bot + 1, wins=300)])
    assert found.elo == sorted(found.elo, reverse=True)
    assert all(map(isfinite, found.elo + found.error))


def test_groups_that_never_met_are_rated_apart():
    small, large = match(1, 5, 30, 10), match(2, 3, 30, 10) + match(3, 9, 20, 20)
    found = fit(small + large)
    assert found.groups == [[2, 3, 9], [1, 5]]
    elo = dict(zip(found.players, found.elo, strict=True))
    assert [mean(elo[bot] for bot in group) for group in found.groups] == approx([1500, 1500])
    # Nothing but the spread of the field says how the groups compare.
    assert min(found.error) > 1.5 * max(fit(small).error)
    assert fit(small + large + match(5, 9, draws=1)).groups == [[1, 2, 3, 5, 9]]


def test_the_pairs_of_one_game_count_for_less_than_separate_games():
    games = simulate([0] * 10, 1000, seats=5)
    duels = [Result((a, b), (-won, won)) for game in games for a, b, won in meetings(game)]
    # A rank among five has twice the variance of four coin flips.
    assert mean(fit(games).error) / mean(fit(duels).error) == approx(2**0.5, rel=0.03)


def test_draws_narrow_an_interval_once_there_are_enough_of_them():
    def share_of_coin_tosses(wins, draws):
        tosses = match(0, 1, wins + draws // 2, wins + draws // 2)
        return fit(match(0, 1, wins, wins, draws)).error[0] / fit(tosses).error[0]

    assert share_of_coin_tosses(0, 2) > 0.9
    assert share_of_coin_tosses(400, 3200) == approx(0.2**0.5, rel=0.02)
    assert 0.02 < share_of_coin_tosses(0, 4000) < 0.07


@pytest.mark.parametrize("wins", [3, 30, 300])
def test_a_perfect_score_is_no_surer_than_coin_tosses_allow(wins):
    _, sure = certainty([0, 1], match(0, 1, wins))
    assert sure.scores[0] == approx((wins / (wins + 1.96**2), 1), rel=0.01)


@pytest.mark.parametrize("seats", [2, 4])
def test_intervals_hold_the_truth(seats):
    truth = np.linspace(1300, 1700, 20)
    fits = [fit(simulate(truth.tolist(), 300, seats, seed)) for seed in range(50)]
    held = np.mean([(found.low <= truth) & (truth <= found.high) for found in fits])
    assert 0.93 <= held <= 0.97


def division(elos, draws, games, seed):
    """A round robin for two seats with Elo's odds, in which equals draw so often; and the truth."""
    chance, results = Random(seed), []
    for a, b in list(combinations(range(len(elos)), 2)) * games:
        score = 1 / (1 + 10 ** ((elos[b] - elos[a]) / 400))
        drawn = 2 * draws * min(score, 1 - score)
        weights = [score - drawn / 2, drawn, 1 - score - drawn / 2]
        results.append(Result((a, b), chance.choices([(1, 2), (1, 1), (2, 1)], weights)[0]))
    return results, 1500 + np.array(elos) - np.mean(elos)


def test_a_field_that_mostly_draws_keeps_its_spread():
    events = [division(np.linspace(-70, 70, 8), 0.8, 8, seed) for seed in range(40)]
    fits, truth = [fit(games) for games, _ in events], events[0][1]
    assert np.mean([np.std(found.elo) for found in fits]) == approx(truth.std(), rel=0.12)
    assert 0.94 <= np.mean([(found.low <= truth) & (truth <= found.high) for found in fits]) < 0.99
    # With 56 coin tosses each, an interval would be about 140 wide.
    assert np.mean([np.subtract(found.high, found.low) for found in fits]) < 100


@pytest.mark.parametrize("gap", [-700, 700])
def test_an_outlier_is_not_drawn_into_the_field(gap):
    events = [division([gap, *np.linspace(-80, 80, 11)], 0.5, 6, seed) for seed in range(20)]
    fits, true = [fit(games) for games, _ in events], events[0][1][0]
    assert mean(found.elo[0] for found in fits) == approx(true, abs=70)
    assert sum(found.low[0] <= true <= found.high[0] for found in fits) >= 18


def test_the_interval_of_a_one_sided_record_reaches_further_outward():
    found = fit(match(0, 1, wins=18, losses=2))
    assert found.high[0] - found.elo[0] > 1.3 * (found.elo[0] - found.low[0])
    # A bot 600 above its rival loses two of twenty or more in one match of eight.
    assert 1500 < found.low[0] < found.elo[0] < 1800 < found.high[0]
    assert 3000 - found.low[1] == approx(found.high[0])


@pytest.mark.parametrize("wins", [350, 650])
def test_one_sided_games_that_do_not_balance_do_not_run_away_with_a_perfect_score(wins):
    first_round = match(0, 1, 15) + match(0, 2, 15) + match(1, 2, 8, 7)
    later = match(1, 2, wins, 1000 - wins), match(2, 1, wins, 1000 - wins)
    raced = [game._replace(fillers={game.players[1]}) for games in later for game in games]
    first_round = [game._replace(fillers=()) for game in first_round]
    before = fit(first_round)
    assert before.low[0] < fit(first_round + raced).elo[0] < before.high[0]


@pytest.mark.filterwarnings("error")
def test_any_mix_of_races_and_other_games_has_finite_ratings():
    for chance in map(Random, range(100)):
        bots, games = range(chance.randint(3, 8)), match(0, 1, 1)
        for _ in range(3):
            skills, spread = [chance.gauss(0, 1) for _ in bots], chance.choice([0, 3, 30])
            fillers = chance.choice([None, *[chance.sample(bots, 2)] * 3])
            for table in (chance.sample(bots, 3) for _ in range(chance.choice([1, 5, 40]))):
                places = [chance.gauss(spread * skills[bot], 1) for bot in table]
                games.append(Result(tuple(table), tuple(places), fillers))
        found = fit(games)
        assert np.isfinite([found.elo, found.low, found.high]).all()


@pytest.mark.filterwarnings("error")
def test_a_long_chain_of_perfect_scores_keeps_its_order():
    bots, (a, b), games = 300, np.triu_indices(300, 1), 100
    won = Sums().add(match(0, 1, games))
    pairs = np.column_stack([a, b, np.tile(won.pairs[0, 1], (len(a), 1))])
    own = [(bots - 1 - at, at) @ np.array([won.moments[0], won.moments[1]]) for at in range(bots)]
    found = fitted.fit(pairs, pairs[:0], np.column_stack([range(bots), own]))
    assert found.elo == sorted(found.elo, reverse=True) and np.isfinite(found.high).all()


def test_a_bot_that_has_met_only_an_unrated_filler_is_left_out():
    games = [Result((1, 2), (1, 2), ()), Result((3, 4), (1, 2), {4}), Result((5, 1), (1, 2), {1})]
    assert fit(games).players == [1, 2, 5]


def test_the_error_between_groups_is_not_stretched():
    found = fit(match(0, 1, 500, 500) + match(2, 3, 500) + match(4, 5, 500))
    assert found.high[0] - found.elo[0] == approx(1.96 * found.error[0], rel=0.05)


def test_the_chance_of_one_of_two_follows_the_normal_curve():
    found = fit(match(0, 1, 55, 45))
    ahead = NormalDist().cdf((found.elo[0] - 1500) / found.error[0])
    assert chance_first(found, [0, 1]) == approx([ahead, 1 - ahead], abs=0.01)


def test_equals_share_the_chance():
    found = fit([Result((0, 1, 2, 3), (1, 1, 1, 1))] * 10)
    assert chance_first(found, found.players) == approx([0.25] * 4, abs=0.01)


def test_the_chance_is_among_those_asked_for_in_any_order():
    found = fit(simulate([0, 10, 20, 600], 300))
    assert chance_first(found, found.players) == [0, 0, 0, 1]
    chances = chance_first(found, [0, 1, 2])
    assert sum(chances) == approx(1)
    assert chance_first(found, [2, 1, 0]) == chances[::-1]
    assert chance_first(found, [0]) == [1]


def test_a_little_known_bot_may_be_first_despite_a_lower_rating():
    games = simulate([100, 50, 0, 0, -50, -100], 3000)
    found = fit([*games, Result((6, 2, 3, 4), (2, 1, 3, 4))])
    _, known, unknown = chance_first(found, [0, 1, 6])
    assert found.elo[6] < found.elo[0]
    assert known < 0.02
    assert 0.1 < unknown < 0.5


def company_matters(bots, tables, games, seed):
    """Equal bots, each of which does better or worse in each company by a lasting amount."""
    chance, results = Random(seed), []
    for _ in range(tables):
        table = tuple(sorted(chance.sample(range(bots), 4)))
        company = Random(f"{seed} {table}")
        form = [company.gauss(0, 1) for _ in table]
        for _ in range(games):
            results.append(Result(table, tuple(each + chance.gauss(0, 1) for each in form)))
    return results


def test_many_games_at_few_tables_do_not_pass_for_certainty():
    fits = [fit(company_matters(24, 48, 20, seed)) for seed in range(8)]
    assert np.mean([np.abs(np.array(f.elo) - 1500) < 1.96 * np.array(f.error) for f in fits]) > 0.92
    assert all(mean(found.tables) < 10 for found in fits)


def test_a_long_match_does_not_outweigh_many_tables():
    games = simulate([0] * 12, 600)
    rout = [Result((0, 1, 2, 3), (4, 3, 2, 1))] * 500
    assert fit(games + rout).elo == approx(fit(games).elo, abs=15)


def test_one_lucky_game_does_not_make_a_favourite():
    games = [
        *simulate(np.linspace(-100, 100, 20).tolist(), 1000),
        Result((20, 0, 1, 2), (1, 2, 3, 4)),
    ]
    found = fit(games)
    assert found.elo[20] < found.elo[15]
    assert chance_first(found, found.players)[20] < 0.3
