import signal
from collections import Counter

import psutil
import pytest

from tests.driver import QUICK, is_gone, wait_for, write_bot
from tests.web.hosting import Server, give, source


def games_by_bot(arena):
    return Counter(seat["bot"] for game in arena.export() for seat in game["seats"])


@pytest.mark.slow
def test_a_kill_loses_no_upload_and_no_game_and_a_final_follows(arena):
    server = Server(arena, "--ladder", "--table-size", 2)
    tokens = {name: server.team(name) for name in ("otters", "herons")}
    assert server.upload(tokens["otters"], "otter.py", source("otter"))["status"] == "accepted"
    wait_for(lambda: games_by_bot(arena)["otter"] >= 3)
    before, family = arena.export(), psutil.Process(server.process.pid).children(recursive=True)
    queued = server.send(tokens["herons"], "heron.py", source("heron"))
    server.process.kill()
    wait_for(lambda: all(map(is_gone, family)))

    server = Server(arena, "--ladder", "--table-size", 3)
    assert server.verdict(tokens["herons"], queued)["status"] == "accepted"
    wait_for(lambda: games_by_bot(arena)["heron"] >= 3)
    assert server.get("contest")["ladder"]
    assert (
        "already running" in arena("serve", "--port", 0, "--ladder", "--no-uploads", status=2).err
    )
    family = psutil.Process(server.process.pid).children(recursive=True)
    server.process.send_signal(signal.SIGINT)
    assert "Traceback" not in server.process.communicate(timeout=60)[1]
    wait_for(lambda: all(map(is_gone, family)))

    after = arena.export()
    assert all(game in after for game in before)
    arena("verify")
    arena("tournament", "--all", "--one-per-team", "--name", "final", "--table-size", 2, *QUICK)
    assert {row["bot"] for row in arena.json("standings", "final")["rows"]} == {"otter", "heron"}


@pytest.mark.slow
def test_every_bot_plays_and_a_loser_takes_no_outsized_share(arena):
    names = [f"b{number}" for number in range(7)]
    for name in names:
        arena("submit", write_bot(name), *QUICK)
    arena("submit", write_bot("loser", "return turn.legal[0]"), *QUICK)
    arena("submit", write_bot("banned"), *QUICK)
    arena("disqualify", "banned")
    Server(arena, "--ladder", "--no-uploads")
    wait_for(lambda: arena.stored_games() >= 150)
    played = games_by_bot(arena)
    assert set(played) == {*names, "loser"}
    fair = played.total() / len(played)
    assert all(0.6 * fair < games < 1.5 * fair for games in played.values()), played


@pytest.mark.slow
def test_the_ladder_plays_without_a_bundled_bot_that_was_withdrawn(arena):
    arena("match", "random", "thief", "--unrated", *QUICK)
    give(arena, "otters", "otter")
    arena("withdraw", "random", "--reason", "Too weak")
    server = Server(arena, "--ladder", "--table-size", 3)
    wait_for(lambda: games_by_bot(arena)["otter"] >= 3)
    assert games_by_bot(arena)["random"] == 1
    refusal = server.refusal(
        "POST", "team/challenges?bot=otter&rival=random", server.team("otters"), 400
    )
    assert "random is withdrawn by ruling 1" in refusal
