"""Games that are ranked by points, with real bots, through the commands that people use."""

# ruff: noqa: F811 (the fixture `page` is imported)

import csv
import inspect
import io
import re
import shutil
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook
from playwright.sync_api import expect

from arena import tuning
from arena.classroom.marks import mark_for, parse_marks
from arena.errors import InputError
from benchmarks import dilemma
from tests.driver import Arena
from tests.games.writing import KUHN_BETS
from tests.web.browsing import browser, click, go_to, page, sign_in  # noqa: F401
from tests.web.hosting import Server

DILEMMA = ("--game", dilemma.__file__)
KUHN = ("--game", "openspiel:kuhn_poker(ranked_by=points)")
SEED = ("--seed", "s" * 32)
BOT = """\
import json, random, sys

{definitions}
for line in sys.stdin:
    request = json.loads(line)
    if request["type"] == "start":
        rng, action = random.Random(request["seed"]), "ready"
    elif request["type"] == "turn":
        action = {choice}
    else:
        continue
    print(json.dumps({{"id": request["id"], "action": action}}), flush=True)
"""


def write(path, choice, definitions=""):
    Path(path).write_text(BOT.format(choice=choice, definitions=definitions))
    return str(path)


def prisoner(name, folder=Path()):
    strategy = inspect.getsource(dilemma.STRATEGIES[name]).strip()
    return write(
        folder / f"{name}.py", f'own["{name}"](**request["state"])', f"own = {{{strategy}}}"
    )


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A round robin of all eight strategies, each of which is a student's."""
    folder = tmp_path_factory.mktemp("dilemma")
    arena = Arena(folder / "results")
    rows = (f"{number},{name},{name}\n" for number, name in enumerate(dilemma.STRATEGIES, start=1))
    (folder / "roster.csv").write_text("ID,Name,Team\n" + "".join(rows))
    arena(*DILEMMA, "team", "import", folder / "roster.csv", "--out", folder / "tokens.csv")
    teams = "".join(f'{name} = ["{name}"]\n' for name in dilemma.STRATEGIES)
    (folder / "cup.toml").write_text(f'name = "cup"\n[teams]\n{teams}')
    field = [prisoner(name, folder) for name in dilemma.STRATEGIES]
    flags = ("--config", folder / "cup.toml", "--schedule", "round-robin", *SEED)
    arena(*DILEMMA, "tournament", *field, *flags)
    return arena


@pytest.fixture
def cup(arena, played):
    shutil.copytree(played.results, arena.results, ignore=shutil.ignore_patterns("cache"))
    return arena


def test_always_defecting_beats_every_rival_but_does_not_win_the_dilemma(cup):
    report = cup.json("standings")
    rows = {row["bot"]: row for row in report["rows"]}
    assert (report["games"], report["rows"][0]["bot"]) == (28, "tit-for-tat")
    # In 50 turns: all that the cooperator has, a first turn or two from some, and every other
    # turn from two. Only the suspicious one gives nothing away.
    assert rows["defector"]["points"] == round((250 + 54 + 54 + 58 + 150 + 150 + 50) / 7, 6)
    assert rows["defector"]["rank"] == 7
    assert max(rows, key=lambda bot: rows[bot]["score"]) == "defector"
    assert cup.json("leaderboard")["rows"][0]["bot"] == "defector"
    assert "ranked by mean points" in cup("leaderboard").err


def test_every_format_of_the_standings_has_the_points(cup):
    first = cup.json("standings")["rows"][0]
    line = next(csv.DictReader(io.StringIO(cup("standings", "--format", "csv").out)))
    assert [*line][-3:] == ["points", "points_low", "points_high"]
    assert [float(line[key]) for key in [*line][-3:]] == [first[key] for key in [*line][-3:]]
    interval = f"{first['points_low']:.1f} to {first['points_high']:.1f}"
    for style in "table", "markdown":
        assert re.search(rf"128\.1[ |]+{interval}", cup("standings", "--format", style).out)


