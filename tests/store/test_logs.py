"""Logs stay within their budget on disk."""

from tests.driver import write_bot

SHORT = ("--rule", "max_hunts=1", "--seed", 1)
NOISE = "turn.memory or print(__import__('os').urandom(30_000).hex()); turn.memory[0] = 1; "


def test_a_noisy_bot_loses_its_oldest_logs_and_keeps_those_of_its_faults(arena, monkeypatch):
    monkeypatch.setenv("ARENA_LOG_MB", "1")
    write_bot("quiet", "print('a word'); return turn.legal[0]")
    arena("match", write_bot("noisy", f"{NOISE}1 / 0"), "quiet", "--games", 2, *SHORT)
    arena(
        "match", write_bot("noisy", f"{NOISE}return turn.legal[0]"), "quiet", "--games", 90, *SHORT
    )

    kept = {"noisy": [], "quiet": []}
    for game in arena.export("--logs"):
        for seat in game["seats"]:
            kept[seat["bot"]] += [game["id"]] if seat["log"] else []
    assert kept["quiet"] == list(range(1, 93))
    assert kept["noisy"] == [1, 2, *range(kept["noisy"][2], 93)] and 10 < len(kept["noisy"]) < 40
    assert 700_000 < arena.sql("SELECT sum(length(pieces)) FROM log")[0][0] <= 1 << 20
    arena("verify")


def test_a_budget_that_is_no_number_is_explained(arena, monkeypatch):
    monkeypatch.setenv("ARENA_LOG_MB", "1 GB")
    talker = write_bot("talker", "print('hello'); return turn.legal[0]")
    assert "whole number of megabytes" in arena("match", talker, "random", *SHORT, status=2).err
