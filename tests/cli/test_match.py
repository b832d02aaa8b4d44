import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.driver import QUICK, write_bot


def test_a_record_has_the_published_shape(arena):
    (record,) = arena.json("match", "highest", "random", "random", "--seed", "1")
    assert record | {"seats": 0, "winters": 0, "moves": 0, "played_at": 0, "sandbox": 0} == {
        "format": 1,
        "id": 1,
        "tournament": None,
        "round": 1,
        "table": 1,
        "game": 1,
        "rated": True,
        "keep_alive": False,
        "rules": {
            "target": 20,
            "max_hunts": 100,
            "victory_points": None,
            "raven_wins_prey": False,
            "prey_supply": None,
        },
        "limits": {"move_ms": 1000, "game_ms": 10000, "start_ms": 5000, "memory_mb": 512},
        **dict.fromkeys(("seats", "winters", "moves", "played_at", "sandbox"), 0),
    }
    assert record["sandbox"] in ("landlock", "bubblewrap")
    assert [seat["bot"] for seat in record["seats"]] == ["highest", "random", "random"]
    for number, seat in enumerate(record["seats"]):
        assert seat["points"] == sum(winter["points"][number] for winter in record["winters"])
        assert (seat["version"], seat["fault"], len(seat["hash"])) == (1, None, 64)
        assert seat["peak_mb"] > 0
        assert "log" not in seat
    assert record["moves"][0]["phase"] == "hunt"
    assert record["moves"][0]["actions"][0] == "13"
    assert arena.export() == [record]


def test_an_edit_is_a_new_version_and_old_ones_still_play(arena):
    def versions(*bots):
        return [seat["version"] for seat in arena.json("match", *bots, *QUICK)[0]["seats"]]

    write_bot("work/mine")
    assert versions("work/mine", "work/mine") == [1, 1]
    write_bot("work/mine", "return turn.legal[0]")
    assert versions("work/mine", "mine@1") == [2, 1]
    rows = arena.json("leaderboard")["rows"]
    assert [(row["bot"], row["version"]) for row in rows] == [("mine", 2)]
    assert len(arena.json("leaderboard", "--all-versions")["rows"]) == 2
    write_bot("work/mine")
    assert versions("work/mine", "random") == [1, 1]
    assert versions("mine", "random") == [1, 1], "going back to old content makes it the latest"


def test_a_bot_can_be_played_from_inside_its_own_folder(arena, monkeypatch):
    monkeypatch.chdir(write_bot("mine"))
    arena.results = Path("results")
    for _ in range(2):
        seat = arena.json("match", ".", "random", *QUICK)[0]["seats"][0]
        assert (seat["bot"], seat["version"]) == ("mine", 1)


def test_a_forfeit_is_a_result_with_its_cause_and_last_words(arena):
    write_bot("faulty", r"print('\x1b[2Jwiped'); return 1 / 0")
    out = arena("match", "faulty", "random", *QUICK).out
    assert "faulty forfeited at move 1 (crash): it exited with status 1" in out
    assert 'File "bot.py"' in out
    assert "ZeroDivisionError" in out
    assert "\x1b" not in out
    assert r"\x1b[2Jwiped" in out
    assert "wiped" not in arena("export").out + arena("replay", 1).out
    assert "wiped" in arena.export("--logs")[0]["seats"][0]["log"]
    assert [row["faults"] for row in arena.json("leaderboard")["rows"]] == [0, 1]
    assert [game["id"] for game in arena.json("games", "--faults")] == [1]


def test_unrated_games_are_stored_but_not_rated(arena):
    arena("match", "highest", "random", "--unrated", *QUICK)
    assert [record["rated"] for record in arena.export()] == [False]
    assert arena.json("leaderboard")["rows"] == []


