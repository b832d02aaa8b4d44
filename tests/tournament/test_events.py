"""Whole tournaments, from the command line and from a file."""

import hashlib
import shutil
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from tests.driver import QUICK, Arena, write_bot, write_field

FOUR = ("random", "highest", "thief", "timid")


def names(record):
    return [seat["bot"] for seat in record["seats"]]


def meetings(records):
    return Counter(pair for record in records for pair in combinations(sorted(names(record)), 2))


def test_a_round_robin_is_announced_and_rotates_seats(arena):
    words = ("--schedule", "round-robin", "--table-size", 3, "--games", 3, *QUICK)
    assert "36 games" in arena("tournament", *write_field(9), *words).err
    records = arena.export()
    assert len(meetings(records)) == 36
    assert set(meetings(records).values()) == {3}
    first, second, third = map(names, records[:3])
    assert (second, third) == (first[1:] + first[:1], first[2:] + first[:2])
    assert [(r["table"], r["game"]) for r in records[:4]] == [(1, 1), (1, 2), (1, 3), (2, 1)]


def test_exhaustive_and_gauntlet(arena):
    field = write_field(5)
    arena("tournament", *field, "--exhaustive", "--table-size", 3, "--name", "every", *QUICK)
    assert len({frozenset(names(r)) for r in arena.export("--tournament", "every")}) == 10
    arena("tournament", *field, "--challenger", "thief", "--table-size", 2, "--name", "g", *QUICK)
    assert meetings(arena.export("--tournament", "g")) == {(f"b0{n}", "thief"): 1 for n in range(5)}


def test_standings_are_mean_scores_and_a_bye_changes_nothing(arena):
    report = arena.json("tournament", *write_field(5), "--table-size", 2, "--rounds", 5, *QUICK)
    earned = {row["bot"]: [] for row in report["rows"]}
    for record in arena.export():
        for seat, other in (record["seats"], record["seats"][::-1]):
            outcome = (seat["place"] < other["place"]) + (seat["place"] == other["place"]) / 2
            earned[seat["bot"]].append(outcome)
    for row in report["rows"]:
        assert (row["games"], row["byes"]) == (4, 1)
        assert row["score"] == sum(earned[row["bot"]]) / 4
    order = [(-r["score"], -r["opponents"], -r["wins"], r["lot"]) for r in report["rows"]]
    assert order == sorted(order)
    assert report == arena.json("standings", report["name"])
    assert hashlib.sha256(report["seed"].encode()).hexdigest() == report["seed_hash"]


@pytest.mark.slow
def test_workers_order_and_names_decide_nothing(arena, tmp_path):
    field, words = write_field(7), ("--seed", "the same", "--rounds", 3, "--games", 2, *QUICK)
    assert "short seed" in arena("tournament", *field, *words, "--workers", 1).err
    other = Arena(tmp_path / "other")
    other("tournament", *field[::-1], *words, "--workers", 5)
    assert other.games() == arena.games()
    for method in ("fitted", "classic"):
        words_of_board = ("leaderboard", "--method", method)
        assert other.json(*words_of_board) == arena.json(*words_of_board)

    renamed, alias = Arena(tmp_path / "renamed"), {f"b0{n}": f"z{9 - n}" for n in range(7)}
    paths = [shutil.copytree(f"entries/{old}", f"renamed-bots/{alias[old]}") for old in alias]
    ranking = [row["bot"] for row in renamed.json("tournament", *paths, *words)["rows"]]
    assert ranking == [alias[row["bot"]] for row in arena.json("standings")["rows"]]


EVENT = """\
name = "spring"
field = ["entries/*", "highest"]
seed = 12

[rules]
target = 6

[limits]
move_ms = 2000

[teams]
red = ["b00", "b01"]

[[stage]]
rounds = 2

[[stage]]
schedule = "round-robin"
top = 3
table_size = 2
games = 2
"""


