import subprocess
import sys
from html.parser import HTMLParser
from urllib.parse import urlsplit

import pytest

from arena.web import charts, links
from tests.driver import QUICK
from tests.web.hosting import LOG_CANARY, MARKUP, SOURCE_CANARY, readable


class Parsed(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.addresses, self.ids, self.text = [], set(), ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.addresses += [value for key, value in attributes if key in ("href", "src")]
        self.ids |= {value for key, value in attributes if key == "id"}

    def handle_data(self, data):
        self.text += data


def broken_links(folder):
    pages = {path: Parsed(path) for path in folder.resolve().rglob("*.html")}
    assert pages
    for path, page in pages.items():
        for address in map(urlsplit, page.addresses):
            target = (path.parent / address.path).resolve() if address.path else path
            inside = not address.netloc and target.is_relative_to(folder.resolve())
            if not (inside and target.is_file()) or (
                address.fragment and address.fragment not in pages[target].ids
            ):
                yield path.name, address.geturl()


def test_every_link_leads_to_a_file_of_the_site(site):
    assert not list(broken_links(site))


def test_the_pages_show_the_stored_results(site, contest):
    board = Parsed(site / "index.html").text
    places = [board.index(f"{row['elo']:.0f}±") for row in contest.json("leaderboard")["rows"]]
    assert places == sorted(places)
    standings = Parsed(site / "tournaments/cup.html").text
    assert all(
        f"{row['score']:.3f}" in standings for row in contest.json("standings", "cup")["rows"]
    )
    assert "Table 2" in Parsed(site / "tournaments/cup/round-3.html").text
    assert "24 crash" in Parsed(site / "bots/crasher.html").text
    assert "Frank Stark (2006)" in Parsed(site / "rules.html").text
    assert "time_left_ms" in Parsed(site / "protocol.html").text
    assert len(list(site.glob("games/[0-9]*.html"))) == len(contest.export())


def test_logs_sources_and_the_hosts_paths_are_not_published(site, contest):
    assert LOG_CANARY in contest("export", "--logs").out
    for path in site.rglob("*.*"):
        text = readable(path)
        assert not any(secret in text for secret in (LOG_CANARY, SOURCE_CANARY, str(site.parent)))


def test_markup_stays_text(site):
    page = Parsed(site / "bots/o~tter.html")
    assert MARKUP in page.text
    assert "Cup <i>& co" in page.text
    assert all("injected" not in Parsed(path).ids for path in site.rglob("*.html"))


@pytest.mark.slow
def test_replays_are_bounded_and_stale_pages_go(contest, tmp_path):
    (tmp_path / ".git").mkdir()
    contest("site", tmp_path)
    (tmp_path / "CNAME").write_text("mine")
    assert "Only 5 of 48 games have a replay" in contest("site", tmp_path, "--replays", 5).err
    assert len(list(tmp_path.glob("games/[0-9]*.html"))) == 5
    assert "replays of 5" in Parsed(tmp_path / "games.html").text
    assert not list(broken_links(tmp_path))
    assert (tmp_path / "CNAME").read_text() == "mine"


def test_a_folder_of_other_files_is_left_alone(contest, tmp_path):
    (tmp_path / "index.html").write_text("my homepage")
    assert "did not write" in contest("site", tmp_path, status=2).err
    assert "it is a file" in contest("site", tmp_path / "index.html", status=2).err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my homepage"]


def test_a_site_before_any_game(arena, tmp_path):
    arena("site", "site")
    assert "No rated game" in Parsed(tmp_path / "site/index.html").text
    assert not list(broken_links(tmp_path / "site"))


def test_an_unfinished_tournament_keeps_its_seed_and_a_disqualified_bot_its_page(arena, tmp_path):
    seed, field = "a-secret-seed-that-is-long-enough", ("random", "highest", "thief")
    arena("tournament", *field, "--name", "t", "--table-size", 2, "--seed", seed, *QUICK)
    arena("match", "random", "random", "--unrated", *QUICK)
    arena("disqualify", "thief", "--reason", "a private reason")
    arena.sql("UPDATE run SET finished_at = NULL")
    arena("site", "site")
    everything = "".join(path.read_text() for path in (tmp_path / "site").rglob("*.html"))
    assert seed not in everything
    assert "a private reason" not in everything
    assert "disqualified" in Parsed(tmp_path / "site/bots/thief.html").text
    assert not list(broken_links(tmp_path / "site"))


def test_without_the_web_extra_there_is_a_site_but_no_server(tmp_path):
    def run(*words):
        program = "import sys; sys.modules.update(fastapi=None, uvicorn=None, starlette=None)\n"
        command = [sys.executable, "-c", program + "from arena.cli import main; main()", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    assert run("site", "site").returncode == 0
    refused = run("serve")
    assert (refused.returncode, "pip install fastapi uvicorn" in refused.stderr) == (2, True)


@pytest.mark.parametrize("name", ["otter", "bot.php", "aux", "a_b-c"])
def test_a_name_makes_a_harmless_file_name(name):
    assert links.name_of(links.slug(name)) == name
    assert "." not in links.slug(name)
    assert links.slug(name) != "aux"


@pytest.mark.parametrize("values", [[], [1500], [1499.5, 1500.2], [-300, 4100], [1, 1_000_000]])
def test_a_scale_holds_its_values_with_few_ticks(values):
    scale = charts.scale(values, 5)
    assert all(0 <= scale.at(value) <= 100 for value in [*values, *scale.ticks])
    assert 1 <= len(scale.ticks) <= 7