def test_without_the_sandbox_there_is_a_warning_and_the_same_game(arena):
    words = ("match", "thief", "random", "--seed", "5", *QUICK)
    (confined,) = arena.json(*words)
    ran = arena(*words, "--no-sandbox", "--format", "json")
    (free,) = json.loads(ran.out)
    assert "warning: The sandbox is off" in ran.err
    assert (free["sandbox"], free["moves"]) == ("none", confined["moves"])


def test_it_refuses_to_play_where_it_cannot_confine(arena, monkeypatch):
    monkeypatch.setenv("ARENA_SANDBOX", "bubblewrap")
    monkeypatch.setenv("PATH", "/nonexistent")
    err = arena("match", "random", "random", status=1).err
    assert "cannot be confined" in err
    assert "--no-sandbox" in err
    assert not arena.results.exists()


def test_keep_alive_is_recorded_and_changes_no_game(arena):
    words = ("match", "gambler", "random", "--games", 4, "--seed", "2", *QUICK)
    fresh, kept = arena.json(*words), arena.json(*words, "--keep-alive")
    assert [game["moves"] for game in kept] == [game["moves"] for game in fresh]
    assert {game["keep_alive"] for game in kept} == {True}


def test_input_is_exactly_what_the_transcript_shows_and_replays_the_bot(arena):
    write_bot("slow", "sum(range(200_000)); return turn.rng.choice(turn.legal)")
    write_bot("quitter", "return turn.legal[0] if turn.position.hunt < 2 else 'x'")
    arena("match", "slow", "quitter", "random", "--transcript", "lines.jsonl", *QUICK)
    lines = [json.loads(line) for line in Path("lines.jsonl").read_text().splitlines()]

    def said(seat, direction):
        return [e["line"] for e in lines if (e["seat"], e["direction"]) == (seat, direction)]

    for seat in range(3):
        assert arena("input", 1, "--seat", seat).out.splitlines() == said(seat, "to")
    fed = arena("input", 1, "--seat", "slow").out
    again = subprocess.run(
        [sys.executable, "slow/bot.py"], input=fed, capture_output=True, text=True
    )
    assert again.stdout.splitlines() == said(0, "from")


def test_logs_stand_beside_their_moves(arena):
    write_bot("chatty", "print('hunt', turn.position.hunt); return turn.legal[-1]")
    arena("match", "chatty", "highest", *QUICK)
    first, second = arena("logs", 1).out.splitlines()[:2]
    assert first == "Move 1 (winter 1, hunt 1): chatty shaman, highest 13"
    assert second == "  chatty | hunt 1"
    assert "Nothing was printed" in arena("logs", 1, "--seat", "highest").out
    assert arena.json("logs", 1)[0]["pieces"][0] == {"move": 0, "text": "hunt 1\n"}


def test_replay_tells_every_hunt(arena):
    (record,) = arena.json("match", "random", "random", "thief", "--seed", "3")
    out = arena("replay", 1).out
    assert out.count("\n  Hunt ") == sum(winter["hunts"] for winter in record["winters"])
    assert "random (seat 1) plays" in out
    assert all(event["text"] in out for event in arena.json("replay", 1)["events"])


@pytest.mark.slow
def test_a_reader_who_leaves_a_replay_early_is_no_failure_of_the_game(arena):
    arena("match", *["random"] * 5, "--seed", "3")
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    process = arena.start("replay", 1, pipesize=4096, env=buffered)
    process.stdout.buffer.raw.read(1)
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == ("", 1)


def test_games_are_listed_in_pages(arena):
    arena("match", "random", "timid", "--games", 5, *QUICK)
    arena("match", "random", "thief", *QUICK)

    def ids(*words):
        return [game["id"] for game in arena.json("games", *words)]

    assert ids("--limit", 4) == [6, 5, 4, 3]
    assert "--before 3" in arena("games", "--limit", 4).err
    assert ids("--before", 3) == [2, 1]
    assert ids("--bot", "thief") == [6]
    assert ids("--bot", "random", "--limit", 2, "--before", 6) == [5, 4]
