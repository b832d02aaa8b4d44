import json
import re
from pathlib import Path

import pytest

from tests.web.hosting import LOG_CANARY, Server

RELEASED = json.loads(Path(__file__).with_name("released_api.json").read_text())


@pytest.fixture(scope="module")
def server(contest):
    server = Server(contest, "--no-uploads", "--title", "Cup <i>& co", rules=())
    yield server
    contest.stop_all()


def all_rows(server, route, limit):
    page = server.get(f"{route}?limit={limit}")
    rows = page["rows"]
    while page["next"] is not None:
        assert len(page["rows"]) == limit
        page = server.get(f"{route}?limit={limit}&cursor={page['next']}")
        rows += page["rows"]
    return rows


def test_a_listed_game_agrees_with_its_record(server, contest):
    records = {game["id"]: game for game in contest.export()}
    rows = all_rows(server, "games", 50)
    assert len(rows) == len(records)
    for row in rows:
        assert row == {key: records[row["id"]][key] for key in row}


def test_it_listens_on_loopback(server):
    assert server.url.startswith("http://127.0.0.1:")


def test_it_serves_the_pages_of_the_static_site(server, site):
    def content(html):
        main = html[html.index("<main") : html.index("</main>")]
        return re.sub(r"<p><a [^>]*>Your team's log.*", "", main).rstrip()

    for file in site.rglob("*.*"):
        if file.name.startswith("."):
            continue
        response = server.http.get(str(file.relative_to(site)))
        assert response.status_code == 200, file
        assert "default-src 'none'" in response.headers["content-security-policy"]
        if file.name in ("start.html", "contest.toml"):  # They follow the server's own flags.
            continue
        if file.suffix == ".html":
            assert content(response.text) == content(file.read_text(encoding="utf-8"))
        elif file.name != "directory.js":
            assert response.content == file.read_bytes()
    assert all(server.http.get(page).is_success for page in ("", "team.html", "api.html"))


def test_the_api_agrees_with_the_command_line(server, contest):
    for route, command in [
        ("leaderboard", ["leaderboard"]),
        ("tournaments/cup/standings", ["standings", "cup"]),
    ]:
        served, printed = all_rows(server, route, 4), contest.json(*command)["rows"]
        assert len(served) == 6
        assert all(a.items() <= b.items() for a, b in zip(served, printed, strict=True))
    classic = server.get("leaderboard?method=classic&tournament=cup")["rows"]
    printed = contest.json("leaderboard", "--method", "classic", "--tournament", "cup")["rows"]
    assert [row["elo"] for row in classic] == [row["elo"] for row in printed]
    record, replay = contest.export()[0], server.get(f"games/{contest.export()[0]['id']}")
    assert record.items() <= replay.items()
    assert all(event["text"] for event in replay["events"])
    assert LOG_CANARY not in json.dumps(replay)


def test_paging_gives_every_game_once(server):
    assert [row["id"] for row in all_rows(server, "games", 7)] == list(range(48, 0, -1))
    assert len(server.get("games?bot=crasher&faults=true&tournament=cup")["rows"]) == 24
    assert server.get("games?bot=random&faults=true") == {"rows": [], "next": None}
    assert server.get("bots/crasher")["rows"][0]["faults"] == {"crash": 24}


@pytest.mark.parametrize(
    ("route", "status", "code"),
    [
        ("games/999", 404, "not_found"),
        ("games/" + "9" * 30, 400, "invalid"),
        ("games?limit=201", 400, "invalid"),
        ("games?cursor=-1", 400, "invalid"),
        ("games?bot=' OR 1=1 --", 404, "not_found"),
        ("bots/%00", 404, "not_found"),
        ("tournaments/nope/standings", 404, "not_found"),
        ("leaderboard?method=best", 400, "invalid"),
        ("nothing", 404, "not_found"),
        ("team/nominee", 405, "not_allowed"),
        ("games/1/logs", 401, "unauthorized"),
    ],
)
def test_a_bad_request_gets_one_shape_of_error(server, route, status, code):
    assert server.get(route, status=status)["error"]["code"] == code


@pytest.mark.parametrize(
    "path",
    [
        "bots/nobody.html",
        "games/999.html",
        "tournaments/cup/round-9.html",
        "arena.db",
        "static/%2e%2e/server.py",
        "<b>.html",
    ],
)
def test_a_missing_page_is_a_page(server, path):
    response = server.http.get(path)
    assert (response.status_code, "Not found" in response.text) == (404, True)


def test_released_routes_and_fields_remain(server):
    description = server.get("openapi.json")
    for route, parameters in RELEASED["routes"].items():
        method, path = route.split()
        known = description["paths"][path][method.lower()].get("parameters", [])
        assert set(parameters) <= {each["name"] for each in known}, route
    for name, fields in RELEASED["fields"].items():
        assert set(fields) <= set(description["components"]["schemas"][name]["properties"]), name


def test_a_port_in_use_and_a_bad_deadline_are_explained(server, contest):
    port = server.http.base_url.port
    assert "Choose another --port" in contest("serve", "--port", port, status=2).err
    assert "not a date and time" in contest("serve", "--deadline", "friday", status=2).err