def test_grades_and_their_marks_are_in_points(cup):
    Path("sheet.csv").write_text("ID,Name,Grade\n1,tit-for-tat,\n2,defector,\n")
    ran = cup("grades", "--sheet", "sheet.csv", "--marks", "-100:0,100:50,125:100")
    assert ran.out.splitlines()[1:] == ["1,tit-for-tat,100.00", "2,defector,68.86"]
    ran = cup("grades", "--sheet", "sheet.csv")
    assert "2,defector,109.428571" in ran.out and "These are mean points" in ran.err


def test_negative_points_are_numbers_in_a_workbook(cup):
    cup.sql("UPDATE point_part SET total = '-' || total WHERE kind = 'all'")
    book = Workbook()
    for row in ("ID", "Name", "Grade"), ("2", "defector", None):
        book.active.append(row)
    book.save("sheet.xlsx")
    cup("grades", "--sheet", "sheet.xlsx", "--out", "out.xlsx")
    assert load_workbook("out.xlsx").active["C2"].value == -109.428571


def test_only_points_may_be_negative_in_marks():
    assert mark_for(-0.5, parse_marks("0:100,-2:0", by_points=True)) == 75
    for text, by_points in ("-0.5:0,1:100", False), ("0:-5,1:100", True):
        with pytest.raises(InputError, match="Write, say"):
            parse_marks(text, by_points)


def test_settling_needs_a_margin_in_points(cup):
    race = ("tournament", "--all", "--schedule", "race", "--settle", 1)
    assert "ranked by points, so --settle needs --margin" in cup(*race, status=2).err
    for margin in 0, -1, "inf":
        assert "gap in mean points" in cup(*race, "--margin", margin, status=2).err


@pytest.mark.slow
def test_a_plan_makes_no_estimate_of_cost_or_precision(cup):
    flags = ("--schedule", "race", "--settle", 1, "--margin", 25, "--dry-run")
    (stage,) = cup.json("tournament", "defector", "pavlov", *flags)["stages"]
    assert (stage["precision"], stage["likely_games"], stage["games_if_equal"]) == (None,) * 3


@pytest.mark.slow
def test_pages_feedback_and_the_api_give_the_points(cup):
    cup("site", "public")
    pages = {path.name: path.read_text("utf-8") for path in Path("public").rglob("*.html")}
    assert "<b>128.1</b>" in pages["cup.html"] and "their mean points" in pages["cup.html"]
    assert "ranked by mean points" in Path("public/index.html").read_text("utf-8")
    cup("feedback", "feedback")
    (page,) = Path("feedback").glob("*defector*.html")
    assert "a mean of 109.4 points in 7 games" in page.read_text("utf-8")
    server = Server(cup, rules=())
    sent, printed = server.get("tournaments/cup/standings"), cup.json("standings")
    assert (sent["ranked_by"], sent["margin"]) == ("points", printed["margin"])
    assert [row["points_low"] for row in sent["rows"]] == [r["points_low"] for r in printed["rows"]]
    assert "which version gets more" in server.http.get("team.html").text


@pytest.mark.slow
def test_a_teams_page_gives_the_points_of_a_try_a_challenge_and_a_game(cup, page):
    server = Server(cup, "--ladder", "--workers", 1, rules=())
    sign_in(page, server.url, server.team("otters"))
    code, said = page.get_by_label("Code", exact=True), page.locator("#said")
    expect(code).not_to_have_value("")
    page.locator("#try").get_by_label("Rival 1").select_option("grudger")
    code.fill(BOT.format(choice='"D"', definitions=""))
    click(page, "Try")
    expect(said).to_have_text("Your draft won, with 54 points.")
    click(page, "Submit")
    expect(said).to_contain_text("Stored as otters")

    go_to(page, "Challenges")
    page.locator("#challenge").get_by_label("Rival 1").select_option("cooperator")
    page.locator("#challenge-games").fill("2")
    click(page, "Challenge")
    expect(page.locator(".total")).to_contain_text(
        "2 won, 0 drawn, 0 lost. Its mean is 250 points."
    )
    expect(page.get_by_text("It won, with 250 points")).to_have_count(2)
    go_to(page, "Games")
    expect(page.locator("#games")).to_contain_text(re.compile(r"otters v1 \w+, with \d+ points"))


