"""From a platform's download to bots, grades and feedback."""

import csv
import io
import os
import subprocess
from pathlib import Path

import pytest

from tests.classroom.downloads import GOOD, PRIVATE, ROSTER, write_moodle, zipped
from tests.driver import QUICK, Arena, write_bot
from tests.web.hosting import readable


def take(arena, path, *flags):
    return {row["name"]: row for row in arena.json("import", path, *flags, *QUICK)}


def verdicts(rows):
    return {name: (row["verdict"], row["version"]) for name, row in rows.items()}


def test_a_class_from_the_download_to_its_grades(arena):
    write_moodle("week1.zip")
    tried = take(arena, "week1.zip", "--roster", "roster.csv", "--dry-run")
    assert not (arena.results / "arena.db").exists()
    first = take(arena, "week1.zip", "--roster", "roster.csv")
    assert verdicts(first) == verdicts(tried)
    assert verdicts(first) == {
        "=Ada O'Neil": ("new", 1),
        "Al Absent": ("missing", None),
        "Jörg Müller": ("new", 1),
        "Sam Diaz": ("failed", None),
        "Øyvind Łukasiewicz": ("new", 1),
        "伟 王": ("new", 1),
    }
    assert first["Øyvind Łukasiewicz"]["bot"] == "oyvind-lukasiewicz"
    assert "pandas_that_is_missing" in first["Sam Diaz"]["detail"]
    assert "ModuleNotFoundError" in first["Sam Diaz"]["output"]
    assert "Nothing is downloaded" in first["Sam Diaz"]["cure"]

    # Moodle's numbers differ from one assignment to the next.
    crashing = GOOD.format(5).replace("turn.legal)", "turn.legal[: 99 * (turn.rng.random() < 2)])")
    second = take(arena, write_moodle("week2.zip", 900, wang="def (", diaz=crashing))
    assert verdicts(second) == verdicts(first) | {
        "Sam Diaz": ("new", 1),
        "伟 王": ("failed", 1),
        **dict.fromkeys(("=Ada O'Neil", "Jörg Müller", "Øyvind Łukasiewicz"), ("unchanged", 1)),
    }

    arena("tournament", "--all", "--name", "Frühjahr 2027", "--schedule", "round-robin", *QUICK)
    grades = list(
        csv.DictReader(io.StringIO(arena("standings", "Frühjahr 2027", "--format", "csv").out))
    )
    assert {row["id"]: row["name"] for row in grades}["0071003"] == "'=Ada O'Neil"
    assert len(grades) == 5

    arena("feedback", "pages", "--pseudonyms")
    index = {
        r["id"]: r["file"]
        for r in csv.DictReader(io.StringIO(Path("pages/index.csv").read_text("utf-8-sig")))
    }
    pages = {key: Path("pages", name).read_text("utf-8") for key, name in index.items()}
    assert len(pages) == 6
    assert "Nothing was handed in" in pages["0071006"]
    assert "So an earlier version played" in pages["0071002"]
    assert "95% confidence" in pages["0071001"]
    assert "How it played" in pages["0071001"] and "lost in swaps" in pages["0071001"]
    assert "Games worth watching" in pages["0071001"]
    assert not any(
        word in pages["0071001"] for word in ("jorg", "Jörg", "href=", "src=", "<script")
    )

    arena("sources", "marking")
    assert Path("marking/wei-wang-0071002/failed/bot.py").read_text().strip() == "def ("
    assert Path("marking/jorg-muller-0071004/jorg-muller-v1/bot.py").read_text() == GOOD.format(4)
    assert "not empty" in arena("sources", "marking", status=2).err

    arena("site", "named")
    arena("site", "masked", "--pseudonyms")
    named, masked = (
        "".join(f"{p} {readable(p)}" for p in Path(site).rglob("*.*") if "static" not in p.parts)
        for site in ("named", "masked")
    )
    assert "Øyvind Łukasiewicz" in named
    assert "Frühjahr 2027" in masked
    assert not any(secret in site for secret in PRIVATE for site in (named, masked))
    assert not any(
        word in masked.lower() for word in ("ukasiewicz", "王", "wei-wang", "müller", "muller")
    )
    assert all(team["pseudonym"] in masked for team in arena.json("team", "list") if team["bots"])

    arena("backup", "safe.db")
    os.renames("safe.db", "restored/arena.db")
    assert Arena("restored").export() == arena.export()
    assert Arena("restored").json("verify")["ok"]


def test_canvas_marks_the_late_and_numbers_files_that_come_again(arena):
    Path("roster.csv").write_text(
        'Student,ID,SIS User ID,Section\n    Points Possible,,,\n"Ng, Alice",11,s1,A\n'
        '"Ng, Alice",12,s2,A\n"王, 伟",13,s3,A\n"Student, Test",99,,A\n',
        "utf-8",
    )
    files = {
        "ngalice_11_701_bot-2.py": "import helper\n" + GOOD.format(1),
        "ngalice_11_702_helper-1.py": "",
        "ngalice_LATE_12_703_entry.zip": zipped({"bot.py": GOOD.format(2)}),
        "13_704_bot.py": GOOD.format(3),
        "nobodyknown_77_705_bot.py": GOOD.format(4),
    }
    Path("submissions.zip").write_bytes(zipped(files))
    rows = arena.json("import", "submissions.zip", "--roster", "roster.csv", *QUICK)
    assert {row["id"]: (row["verdict"], row["late"]) for row in rows} == {
        "s1": ("new", False),
        "s2": ("new", True),
        "s3": ("new", False),
        None: ("unknown", False),
    }
    assert len({row["bot"] for row in rows if row["bot"]}) == 3