@pytest.mark.slow
def test_an_event_file_with_two_stages(arena):
    write_field(7, "event/entries")
    Path("event/spring.toml").write_text(EVENT, encoding="utf-8-sig", newline="\r\n")
    assert "10 games" in arena("tournament", "--config", "event/spring.toml", "--dry-run").err
    assert not (arena.results / "arena.db").exists()
    rows = arena.json("tournament", "--config", "event/spring.toml", "--memory-mb", 300)["rows"]
    records = arena.export("--tournament", "spring")
    assert [record["round"] for record in records] == [1, 1, 2, 2] + [3] * 6
    assert records[0]["rules"]["target"] == 6
    assert (records[0]["limits"]["move_ms"], records[0]["limits"]["memory_mb"]) == (2000, 300)
    assert ("b00", "b01") not in meetings(records[:4])
    assert [row["stage"] for row in rows] == [2] * 3 + [1] * 5
    finalists = {row["bot"] for row in rows[:3]}
    assert finalists == {name for record in records[4:] for name in names(record)}
    beaten = Counter()
    for record in records[:4]:
        for seat in record["seats"]:
            rivals = [other["place"] for other in record["seats"] if other is not seat]
            beaten[seat["bot"]] += sum((seat["place"] < p) + (seat["place"] <= p) for p in rivals)
    assert min(beaten[name] for name in finalists) >= max(beaten[r["bot"]] for r in rows[3:])
    assert arena.json("verify")["ok"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("table_size", "table-size", "'stage[2].table-size' is not a known key. Did you mean 'tab"),
        ("move_ms", "move", "'limits.move' is not a known key. Did you mean 'move_ms'?"),
        ('"round-robin"', '"roundrobin"', "Did you mean 'round-robin'?"),
        ("rounds = 2", 'rounds = "2"', "'stage[1].rounds' must be a whole number"),
        ("table_size = 2", "table_size = 9", "'stage[2].table_size' should be less than or equal"),
        ("table_size = 2", "table_size = 4", "Stage 2: Tables of 4 need at least 4 bots"),
        ("rounds = 2", "top = 4", "Move it to stage 2"),
        ("target", "goal", "There is no rule 'goal'"),
        ('"b01"', '"b1"', "'teams.red': the field has no bot 'b1'. Did you mean 'b01'?"),
        ("entries/*", "entrys/*", "'field': 'entrys/*' matches nothing"),
        ('"spring"', "spring", "line 1"),
    ],
)
def test_a_mistake_in_the_file_is_named(arena, old, new, expected):
    write_field(7)
    Path("event.toml").write_text(EVENT.replace(old, new))
    assert expected in arena("tournament", "--config", "event.toml", status=2).err
    assert not arena.results.exists()


def test_broken_entries_are_all_listed_and_can_be_skipped(arena):
    write_field(4)
    Path("entries/cut.zip").write_bytes(b"PK\x03\x04 and no more")
    write_bot("entries/typo", nmae="x")
    write_bot("entries/unbuilt", build=["false"], run=["./bot"])
    err = arena("tournament", "entries/*", status=2).err
    for reason in ("cut.zip: it is not a readable zip", "mean 'name'", "unbuilt: the build failed"):
        assert reason in err
    assert not (arena.results / "arena.db").exists()
    assert len(arena.json("tournament", "entries/*", "--skip-broken", *QUICK)["rows"]) == 4


def test_copies_are_flagged_before_play(arena):
    copies = [write_bot(name, mark="the same", name=name) for name in ("one", "two")]
    err = arena("tournament", *copies, "random", "thief", "--dry-run").err
    assert "identical content" in err
    assert "one, two" in err


def test_one_per_team_enters_the_nominee_or_else_the_newest(arena):
    for name, team in (("r1", "red"), ("r2", "red"), ("b1", "blue"), ("b2", "blue")):
        arena("submit", write_bot(name), "--team", team)
    arena("match", write_bot("loner"), "random", *QUICK)
    arena("team", "nominate", "blue", "b1")
    words = ("--all", "--one-per-team", "--table-size", 3, "--rounds", 1, *QUICK)
    assert {row["bot"] for row in arena.json("tournament", *words)["rows"]} == {"r2", "b1", "loner"}


def test_nominating_a_bot_that_may_not_play_says_which_does(arena):
    for name in ("ann", "bob"):
        arena("submit", write_bot(name), "--team", "red")
    arena("withdraw", "ann", "--reason", "Left")
    told = " ".join(arena("team", "nominate", "red", "ann").out.split())
    assert "ann is withdrawn by ruling 1" in told
    assert "team red enters bob." in told
    arena("undo", 1, "--reason", "Came back")
    assert arena("team", "nominate", "red", "ann").out == "Team red enters ann.\n"


@pytest.mark.slow
def test_disqualifying_deletes_nothing_and_can_be_undone(arena):
    def everything():
        boards = [arena.json("leaderboard", "--method", m) for m in ("fitted", "classic")]
        return [*boards, arena.json("standings", "cup") | {"rulings": None}]

    arena("tournament", *FOUR, "--name", "cup", "--games", 3, *QUICK)
    before, records = everything(), arena.export()
    arena("disqualify", "thief", "--reason", "copied")
    for report in everything():
        assert {row["bot"] for row in report["rows"]} == {"random", "highest", "timid"}
    assert arena.export() == records
    assert arena.json("verify")["ok"]
    assert "disqualified" in arena("match", "thief", "random", status=2).err
    assert "as disqualified: thief" in arena("tournament", *FOUR, "gambler", "--dry-run").err
    arena("disqualify", "thief", "--undo")
    assert everything() == before


def test_a_key_that_has_slipped_under_the_rules_is_shown_its_place(arena):
    Path("event.toml").write_text("[rules]\ntarget = 5\nseed = 1")
    assert "Move it above" in arena("tournament", "--all", "--config", "event.toml", status=2).err