@pytest.mark.slow
def test_a_replay_says_what_a_forfeit_counts_as(arena):
    arena(*DILEMMA, "match", write("quitter.py", "sys.exit()"), "random")
    assert "A forfeit counts as 0 points, whatever" in arena("replay", 1).out


@pytest.mark.slow
def test_a_rerun_and_its_undoing_change_the_points(cup):
    def points():
        return {row["bot"]: row["points"] for row in cup.json("standings")["rows"]}

    before, why = points(), ("--reason", "a test")
    Path("crash.py").write_text("raise SystemExit(1)")
    cup(
        "rerun", "--tournament", "cup", "--bot", "defector", "--with", "crash.py", "--replace", *why
    )
    assert (
        points()["defector"]
        == 0
        < max(seat["points"] for game in cup.export() for seat in game["seats"] if seat["fault"])
    )
    assert cup.json("verify")["ok"]
    cup("undo", 1, *why)
    cup("verify", "--rebuild")
    assert points() == before


@pytest.mark.slow
def test_the_audit_leaves_a_bot_out_by_points(cup):
    pivots = {each["bot"]: each for each in cup.json("audit", "cup")["pivotal"]}
    assert pivots["defector"]["leaders_without"] == ["tit-for-tat", "two-tats", "cooperator"]


@pytest.mark.slow
def test_match_score_and_compare_go_by_points(arena, monkeypatch):
    nice, nasty, rival = map(prisoner, ("tit-for-tat", "defector", "grudger"))
    found = arena.json(*DILEMMA, "compare", nice, nasty, "--field", rival, *SEED)
    assert (found["verdict"], found["points"], found["difference"]) == ("better", [150, 54], 96)
    assert found["elo_high"] < 0 < found["difference_low"] < 96 <= found["difference_high"]

    said = arena(*DILEMMA, "score", nasty, "--field", rival, "--games", 4, *SEED).out
    assert "a mean of 54.0 points" in said
    monkeypatch.setenv("ARENA_GAME", dilemma.__file__)
    tuned = tuning.score(nasty, field=[rival], games=4)
    assert tuned.points_low < tuned.points == 54 < tuned.points_high and tuned.score == 1

    Path("crash.py").write_text("raise SystemExit(1)")
    ran = arena(*DILEMMA, "match", "crash.py", nice, "--games", 4, "--format", "csv", *SEED)
    assert [*csv.DictReader(io.StringIO(ran.out))][1]["points"] == "0.0"
    assert "ranked by mean points" in ran.err


@pytest.mark.slow
def test_always_betting_loses_a_ninth_to_equilibrium_play_in_kuhn_poker(arena):
    bets = {seen: float(chance) for seen, chance in KUHN_BETS.items()}
    choice = (
        f'request["legal"][rng.random() < {bets}.get(request["state"]["information_state"], 0)]'
    )
    field = write("equilibrium.py", choice), write("bettor.py", 'request["legal"][1]')
    flags = ("--schedule", "round-robin", "--games", 8000, "--keep-alive", *SEED)
    report = arena.json(*KUHN, "tournament", *field, *flags)
    best, bettor = report["rows"]
    assert (bettor["bot"], report["verdict"]["kind"]) == ("bettor", "clear")
    assert [each["games"] for each in bettor["seats"]] == [4000, 4000]
    assert -0.19 < bettor["points_low"] < -1 / 9 < bettor["points_high"] < -0.03
    assert best["points"] == -bettor["points"]
    assert bettor["score"] > best["score"]  # It wins more hands, but smaller ones.
