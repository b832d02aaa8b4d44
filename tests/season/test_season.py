"""Whole seasons in any order, with the arena compared to a model after every step.

To add a feature, say in the model what it does, give `Season` a step for it, and list that step in
`offers`. A failure prints its steps, which can be pasted into a scripted season.
"""

import copy
import functools
from pathlib import Path
from unittest.mock import ANY

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.driver import QUICK
from tests.season.model import BROKEN, FUTURE, PAST, Format, Game, Model
from tests.season.product import REFUSED, Product, moment, status
from tests.web.editing import Editor

PEOPLE = ("ann", "bob", "cat", "dan")
TEAM_OF = {person: person for person in PEOPLE} | {"eve": "ann"}
"""With `eve`, team ann has one bot too many."""
PAIRS, TRIPLES, SWISS = Format(), Format(table_size=3, rounds=3), Format("swiss", rounds=4)
RACE = Format("race", table_size=3, rounds=0, settle=2, max_games=8)
FORMATS = (PAIRS, Format(rounds=1), Format(games=2), TRIPLES, SWISS, RACE)
SEED = ("--seed", "s" * 32)


def step(method):
    """Something that happens in a season. It is noted for the report, and the checks follow."""

    @functools.wraps(method)
    def checked(self, *arguments, **options):
        words = [*map(repr, arguments), *(f"{key}={value!r}" for key, value in options.items())]
        self.steps.append(f"season.{method.__name__}({', '.join(words)})")
        try:
            method(self, *arguments, **options)
            self.check()
        except Exception as error:
            error.add_note("\n".join(["The season so far:", *self.steps]))
            raise

    return checked


def offers(model, dice):
    """What may happen next: a weight, a step and its arguments.

    Steps are too costly to draw evenly. The weights favour chains such as interrupt, withdraw,
    resume, undo, and rulings that pile up on one bot.
    """
    pick, bots, names = dice.choice, list(model.bots), list(model.tournaments)
    standing = {number: ruling for number, ruling in model.rulings.items() if not ruling.undone}
    ruled = [ruling.bot for ruling in standing.values() if ruling.bot]
    bot = pick(ruled if ruled and dice.random() < 0.5 else bots)

    retired = [name for name in bots if model.bots[name].retired]
    own = pick([bot if bot in TEAM_OF else "ann", *retired, "eve", pick(PEOPLE)])
    since_import = any(
        each.imported and (each.retired or each.versions[each.playing - 1] != each.imported)
        for each in model.bots.values()
    )
    yield 3, Season.submit, own, pick(["fix", "other fix"])
    yield 5, Season.upload, own, pick(["fix", "other fix", "third fix", BROKEN])
    yield 3, Season.try_and_submit, own, pick(["fix", "third fix", BROKEN]), bot
    yield 6 if since_import else 2, Season.take_in, pick(PEOPLE), pick(["first", "second", BROKEN])
    yield 1.5, Season.team_up_and_part, dice.sample(PEOPLE, 2)
    yield 4, Season.retire, own if own in bots else "ann", own not in retired
    yield 0.7, Season.restart_server, None if model.server_deadline else PAST[0]
    yield 3, Season.apply_contest, pick([None, None, PAST[0], FUTURE[0]]), dice.random() < 0.6

    unfinished = [name for name in names if not model.tournaments[name].finished]
    shorthanded = [n for n in unfinished if model.players(n) != set(model.tournaments[n].entered)]
    name, stop = pick(names + unfinished * 2), pick([0, 1, 2, 4, 7])
    rival = pick([each for each in bots if each != bot])
    yield 7 if model.is_barred(bot) else 2, Season.match, (bot, rival), dice.random() < 0.75
    named, everyone = pick([((), True), ((bot,), True), (tuple(dice.sample(bots, 4)), False)])
    new = f"cup{len(names)}", pick(FORMATS), named, everyone, pick([stop, stop, stop, None])
    yield 1 if unfinished else 7, Season.tournament, *new
    weight = 12 if shorthanded else 3 if unfinished else 0.3
    yield weight, Season.resume, pick(shorthanded or unfinished or names), pick([None, None, stop])

    yield 3, Season.grade, name
    if model.prize:
        yield 6, Season.change_the_game, dice.random() < 0.5

    # A ruling that would change nothing is offered too, but seldom.
    yield 0.5 if model.is_disqualified(bot) else 2.5, Season.disqualify, bot
    yield 1 if model.is_withdrawn(bot) else 3, Season.withdraw, bot
    is_idle = model.withdrawals(bot, name) or bot not in model.tournaments[name].entered
    yield 1.5 if is_idle else 10, Season.withdraw, bot, name
    yield 2.5, Season.set_deadline, pick(["ann", TEAM_OF[own]]), pick([*PAST, *FUTURE])
    yield 1.5, Season.remove_and_undo, TEAM_OF[own]
    yield 1.5, Season.rerun_game, pick(list(model.games)[-4:])
    yield 2.5, Season.rerun_entry, name, bot if bot in TEAM_OF else "ann"

    yield 3 if model.is_disqualified(bot) else 0.3, Season.reinstate, bot
    yield 0.5, Season.undo_withdrawal, bot, pick([name, None])
    if model.rulings:
        yield 0.5, Season.undo, pick(list(model.rulings))
    away = {bot for event in model.tournaments.values() for bot in event.away}
    for number, ruling in standing.items():
        yield 3 if ruling.bot in away else 1.5, Season.undo, number
        if ruling.kind == "withdrawal":
            weight = 4 if ruled.count(ruling.bot) > 1 else 1
            yield weight, Season.undo_withdrawal, ruling.bot, pick([ruling.tournament] * 3 + [None])
            if ruling.tournament in unfinished and not model.is_withdrawn(ruling.bot):
                yield 8, Season.withdraw, ruling.bot


