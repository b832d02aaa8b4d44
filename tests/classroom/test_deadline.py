"""What came in time counts, and a server keeps the names that it was told to keep."""

from contextlib import closing

import pytest

from arena.store import teams, uploads
from arena.store.database import Database
from tests.driver import QUICK
from tests.web.hosting import Server, give, source

FINAL = ("tournament", "--all", "--table-size", 2, *QUICK)


def enqueue(arena, team, name):
    with closing(Database(arena.results)) as database, database.writing() as session:
        return uploads.add(
            session, teams.ensure(session, team).id, f"{name}.py", None, source("new")
        )


@pytest.mark.slow
def test_a_final_waits_for_the_queue_or_refuses(arena):
    for team, name in ("red", "otter"), ("blue", "heron"):
        give(arena, team, name)
    enqueue(arena, "red", "otter")
    for words in FINAL, ("tournament", "otter", "heron", "--table-size", 2):
        assert "1 upload of red" in arena(*words, status=2).err
    assert [(row["team"], row["status"]) for row in arena.json("queue")] == [("red", "queued")]
    Server(arena, "--no-uploads")
    assert {row["bot"]: row["version"] for row in arena.json(*FINAL)["rows"]} == {
        "otter": 2,
        "heron": 1,
    }


def test_revoking_says_what_is_queued_and_can_drop_it(arena):
    enqueue(arena, "red", "otter")
    other = enqueue(arena, "blue", "heron")
    assert "Still queued: upload 1, otter.py" in arena("team", "revoke", "red").out
    assert "Dropped: upload 1" in arena("team", "revoke", "red", "--drop").out
    assert [row["id"] for row in arena.json("queue")] == [other]
    assert arena.json("queue", "--drop", other) == []


@pytest.mark.slow
def test_a_teams_own_deadline_holds_until_it_is_undone(arena):
    server = Server(arena, "--deadline", "2020-01-01T00:00Z")
    red, blue = server.team("red"), server.team("blue")
    arena("team", "deadline", "red", "2999-01-01", "--reason", "Their server was down")
    server.send(blue, "heron.py", source(), status=403)
    assert server.upload(red, "otter.py", source())["status"] == "accepted"
    assert server.get("rulings")["rows"][0]["reason"] == "Their server was down"
    assert "under this deadline stays: otter@1." in arena("undo", 1, "--reason", "It was not").out
    server.send(red, "otter.py", source(), status=403)


@pytest.mark.slow
def test_a_team_sees_its_own_names_and_only_its_rivals_pseudonyms(arena):
    give(arena, "Équipe rouge", "otter")
    give(arena, "blue", "heron")
    arena("tournament", "otter", "--reference", "heron", "--table-size", 2, "--name", "cup", *QUICK)
    server = Server(arena, "--pseudonyms", "--ladder")
    token = server.team("Équipe rouge")
    masks = {row["team"]: row["pseudonym"] for row in arena.json("team", "list")}
    own = server.get("team", token)
    assert (own["title"], own["pseudonym"], own["bots"]) == (
        "Équipe rouge",
        masks["equipe-rouge"],
        ["otter"],
    )
    server.call("POST", "team/challenges?bot=otter&rival=heron", token, 404)
    (asked,) = server.call("POST", f"team/challenges?bot=otter&rival={masks['blue']}", token, 202)
    assert [seat["bot"] for seat in asked["seats"]] == ["otter", masks["blue"]]
    server.call("POST", f"team/challenges?bot=otter&rival={own['pseudonym']}", token, 202)
    assert "heron" not in str(server.get("team/games", token))
    routes = ("bots", "leaderboard", "games", "games/1", "tournaments/cup/standings")
    public = str([server.get(route) for route in routes]) + server.http.get("index.html").text
    assert masks["blue"] in public
    assert not any(name in public for name in ("otter", "heron", "rouge"))
    server.get("bots/otter", status=404)
