from dataclasses import replace
from types import SimpleNamespace

import pytest

from arena.admission.check import check_bot, passed
from arena.admission.mistakes import diagnose
from arena.errors import HostError, InputError
from arena.games.sioux import Sioux
from arena.records import Fault, Limits, SeatResult
from arena.referee.seat import Cause
from arena.rulesets import make_ruleset
from arena.run_settings import CHECK_SEED, RunSettings
from arena.sandbox.sandbox import Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.submission import bundled, from_upload
from tests.support import needs

PYTHON = """\
import json, os, random, sys
{setup}
for line in sys.stdin:
    request = json.loads(line)
    if "legal" in request:
        legal, phase = request["legal"], request.get("phase")
        events = [event["type"] for event in request.get("events", [])]
        reply = {{"id": request["id"], "action": legal[-1]}}
        {turn}
        {send}
"""

# Each of these makes the mistake that MISTAKE names, so that one build serves for all. A socket
# is only made, never connected, and the file would land in the test's own folder.
JAVASCRIPT = """\
const mistakes = {
  write: () => require("fs").writeFileSync("notes.txt", "x"),
  process: () => require("child_process").execFileSync("true"),
  network: () => require("net").createServer().listen(0, "127.0.0.1").unref(),
  module: () => require("./helper.js"),
  syntax: () => new Function("let let"),
};
mistakes[process.env.MISTAKE]();
"""
JAVA = """\
public class Bot {
    public static void main(String[] args) throws Exception {
        switch (System.getenv("MISTAKE")) {
            case "write" -> new java.io.FileWriter("notes.txt");
            case "process" -> new ProcessBuilder("true").start();
            case "network" -> java.nio.channels.DatagramChannel.open();
            case "memory" -> System.out.println(new long[20_000_000].length);
        }
    }
}
"""
RUST = """\
fn main() {
    match std::env::var("MISTAKE").unwrap().as_str() {
        "write" => std::fs::write("notes.txt", "x").unwrap(),
        _ => drop(std::process::Command::new("true").status().unwrap()),
    }
}
"""
C = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(void) {
    const char *mistake = getenv("MISTAKE");
    if (!strcmp(mistake, "null")) fputs("x", fopen("notes.txt", "w"));
    if (!strcmp(mistake, "write") && !fopen("notes.txt", "w")) perror("notes.txt");
    if (!strcmp(mistake, "process") && fork() < 0) perror("fork");
    if (!strcmp(mistake, "flush")) {
        puts("{\"id\": 0, \"action\": \"ready\"}");
        while (getchar() != EOF) {}
    }
    return 1;
}
"""
OTHER_LANGUAGES = {
    "node": ("bot.js", JAVASCRIPT),
    "javac": ("Bot.java", JAVA),
    "rustc": ("main.rs", RUST),
    "cc": ("bot.c", C),
}
NUMBA = "cannot cache function 'score': no locator available for file 'fox.py'"
USUAL, STANDARD = Limits(), make_ruleset()
IMPATIENT = Limits(move_ms=200, start_ms=300)


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    with Sandbox(Host.detect(tmp_path_factory.mktemp("results") / "cache")) as sandbox:
        yield sandbox


def python(setup="", turn="", send="print(json.dumps(reply), flush=True)"):
    return from_upload("fox.py", PYTHON.format(setup=setup, turn=turn, send=send).encode())


def check(sandbox, bot, limits=USUAL, rules=STANDARD, short=False, **env):
    command = Builder(sandbox).prepare(bot.hash, bot.recipe, lambda: bot.files, limits.memory_mb)
    command, settings = (
        replace(command, env=command.env | env),
        RunSettings(CHECK_SEED, rules, limits),
    )
    found = check_bot(sandbox, command, settings, short)
    failure = next((each for each in found if each.status == "failed"), None)
    return SimpleNamespace(findings=found, ok=passed(found), failure=failure)


def finding(report, name):
    (found,) = (each for each in report.findings if each.name == name)
    return found


def test_a_good_bot_is_told_all_that_was_checked(sandbox):
    report = check(sandbox, bundled("random", STANDARD.game))
    assert report.ok and report.failure is None
    assert {finding(report, name).status for name in ("games", "positions", "repeats")} == {"ok"}
    assert "at 2, 4 and 5 seats" in finding(report, "games").detail
    for name, limit in (
        ("start", "5,000 ms"),
        ("slowest move", "1,000 ms"),
        ("time for a game", "10,000 ms"),
        ("memory", "512 MB"),
    ):
        assert finding(report, name).detail.endswith(f" of {limit}.")
    assert check(sandbox, bundled("random", STANDARD.game)).findings[:2] == report.findings[:2]


@pytest.mark.parametrize("name", ["highest", "timid", "copycat", "thief"])
def test_every_position_is_reached_in_play_whatever_the_style(name, sandbox):
    detail = finding(check(sandbox, bundled(name, STANDARD.game)), "positions").detail
    assert all(situation.name in detail for situation in Sioux.coach.situations)
    assert "directly" not in detail and "Not reached" not in detail


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ('phase == "shaman"', "a lone shaman"),
        ('phase == "challenge"', "a challenge"),
        ('phase == "duel"', "a duel"),
        ('phase == "gift" and len(legal) > 2', "a gift among several"),
        ('"hunter" in legal', "the hunter in hand"),
        ('"refill" in events', "a refilled hand"),
        ('"forfeit" in events', "a rival's forfeit"),
        ('phase and len(request["state"]["hands"]) == 2', "of 2,"),
        ('phase and request["seat"] == 4', "seat 4 of 5"),
    ],
)
def test_a_bug_in_a_rare_position_is_found(condition, words, sandbox):
    report = check(sandbox, python(turn=f"assert not ({condition}), 'oops'"))
    assert not report.ok
    assert words in report.failure.detail and report.failure.log.endswith("AssertionError: oops")


def test_a_position_that_its_own_play_rules_out_is_put_to_it_directly(sandbox):
    raven_first = 'reply["action"] = legal[0]'
    positions = finding(check(sandbox, python(turn=raven_first)), "positions")
    assert positions.status == "ok" and positions.detail.endswith("lead there: a challenge.")

    report = check(sandbox, python(turn=f'{raven_first}; assert phase != "challenge"'))
    staged = finding(report, "staged position")
    assert report.ok and staged.status == "warning" and "a challenge" in staged.detail


def test_what_the_rules_rule_out_is_not_claimed(sandbox):
    rules = make_ruleset(max_hunts=3, victory_points=((2, 1),) * 3)
    report = check(sandbox, python(), rules=rules)
    assert report.ok and "at 2 seats" in finding(report, "games").detail
    unreached = finding(report, "positions").detail.partition("Not reached")[2]
    assert "a gift among several" in unreached and "a refilled hand" in unreached
    with pytest.raises(InputError, match="target"):
        check(sandbox, python(), rules=make_ruleset(target=0))


def test_unseeded_chance_is_only_a_warning(sandbox):
    report = check(sandbox, python(turn='reply["action"] = random.SystemRandom().choice(legal)'))
    repeats = finding(report, "repeats")
    assert report.ok and repeats.status == "warning" and "seed" in repeats.advice


def test_memory_near_the_limit_is_a_warning(sandbox):
    report = check(sandbox, python('table = b"x" * (75 << 20)'), Limits(memory_mb=100), short=True)
    assert report.ok and finding(report, "memory").status == "warning"


def test_only_an_ordinary_game_can_fail_a_bot_for_its_total_time(sandbox):
    limits = Limits(game_ms=300)
    spin = 'while len(request.get("state", {}).get("hands", [])) == %d: pass'
    steered = check(sandbox, python(turn=spin % 5), limits)
    assert steered.ok and finding(steered, "a long game").status == "warning"
    assert "time_left_ms" in check(sandbox, python(turn=spin % 4), limits).failure.advice


@pytest.mark.parametrize(
    ("bot", "cause", "cure"),
    [
        (python(send="print(json.dumps(reply))"), "flush", "flush=True"),
        (python(send="print(reply, flush=True)"), "ignored", "double quotes"),
        (python(send="print(json.dumps(reply), end='', flush=True)"), "the line", "newline"),
        (python("sys.stdin.read()"), "flush", "a line at a time"),
        (python(turn="while phase: pass"), "limit of 200 ms", "endless loop"),
        (python(turn="print('Card: ', end='')"), "before the reply on its line", "prompt"),
    ],
    ids=["no flush", "not JSON", "no newline", "reads to the end", "spins", "prompts"],
)
def test_a_missing_reply_is_explained(bot, cause, cure, sandbox):
    failure = check(sandbox, bot, IMPATIENT).failure
    assert cause in failure.detail and cure in failure.advice


@pytest.mark.parametrize(
    ("mistake", "cause", "cure"),
    [
        ({"turn": 'reply["id"] = 0'}, "earlier request's id", "its own id"),
        (
            {"turn": 'reply["action"] = phase and "14" or "ready"'},
            "not among the legal",
            "was: raven, 2, 3",
        ),
        ({"turn": 'reply["action"] = None'}, "null", "every phase"),
        ({"turn": 'print("x" * 70_000)'}, "64 KiB", "Print less"),
        ({"setup": "sys.exit()"}, "stopped before the game was over", "in a loop"),
        ({"setup": 'open("notes.txt", "w")'}, "tried to write a file.", "print to stderr"),
        ({"setup": "import tempfile; tempfile.mkstemp()"}, "write a file.", "in memory"),
        ({"setup": 'open("weights.txt")'}, "a file that is not there", "whole folder"),
        ({"setup": 'import subprocess; subprocess.run("true")'}, "start a process.", "threads"),
        ({"setup": "os.fork() or os._exit(0)"}, "start a process.", "one process"),
        ({"setup": "import socket; socket.socket()"}, "use the network.", "no network"),
        ({"setup": "import no_such_package"}, "imports 'no_such_package'", "numpy"),
        ({"setup": "import helper"}, "imports 'helper'", "handed in as one file"),
        ({"setup": "from . import helper"}, "relative import", "`import helper`"),
        ({"setup": "from math import hunt"}, "import failed", "Check the name"),
        ({"setup": "def"}, "syntax error", "Fix the line"),
        ({"setup": 'table = b"x" * (150 << 20)'}, "memory limit of 100 MB", "under 100 MB"),
        ({"setup": "from arena.bot import run; run(input)"}, "read stdin", "input() inside"),
        ({"setup": "(deeper := lambda: deeper())()"}, "on recursion", "setrecursionlimit"),
        ({"setup": f"raise RuntimeError({NUMBA!r})"}, "numba", "Remove cache=True"),
        ({"setup": "import multiprocessing as m; m.Pool(1)"}, "start a process.", "threads"),
        ({"setup": "import mmap; mmap.mmap(-1, 1)"}, "shared memory", "MAP_PRIVATE"),
        ({"setup": "1 / 0"}, "exited with status 1", "end of its output"),
    ],
    ids=lambda value: next(iter(value.values())) if isinstance(value, dict) else "",
)
def test_a_mistake_in_python_is_explained(mistake, cause, cure, sandbox):
    failure = check(sandbox, python(**mistake), Limits(memory_mb=100), short=True).failure
    assert cause in failure.detail and cure in failure.advice, failure


@pytest.mark.parametrize(
    ("tool", "mistake", "words"),
    [
        ("node", "write", "tried to write a file."),
        ("node", "process", "start a process."),
        ("node", "network", "use the network."),
        ("node", "module", "imports 'helper.js'"),
        ("node", "syntax", "syntax error"),
        ("javac", "write", "tried to write a file."),
        ("javac", "process", "start a process."),
        ("javac", "network", "use the network."),
        ("javac", "memory", "memory limit"),
        ("rustc", "write", "tried to write a file"),
        ("rustc", "process", "starting a process"),
        ("cc", "null", "fopen for writing"),
        ("cc", "write", "tried to write a file"),
        ("cc", "process", "start a process."),
        ("cc", "flush", "fflush(stdout)"),
    ],
)
def test_a_mistake_in_another_language_is_explained(tool, mistake, words, sandbox):
    needs(tool)
    name, source = OTHER_LANGUAGES[tool]
    limits = IMPATIENT if mistake == "flush" else Limits(memory_mb=128)
    failure = check(sandbox, from_upload(name, source.encode()), limits, MISTAKE=mistake).failure
    assert words in f"{failure.detail} {failure.advice}", failure


def test_the_log_is_the_raw_end_of_the_output(sandbox):
    log = check(
        sandbox, python(r'print("noise\n" * 9999, flush=True); sys.exit("\x1b[31mlast")')
    ).failure.log
    assert len(log) < 1000 and "\x1b[31mlast" in log


def test_a_traceback_names_files_as_their_author_does(sandbox):
    assert 'File "fox.py", line 2' in check(sandbox, python("1 / 0")).failure.log


def test_the_short_check_is_one_game(sandbox):
    report = check(sandbox, python(), short=True)
    assert report.ok and "1 game " in finding(report, "games").detail


def test_the_short_check_fails_only_a_bot_that_cannot_play(sandbox):
    unlucky = check(
        sandbox, python(turn='assert (request["seat"], request["id"]) != (1, 9)'), short=True
    )
    assert unlucky.ok and finding(unlucky, "games").status == "warning"
    assert not check(sandbox, python(turn='assert request["id"] != 9'), short=True).ok


def test_it_works_without_a_sandbox(sandbox):
    with Sandbox(Host.detect(sandbox.host.cache, confined=False)) as unconfined:
        assert check(unconfined, python()).ok


def test_a_failure_of_the_host_is_not_a_finding(sandbox, monkeypatch):
    def fail(command):
        raise OSError("Too many open files")

    monkeypatch.setattr(sandbox, "start", fail)
    with pytest.raises(HostError, match="Too many open files"):
        check(sandbox, python())


@pytest.mark.parametrize("when", ["phase", "phase and request['state']['winter'] > 1"])
def test_a_missing_flush_is_named_when_the_games_clock_is_the_shorter(when, sandbox):
    bot = python(send=f"print(json.dumps(reply), flush=not ({when}))")
    failure = check(sandbox, bot, Limits(move_ms=2000, game_ms=300)).failure
    assert "for the whole game" in failure.detail and "flush=True" in failure.advice


def test_every_cause_has_its_cure_whatever_the_detail_says():
    bot = python()
    seats = [SeatResult(2, 0, Fault("timeout", 0, ""), cause=each.name) for each in Cause]
    cures = {diagnose(seat, [], "", bot.recipe, bot.files, USUAL).advice for seat in seats}
    assert len(cures) == len(Cause)
