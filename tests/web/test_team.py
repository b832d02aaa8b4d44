"""What a team decides about its own bots, through the API."""

import io
import zipfile
from types import SimpleNamespace

import pytest

from arena.records import Limits
from arena.rulesets import make_ruleset
from arena.run_settings import RunSettings
from arena.store import bots, challenges, runs, teams
from arena.store.database import Database
from arena.tournament.challenges import ChallengeQueue
from arena.uploads.policy import MOST_RETIRED
from tests.driver import Arena, wait_for
from tests.web.hosting import Server, bearer, give, source


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    arena = Arena(tmp_path_factory.mktemp("team"))
    yield Server(arena, "--bots-per-team", 2)
    arena.stop_all()


def current(server, name):
    return server.get(f"bots/{name}")["rows"][0]


def test_a_team_chooses_the_version_that_plays(server):
    token, rival = server.team("choosers"), server.team("meddlers")
    give(server.arena, "choosers", "otter", "one", "two")
    give(server.arena, "choosers", "stoat")
    assert current(server, "otter")["version"] == 2
    assert server.call("PATCH", "team/bots/otter?version=1", token)["nominee"] == "stoat"
    assert current(server, "otter")["version"] == 1
    assert "versions 1 to 2" in server.refusal("PATCH", "team/bots/otter?version=3", token, 404)
    assert "what to change" in server.refusal("PATCH", "team/bots/otter", token, 400)
    for change in ("version=2", "retired=true"):
        assert "no bot 'otter'" in server.refusal("PATCH", f"team/bots/otter?{change}", rival, 404)


@pytest.mark.slow
def test_a_retired_bot_frees_its_place_and_enters_nothing(server):
    token = server.team("retirers")
    for name in ("old", "young"):
        give(server.arena, "retirers", name)
    server.call("PUT", "team/nominee?bot=old", token)
    team = server.call("PATCH", "team/bots/old?retired=true", token)
    assert (team["nominee"], team["nominated"], team["passed_over"]) == ("young", False, "old")
    give(server.arena, "retirers", "third")
    entered = server.arena(
        "tournament", "--all", "--table-size", 2, "--dry-run", "--format", "json"
    )
    active = [row for row in server.get("bots")["rows"] if not row["retired"]]
    assert f'"bots": {len(active)},' in entered.out
    assert "old" not in [row["bot"] for row in active]
    assert "may have 2 bots" in server.refusal("PATCH", "team/bots/old?retired=false", token, 400)
    server.call("PATCH", "team/bots/third?retired=true", token)
    assert server.call("PATCH", "team/bots/old?retired=false", token)["nominee"] == "old"


def test_a_team_cannot_undo_a_withdrawal(server):
    give(server.arena, "leavers", "gone")
    server.arena("withdraw", "gone", "--reason", "moved away")
    route, token = "team/bots/gone?retired=false", server.team("leavers")
    assert "withdrawn by ruling 1" in server.refusal("PATCH", route, token, 403)


def test_a_team_cannot_retire_bots_without_end(server):
    token = server.team("hoarders")
    for number in range(MOST_RETIRED + 1):
        give(server.arena, "hoarders", f"h{number}")
        status = 200 if number < MOST_RETIRED else 400
        server.call("PATCH", f"team/bots/h{number}?retired=true", token, status)


def test_notes_and_files_are_a_teams_own(server):
    token, rival = server.team("writers"), server.team("readers")
    upload = server.upload(token, "heron.py", source("heron's secret"))
    give(server.arena, "writers", "heron", "by the organiser")
    note = "team/bots/heron/versions/1/note?text="
    server.call("PUT", note + "Tries a new bluff", token, 204)
    server.call("PUT", note + "x" * 201, token, 400)
    server.call("PUT", note + "defaced", rival, 404)
    rows = server.get("team/versions", token)["rows"]
    assert [(row["note"], row["upload"]) for row in rows] == [
        ("Tries a new bluff", upload["id"]),
        ("", None),
    ]
    assert server.get("team/versions", rival)["rows"] == []
    for public in ("bots/heron.html", "api/bots/heron", "team.html", "directory.js"):
        assert "new bluff" not in server.http.get(public).text
    route = f"uploads/{upload['id']}/source"
    files = zipfile.ZipFile(
        io.BytesIO(server.http.get(f"api/{route}", headers=bearer(token)).content)
    )
    assert [files.read(name) for name in files.namelist()] == [source("heron's secret")]
    server.get(route, rival, status=404)
    server.get(route, status=401)

    again = server.upload(token, "heron.py", source("heron's secret"))
    assert (again["new"], again["version"], again["replaced"]) == (False, 1, 2)