def test_clones_are_late_by_their_last_commit_and_by_a_teams_own_deadline(arena):
    Path("roster.csv").write_text("identifier,github_username,name\n1,a-ng,Alice Ng\n2,bo,Bo Ek\n")
    for login, day in ("a-ng", "01"), ("bo", "09"):
        clone = write_bot(f"clones/sioux-bot-{login}", name="mybot")
        env = os.environ | {"GIT_COMMITTER_DATE": f"2027-05-{day}T12:00:00Z"}
        git = ["git", "-C", clone, "-c", "user.name=x", "-c", "user.email=x@example.org"]
        for step in ("init", "-q"), ("add", "."), ("commit", "-qm", "Hand in"):
            subprocess.run([*git, *step], env=env, check=True)
    flags = ("--roster", "roster.csv", "--deadline", "2027-05-05T00:00Z")
    late = {name: row["late"] for name, row in take(arena, "clones", *flags).items()}
    assert late == {"Alice Ng": False, "Bo Ek": True}
    arena("team", "deadline", "Bo Ek", "2027-05-10T00:00Z", "--reason", "Agreed")
    write_bot("clones/sioux-bot-bo", mark="better")
    again = take(arena, "clones", *flags)
    assert not again["Bo Ek"]["late"]
    assert verdicts(again) == {"Alice Ng": ("unchanged", 1), "Bo Ek": ("changed", 2)}


def test_no_entry_can_stop_the_others(arena):
    entries = {
        "bomb": {"x.zip": zipped({"../escape.py": ""})},
        "cut": {"x.zip": zipped({"bot.py": "x" * 999})[:40]},
        "essay": {"essay.docx": "words"},
        "toml": {"bot.py": GOOD.format(1), "bot.toml": "name = "},
        "random": {"bot.py": GOOD.format(2), "bot.toml": 'name = "王 伟"'},
    }
    files = {f"{who}/{name}": data for who, own in entries.items() for name, data in own.items()}
    Path("all.zip").write_bytes(zipped(files))
    rows = take(arena, "all.zip")
    assert rows.pop("random")["bot"] == "random-2"
    assert [row["verdict"] for row in rows.values()] == ["failed"] * 4
    assert all(row["detail"] for row in rows.values())


def test_tokens_go_into_one_private_file_and_are_never_replaced(arena):
    Path("roster.csv").write_text(
        "ID,Name,Email,Team\n1,Ann,a@x.org,Équipe 1\n2,Bo,,e\u0301quipe 1\n3,Cy,,\n", "utf-8"
    )
    arena("team", "import", "roster.csv")
    ann, bo, cy = csv.DictReader(io.StringIO(Path("tokens.csv").read_text("utf-8-sig")))
    assert ann["token"] == bo["token"] != cy["token"]
    assert (ann["team"], ann["team_title"], ann["address"]) == ("equipe-1", "Équipe 1", "a@x.org")
    assert Path("tokens.csv").stat().st_mode & 0o077 == 0
    Path("roster.csv").write_text(ROSTER, "utf-8")
    assert "--out" in arena("team", "import", "roster.csv", status=2).err
    assert len(arena.json("team", "list")) == 2


def test_a_renamed_bot_keeps_its_games_and_its_folder(arena):
    folder = write_bot("otter")
    arena(
        "tournament", "random", "thief", "highest", "--challenger", folder, "--name", "cup", *QUICK
    )
    before = arena.json("standings")["rows"]
    arena("rename", "otter", "heron")
    arena("rename", "cup", "Coupe d'été", "--tournament")
    after = arena.json("standings", "Coupe d'été")
    assert [row | {"bot": ""} for row in after["rows"]] == [row | {"bot": ""} for row in before]
    assert (after["name"], after["stages"][0]["challenger"]) == ("cup", "heron")
    assert "Stored heron@2" in arena("submit", write_bot("otter", mark="new"), *QUICK).out
    assert "already" in arena("rename", "heron", "THIEF", status=2).err
    assert arena.json("verify")["ok"]


@pytest.mark.slow
@pytest.mark.parametrize("skipping", [[], ["--skip-broken"]])
def test_the_dry_run_names_every_bot_that_would_forfeit(arena, skipping):
    Path("syntax.py").write_text("def (")
    Path("imports.py").write_text("import not_there")
    Path("mute.py").write_text("import sys\nsys.stdin.read()")
    Path("torn.zip").write_text("no zip")
    bad = ("syntax.py", "imports.py", "mute.py", "torn.zip")
    words = ("tournament", write_bot("fine"), "random", *bad, "--start-ms", 1500, *skipping, *QUICK)
    plan = arena.json(*words, "--dry-run", "--table-size", 2, status=1 if skipping else 2)
    assert [each["bot"] for each in plan["entries"] if each["ok"]] == ["fine", "random"]
    assert len(plan["entries"]) == 6
    assert all(each["detail"] for each in plan["entries"] if not each["ok"])
    assert bool(plan["games"]) == bool(skipping)


def test_check_takes_many_bots(arena):
    Path("torn.zip").write_text("no zip")
    reports = arena.json("check", "torn.zip", write_bot("fine"), *QUICK, status=1)
    assert [(each["bot"], each["ok"]) for each in reports] == [("torn.zip", False), ("fine", True)]