class Season(RuleBasedStateMachine):
    def __init__(self, folder, start=None):
        """`start` is a season to go on from, in a copy."""
        super().__init__()
        self.product, self.steps = Product(folder), []
        self.arena = self.product.arena
        self.model = copy.deepcopy(start.model) if start else Model()
        self.download = dict(start.download) if start else dict.fromkeys(PEOPLE, "first")
        if start:
            self.arena.results.mkdir()
            start.arena("backup", self.arena.results / "arena.db")
            if self.model.prize:
                self.product.write_game(self.model.prize)
                self.arena("--game", self.product.game, "score", "random", "--games", 1)

    def teardown(self):
        self.product.stop_serving()

    # Hypothesis cannot weight its rules, and spends its first run on one rule over and over. So it
    # throws the dice, and one rule draws from the offers.

    @initialize(dice=st.randoms(use_true_random=True))
    def open(self, dice):
        self.dice = dice
        if dice.random() < 0.25:
            self.restart_server(PAST[0])

    @rule()
    def go_on(self):
        found = list(offers(self.model, self.dice))
        [(_, action, *arguments)] = self.dice.choices(found, [each[0] for each in found])
        action(self, *arguments)

    # Handing in.

    @step
    def submit(self, bot, files):
        self.model.submit(TEAM_OF[bot], bot, files)
        path = self.product.write(bot, files)
        ran = self.arena("submit", path, "--name", bot, "--team", TEAM_OF[bot], *QUICK)
        self.check_told(bot, ran.err)

    @step
    def upload(self, bot, files):
        server, token = self.as_team(bot)
        content = Path(self.product.write(bot, files), "bot.py").read_bytes()
        expected = self.model.upload(TEAM_OF[bot], bot, files)
        if expected == "closed":
            server.send(token, "bot.py", content, 403, name=bot)
            return
        verdict = server.upload(token, "bot.py", content, name=bot)
        assert verdict["status"] == expected, verdict
        if expected == "accepted":
            self.check_told(bot, verdict["message"])

    @step
    def try_and_submit(self, bot, files, rival):
        """A try changes nothing, and the editor hands in as an upload does."""
        model, editor = self.model, Editor(*self.as_team(bot))
        draft = editor.save(Path(self.product.write(bot, files), "bot.py").read_text(), bot)
        if model.is_closed(TEAM_OF[bot]):
            editor.ask(draft, [rival], status=403)
            editor.post(draft, "upload", "new=false", 403)
            return
        is_own = model.bots[rival].team == TEAM_OF[bot]
        if model.is_active(rival) or (is_own and not model.is_barred(rival)):
            assert bool(editor.result(editor.ask(draft, [rival]))["problem"]) == (files == BROKEN)
        else:
            editor.ask(draft, [rival], status=400)
        self.check()
        assert editor.submit(draft)["status"] == model.upload(TEAM_OF[bot], bot, files)

    @step
    def take_in(self, person, files):
        """Import everybody's files. All but this person's are those of the last download."""
        self.download[person] = files
        expected = {name: self.model.take_in(name, its) for name, its in self.download.items()}
        assert self.product.take_in(self.download) == expected

    @step
    def team_up_and_part(self, pair):
        """Their entries differ, so the team has no bot, and their own must not play for it."""
        for team in "Otters", "":
            roster = self.product.roster({name: team * (name in pair) for name in PEOPLE})
            expected = {}
            for name, files in self.download.items():
                if team and name in pair:
                    self.model.leave(name)
                    self.product.forget_token(name)
                    expected[name] = "undecided"
                else:
                    expected[name] = self.model.take_in(name, files)
            assert self.product.take_in(self.download, "--roster", roster) == expected
            self.check_bots()

    @step
    def grade(self, name):
        scores = dict.fromkeys(PEOPLE, "")
        for row in self.arena.json("standings", name)["rows"][::-1]:
            if row["team"] in scores and row["games"] and not row["missed_rounds"]:
                by_points = row["points"] is not None
                scores[row["team"]] = (
                    f"{row['points']:z.6f}" if by_points else f"{row['score']:.3f}"
                )
        sheet = ("--sheet", self.product.roster(dict.fromkeys(PEOPLE, "")), "--column", "Mark")
        ran = self.arena("grades", name, *sheet, status=status(any(scores.values())))
        if any(scores.values()):
            assert [line.split(",")[-1] for line in ran.out.splitlines()[1:]] == [*scores.values()]

    @step
    def retire(self, bot, retired=True):
        server, token = self.as_team(bot)
        route = f"team/bots/{bot}?retired={str(retired).lower()}"
        server.call("PATCH", route, token, self.model.retire(bot, retired))

    @step
    def restart_server(self, deadline):
        self.product.stop_serving()
        self.model.server_deadline = deadline

    @step
    def apply_contest(self, deadline, new_season=False):
        """A running server has to follow."""
        model = self.model
        if model.has_rated_games():
            self.product.apply(model.seasons[-1], deadline, move_ms=999, allowed=False)
        model.apply(deadline, new_season)
        self.product.apply(model.seasons[-1], deadline)

    @step
    def change_the_game(self, breaks_games):
        """Other rules need a new season. Either way, a running server has to follow."""
        model, product = self.model, self.product
        if breaks_games and model.has_rated_games():
            product.write_game(model.prize + 1)
            self.arena("match", "ann", "bob", "--unrated", status=REFUSED)
            product.apply(model.seasons[-1], model.contest_deadline, allowed=False)
            model.change_the_prize()
            product.apply(model.seasons[-1], model.contest_deadline)
        else:
            product.write_game(model.prize, remark=len(self.steps))
            self.arena("score", "random", "--games", 1)

    def as_team(self, bot):
        return self.product.serve(self.model.server_deadline), self.product.token(TEAM_OF[bot])

    # Playing.

    @step
    def match(self, bots, rated=True):
        allowed = self.model.may_match(bots, rated)
        flags = [*QUICK, *SEED] + ([] if rated else ["--unrated"])
        self.arena("match", *bots, *flags, status=status(allowed))
        if allowed:
            [game] = self.learn_games(None, rated)
            assert versions(game["seats"]) == {bot: self.model.bots[bot].playing for bot in bots}

    @step
    def tournament(self, name, plan=PAIRS, named=(), everyone=True, stop_after=None):
        words = ["tournament", *named, "--name", name, *QUICK, *SEED] + (
            ["--all"] if everyone else []
        )
        words += [
            f"--{key.replace('_', '-')}={value}" for key, value in plan._asdict().items() if value
        ]
        words += ["--margin", 1] if plan.settle and self.model.prize else []
        if self.model.begin(name, plan, named, everyone):
            self.play(name, words, stop_after)
        else:
            self.arena(*words, status=REFUSED)

    @step
    def resume(self, name, stop_after=None):
        self.play(name, ["resume", name], stop_after)

    def play(self, name, words, stop_after):
        model, event = self.model, self.model.tournaments[name]
        to_the_end = self.product.play(*words, stop_after=stop_after)
        games = self.learn_games(name, rated=True)
        assert not (event.finished and games), f"{name} had finished"
        assert to_the_end or len(games) == stop_after
        seated = {seat["bot"] for game in games for seat in game["seats"]}
        assert seated <= model.players(name), f"who played in {name}"
        model.went_on(name, to_the_end)
        if to_the_end and (event.format.is_pairs or (event.format == TRIPLES and not event.away)):
            assert not model.short_pairs(name), f"games of {name} were never played"

    def learn_games(self, name, rated):
        """The new games. The model cannot foresee their order, so it is told."""
        new = [
            game for game in self.counting_games().values() if game["id"] not in self.model.games
        ]
        season = self.model.season_of(name)
        for game in reversed(new):
            bots = frozenset(versions(game["seats"]))
            self.model.games[game["id"]] = Game(name, game["round"], rated, bots, season)
        return new

    def counting_games(self):
        """All but those that a rerun has set aside."""
        aside = {number for row in self.arena.json("rulings") for number in row["set_aside"]}
        return {key: game for key, game in self.product.games().items() if key not in aside}

    # Ruling.

    @step
    def disqualify(self, bot):
        self.arena("disqualify", bot, status=status(self.model.disqualify(bot)))

    @step
    def reinstate(self, bot):
        self.arena("disqualify", bot, "--undo", status=status(self.model.reinstate(bot)))

    @step
    def withdraw(self, bot, name=None):
        self.product.rule("withdraw", bot, *only(name), allowed=self.model.withdraw(bot, name))

    @step
    def undo_withdrawal(self, bot, name=None):
        allowed = self.model.undo_withdrawal(bot, name)
        self.product.rule("withdraw", bot, "--undo", *only(name), allowed=allowed)

    @step
    def set_deadline(self, team, year):
        allowed = self.model.set_deadline(team, year)
        self.product.rule("team", "deadline", team, moment(year), allowed=allowed)

    @step
    def remove_and_undo(self, team):
        """A removal renames bots, which the model cannot follow. So it is undone at once."""
        own = {bot for bot, each in self.model.bots.items() if each.team == team}
        self.arena("team", "remove", team, status=status(self.model.remove(team)))
        self.product.forget_token(team)
        listed = [
            self.arena.json("bots"),
            *(game["seats"] for game in self.product.games().values()),
        ]
        for season in self.model.seasons:
            listed.append(self.arena.json("leaderboard", "--season", season)["rows"])
        assert all(own.isdisjoint(versions(rows)) for rows in listed)
        assert self.arena.json("verify")["ok"]
        number = len(self.model.rulings)
        self.product.rule("undo", number, allowed=self.model.undo(self.model.rulings[number]))

    @step
    def rerun_game(self, number):
        self.product.rule("rerun", number, "--replace", allowed=self.model.rerun_game(number))

    @step
    def rerun_entry(self, name, bot):
        files = f"fixed for ruling {len(self.model.rulings) + 1}"
        words = ["--bot", bot, "--with", self.product.write(bot, files), "--replace"]
        allowed = self.model.rerun_entry(name, bot, files)
        self.product.rule("rerun", *only(name), *words, allowed=allowed)

    @step
    def undo(self, number):
        self.product.rule("undo", number, allowed=self.model.undo(self.model.rulings[number]))

    # Checking.

    def check(self):
        self.check_rulings()
        self.check_bots()
        self.check_games()
        assert {row["name"] for row in self.arena.json("tournaments")} == set(
            self.model.tournaments
        )
        for name in self.model.tournaments:
            report = self.arena.json("standings", name)
            self.check_standings(name, report)
            self.check_progress(name, report)
        self.check_leaderboards()
        assert self.arena.json("verify")["ok"]

    def check_told(self, bot, message):
        model = self.model
        due = {"disqualified": model.is_disqualified(bot), "withdrawn": model.is_withdrawn(bot)}
        told = {word for word in due if word in message}
        assert bool(told) == model.is_barred(bot) and all(due[word] for word in told), message

    def check_rulings(self):
        assert {
            row["id"]: (row["kind"], row["bot"], row["tournament"], bool(row["undone_at"]))
            for row in self.arena.json("rulings")
        } == {key: (r.kind, r.bot, r.tournament, r.undone) for key, r in self.model.rulings.items()}
        for row in self.arena.json("team", "list"):
            year = row["deadline"] and int(row["deadline"][:4])
            assert year == self.model.deadline(row["team"]), row

    def check_bots(self):
        model = self.model
        assert {
            row["bot"]: (row["version"], row["disqualified"], row["withdrawn"], row["retired"])
            for row in self.arena.json("bots")
            if row["bot"] in model.bots or not row["bundled"]
        } == {
            b: (each.playing, model.is_disqualified(b), model.is_withdrawn(b), model.is_retired(b))
            for b, each in model.bots.items()
        }

    def check_games(self):
        model, stored = self.model, self.counting_games()
        for key, game in stored.items() if model.prize else ():
            prize = model.prizes.get(model.games[key].season, model.prize)
            assert {(seat["points"] + 6) % (prize + 1) for seat in game["seats"]} == {0}, key
        assert {
            key: (game["tournament"], game["round"], game["rated"], {*versions(game["seats"])}, ANY)
            for key, game in stored.items()
        } == model.games
        for name, event in model.tournaments.items():
            for number in model.games_in(name):
                bots = model.games[number].bots
                expected = {bot: model.version_in(name, bot) for bot in bots}
                assert versions(stored[number]["seats"]) == expected, f"game {number}"
                if event.format.is_pairs:
                    due = event.format.rounds * event.format.games
                    assert len(model.games_in(name, *bots)) <= due, f"{name}: {bots} met too often"

    def check_standings(self, name, report):
        model, entered = self.model, self.model.tournaments[name].entered
        disqualified = {bot for bot in entered if model.is_disqualified(bot)}
        withdrawn = {bot for bot in entered if model.has_left(name, bot)}
        assert set(report["disqualified"]) == disqualified, name
        assert set(report["withdrawn"]) == withdrawn, name
        ranked = set(entered) - disqualified - withdrawn
        assert versions(report["rows"]) == {b: model.version_in(name, b) for b in ranked}, name
        named, rows = report["verdict"]["bots"], report["rows"]
        if model.prize:
            means = [row["points"] for row in rows if row["games"] and not row["missed_rounds"]]
            assert means == sorted(means, reverse=True), name
        assert named[:1] in ([], [row["bot"] for row in rows[:1]]) and {*named} <= ranked, name
        assert (report["verdict"]["kind"] == "none") == (
            len(rows) < 2 or not any(row["games"] for row in rows)
        )

    def check_progress(self, name, report):
        model, event = self.model, self.model.tournaments[name]
        if report["status"] == "interrupted" and model.may_have_reopened(name):
            event.finished = False
        assert report["status"] == ("finished" if event.finished else "interrupted"), name
        assert report["games"] == len(model.games_in(name)), name
        behind = {row["bot"]: row["missed_rounds"] > 0 for row in report["rows"]}
        assert list(behind.values()) == sorted(behind.values()), f"the order of {name}: {behind}"
        missing = {bot for bot in behind if behind[bot]}
        assert missing <= model.may_be_missing(name), f"{name}: {behind}"
        assert all(bots & missing for bots in model.surely_missing(name)), f"{name}: {behind}"

    def check_leaderboards(self):
        rows = self.arena.json("leaderboard")["rows"]
        *earlier, current = self.model.seasons
        assert self.model.rated(current)[0] <= set(versions(rows))
        for season in earlier:
            must, may = self.model.rated(season)
            assert (
                must
                <= {*versions(self.arena.json("leaderboard", "--season", season)["rows"])}
                <= may
            )
        self.check_leaderboard(rows)
        if self.product.server:  # It may lack the newest games, but never a ruling.
            self.check_leaderboard(self.product.server.get("leaderboard")["rows"])

    def check_leaderboard(self, rows):
        model = self.model
        assert set(versions(rows)) <= model.rated(model.seasons[-1])[1]
        ranked = [not model.is_retired(row["bot"]) for row in rows]
        assert ranked == sorted(ranked, reverse=True), "a retired bot is above a ranked one"
        for row, is_ranked in zip(rows, ranked, strict=True):
            assert is_ranked or row["chance_first"] == 0, row
            expected = is_ranked, not is_ranked, model.is_withdrawn(row["bot"])
            assert (row["ranked"], row["retired"], row["withdrawn"]) == expected, row