def test_without_a_ladder_there_are_no_challenges(server):
    route = "team/challenges?bot=otter&rival=random"
    assert "no challenges" in server.refusal("POST", route, server.team("eager"), 403)


@pytest.mark.slow
def test_after_the_deadline_only_notes_can_change(arena):
    give(arena, "late", "otter", "one", "two")
    server = Server(arena, "--deadline", "2001-02-03T04:05Z")
    token = server.team("late")
    for change in ("version=1", "retired=true"):
        assert "Entries closed" in server.refusal("PATCH", f"team/bots/otter?{change}", token, 403)
    server.call("PUT", "team/bots/otter/versions/1/note?text=ours", token, 204)


@pytest.mark.slow
def test_challenges_are_limited_unrated_and_played_beside_the_ladder(arena):
    give(arena, "otters", "otter", "old otter", "new otter")
    for name in ("heron", "banned", "resting"):
        give(arena, "herons", name)
    arena("disqualify", "banned")
    arena.sql("UPDATE bot SET retired = 1 WHERE name = 'resting'")
    server = Server(arena, "--ladder", "--workers", 1, "--challenges-per-hour", 4)
    token, rival = server.team("otters"), server.team("herons")

    def ask(query, status=202):
        return server.call("POST", f"team/challenges?{query}", token, status)

    for query, status, words in [
        ("bot=heron&rival=otter", 404, "Your team has no bot"),
        ("bot=otter&rival=nobody", 404, "no bot 'nobody'"),
        ("bot=otter&rival=heron@1", 400, "Leave out the @"),
        ("bot=otter&rival=banned", 400, "disqualified"),
        ("bot=otter&rival=resting", 400, "retired"),
        ("bot=otter" + "&rival=heron" * 5, 400, "2 to 5 bots, not 6"),
        ("bot=otter&rival=heron&games=5", 400, "4 games an hour"),
    ]:
        assert words in ask(query, status)["error"]["message"]
    asked = ask("bot=otter@1&rival=heron&rival=timid&games=3")
    assert [each["seats"][0]["bot"] for each in asked] == ["otter", "heron", "timid"]
    assert "has 1 left" in ask("bot=otter&rival=heron&games=2", 429)["error"]["message"]
    wait_for(lambda: server.get("team/challenges", token)["rows"][0]["status"] == "played")
    assert server.get("team/challenges", rival)["rows"] == []

    games = server.get("team/games?bot=otter@1", token)["rows"]
    played = server.get("team/challenges", token)["rows"]
    assert [game["id"] for game in games] == [each["game"] for each in played]
    assert not any(game["rated"] for game in games)
    assert server.get("team/versions", token)["rows"][0]["games"] == 0
    (log,) = server.get(f"games/{games[0]['id']}/logs", token)
    assert "old otter" in log["log"]
    wait_for(lambda: arena.json("games", "--limit", 1)[0]["id"] > games[0]["id"])
    assert arena.json("games", "--bot", "resting") == []
    arena("verify")


def test_slow_challenges_take_turns_and_half_the_time_at_most(arena):
    for team in ("a", "b"):
        give(arena, team, team)
    database, now, tried = Database(arena.results), [0.0], []
    with database.writing() as session:
        for team in "aaab":
            table = [bots.find(session, team).player.id] * 2
            challenges.add(session, teams.find(session, team).id, table, 1)

    def slow_to_fail(bot):
        now[0] += 10
        tried.append((bot.player.name, now[0]))
        return False

    run = runs.new("challenges", RunSettings("seed", make_ruleset(), Limits()))
    idle = SimpleNamespace(room=lambda: 1, send=list, culprits=set(), at_once=1)
    queue = ChallengeQueue(database, run, idle, slow_to_fail, lambda: now[0], warn=print)
    for _ in range(40):
        queue.take_turn()
        now[0] += 1  # A round of the ladder.
    assert tried == [("a", 10), ("b", 30), ("a", 50), ("a", 70)]
    assert arena.sql("SELECT DISTINCT failure FROM challenge WHERE team_id = 2") == [
        ("One of these bots cannot play at present.",)
    ]