def versions(rows):
    return {row["bot"]: row["version"] for row in rows}


def only(name):
    return ["--tournament", name] if name else []


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return begun(Season(tmp_path_factory.mktemp("start")))


def begun(season):
    """`autumn` has finished, and `spring` was interrupted after one game.

    The steps skip their checks here, so that a fault fails a test and not its fixture.
    """
    season.check = lambda: None
    season.take_in("ann", "first")
    season.tournament("autumn", Format(rounds=1), named=["random"])
    season.tournament("spring", stop_after=1)
    return season


@pytest.fixture
def season(tmp_path, start):
    season = Season(tmp_path, start)
    yield season
    season.teardown()


@pytest.mark.slow
def test_seasons_in_any_order(tmp_path_factory, start):
    in_any_order(tmp_path_factory, start, seasons=6)


@pytest.mark.slow
def test_seasons_of_another_game_in_any_order(tmp_path_factory):
    start = Season(tmp_path_factory.mktemp("other"))
    start.model.prize = 2
    start.product.write_game(start.model.prize)
    start.arena("--game", start.product.game, "team", "add", "hosts")
    in_any_order(tmp_path_factory, begun(start), seasons=2)


def in_any_order(tmp_path_factory, start, seasons):
    run_state_machine_as_test(
        lambda: Season(tmp_path_factory.mktemp("season"), start),
        settings=settings(
            max_examples=seasons,
            stateful_step_count=40,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],  # Shrinking would take hours.
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        ),
    )


def test_an_undo_takes_back_the_withdrawal_from_the_tournament_that_it_names(season):
    season.withdraw("bob", "autumn")
    season.withdraw("bob", "spring")
    season.undo_withdrawal("bob", "autumn")
    season.undo_withdrawal("bob", "autumn")


@pytest.mark.slow
def test_an_undo_leaves_the_other_rulings_in_force(season):
    season.withdraw("ann", "spring")
    season.withdraw("ann")
    season.undo(1)
    season.resume("spring")


@pytest.mark.slow
def test_a_bot_that_comes_back_makes_up_its_games_and_is_no_champion_on_one(season):
    winner = season.arena.json("standings", "spring")["rows"][0]["bot"]
    season.withdraw(winner, "spring")
    season.resume("spring")
    season.undo(1)
    assert season.model.surely_missing("spring")
    season.resume("spring")


@pytest.mark.slow
def test_a_bot_that_withdraws_after_the_end_keeps_its_rank_while_another_catches_up(season):
    season.tournament("final", PAIRS, stop_after=2)
    season.withdraw("bob", "final")
    season.resume("final")
    season.withdraw("ann")
    season.undo(1)
    season.resume("final")
    rows = season.arena.json("standings", "final")["rows"]
    assert [row["missed_rounds"] for row in rows if row["bot"] == "ann"] == [0]
    season.grade("final")
    season.undo(2)
    season.resume("final")


@pytest.mark.slow
def test_a_race_takes_every_kind_of_ruling(season):
    season.tournament("final", RACE, stop_after=2)
    season.withdraw("bob", "final")
    season.resume("final", stop_after=2)
    season.rerun_entry("final", "ann")
    season.undo(1)
    season.disqualify("cat")
    season.resume("final")
    season.reinstate("cat")
    season.resume("final")
    season.grade("final")


def test_a_withdrawn_bot_plays_only_unrated_matches(season):
    season.withdraw("cat")
    season.match(["cat", "dan"])
    season.match(["cat", "dan"], rated=False)


@pytest.mark.slow
def test_a_bot_that_comes_back_to_nobody_has_no_games_to_make_up_until_a_rival_does(season):
    for bot in ("ann", "cat", "dan"):
        season.withdraw(bot, "spring")
    season.resume("spring")
    season.disqualify("bob")
    season.undo_withdrawal("cat", "spring")
    season.reinstate("bob")
    season.resume("spring")


@pytest.mark.slow
def test_the_editor_follows_rulings_and_the_deadline(season):
    season.withdraw("bob")
    season.try_and_submit("ann", "fix", "bob")
    season.retire("ann")
    season.try_and_submit("ann", BROKEN, "ann")
    season.set_deadline("ann", PAST[0])
    season.try_and_submit("ann", "third fix", "cat")


@pytest.mark.slow
def test_a_retired_bot_does_not_lead(season):
    rows = season.arena.json("leaderboard")["rows"]
    leader = next(row["bot"] for row in rows if row["team"])
    season.retire(leader)
    season.retire(leader, False)


def test_the_same_import_again_does_not_roll_a_fix_back(season):
    season.submit("ann", "fix")
    season.take_in("ann", "first")


@pytest.mark.slow
def test_a_team_that_parts_gets_its_members_bots_and_grades_back(season):
    season.submit("eve", "fix")
    season.disqualify("bob")
    season.team_up_and_part(["ann", "bob"])
    season.grade("autumn")


@pytest.mark.slow
def test_a_team_has_room_beside_a_barred_bot_and_time_by_its_latest_deadline(season):
    season.restart_server(PAST[0])
    season.upload("ann", "fix")
    season.set_deadline("ann", PAST[1])
    season.set_deadline("ann", FUTURE[0])
    season.upload("eve", "fix")
    season.disqualify("ann")
    season.upload("eve", "fix")
    season.upload("ann", "fix")
    season.undo(1)
    season.undo(2)
    season.retire("eve")


@pytest.mark.slow
def test_a_rerun_stays_while_something_builds_on_it(season):
    [number] = season.model.games_in("spring")
    season.rerun_game(number)
    season.rerun_entry("spring", min(season.model.games[number].bots))
    season.undo(1)
    season.resume("spring")
    season.undo(2)
    assert len(season.model.in_force("rerun")) == 2


@pytest.mark.slow
def test_rulings_and_an_unfinished_tournament_reach_across_seasons(season):
    season.upload("ann", "fix")
    season.apply_contest(PAST[0], new_season=True)
    season.upload("ann", "other fix")
    season.match(["ann", "bob"])
    season.disqualify("cat")
    season.resume("spring")
    season.remove_and_undo("ann")
    season.undo(1)
    season.apply_contest(None)
    season.upload("ann", "other fix")
    season.resume("spring")
