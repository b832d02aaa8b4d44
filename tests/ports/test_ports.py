"""The conformance games, and the forward model for C and C++."""

import ast
import json
import random
import runpy
import subprocess
from collections import Counter
from itertools import groupby
from pathlib import Path

import pytest

from arena.batch import ACTIONS
from arena.sioux import Position
from tests.driver import QUICK
from tests.support import ROOT, blocks, needs

GENERATOR = runpy.run_path(str(ROOT / "protocol/conformance.py"))
LINES = [json.loads(line) for line in GENERATOR["FILE"].read_text().splitlines()]
PHASES = ["hunt", "shaman", "challenge", "duel", "gift", "over"]
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror", f"-I{ROOT / 'bots/kits'}"]
COMPILERS = [
    pytest.param(["cc", "-std=c99"], id="c"),
    pytest.param(["c++", "-std=c++20", "-O2", "-xc++"], id="c++", marks=pytest.mark.slow),
    pytest.param(
        ["cc", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"],
        id="sanitised",
        marks=pytest.mark.slow,
    ),
]


def test_the_conformance_games_are_the_engines_and_meet_every_case():
    met = Counter()
    for _, game in groupby(LINES, lambda line: line["game"]):
        lines = list(game)
        position = Position.from_request(lines[0])
        assert position == Position(position.players, position.rules)
        for line in lines:
            assert line["state"] == position.to_state()
            assert line["legal"] == [list(legal) for legal in position.choices()]
            if "actions" in line:
                events = position.step(line["actions"])
                cases = GENERATOR["cases_in"](Position.from_request(line), events, position)
                assert line["cases"] == cases
                met.update(cases)
        assert position.over and lines[-1]["places"] == position.places()
    assert [case for case in GENERATOR["CASES"] | GENERATOR["STEPS"] if met[case] < 2] == []


@pytest.fixture(scope="module", params=COMPILERS)
def replay(request, tmp_path_factory):
    """What replay.c prints for each line of text."""
    needs(request.param[0])
    program = tmp_path_factory.mktemp("replay") / "replay"
    source = Path(__file__).with_name("replay.c")
    subprocess.run([*request.param, *STRICT, source, "-o", program], check=True)

    def run(texts, *arguments):
        given = "".join(text + "\n" for text in texts)
        printed = subprocess.check_output([program, *arguments], input=given, text=True, timeout=60)
        return [ast.literal_eval(line) for line in printed.splitlines()]

    return run


def as_printed(line):
    position = Position.from_request(line)
    fields = [PHASES.index(position.phase), position.winter, position.hunt]
    fields += [-1 if seat is None else seat for seat in (position.hunter, position.claimant)]
    fields += [position.tied or [-1, -1], position.supply or [0] * 5]
    for seat, hand in enumerate(position.hands):
        fields += [hand, sorted(position.legal(seat), key=ACTIONS.index)]
        fields += [[position.prey[seat].count(worth) for worth in range(1, 6)]]
        fields += [position.totals[seat], position.points[seat]]
        fields += [ACTIONS.index(position.table[seat]) if position.table else -1]
        fields += [position.places()[seat]]
    return tuple(fields)


def test_the_header_steps_as_the_engine_does(replay):
    lines = LINES + [line for seed in range(-60, 0) for line in GENERATOR["random_game"](seed)]
    assert replay(map(json.dumps, lines)) == list(map(as_printed, lines))


def test_the_header_reads_any_position_and_refuses_illegal_actions(replay):
    texts = GENERATOR["FILE"].read_text().splitlines()
    assert replay(texts, "read") == list(map(as_printed, LINES))


def test_the_header_reads_real_requests(replay):
    entries = map(json.loads, (ROOT / "protocol/transcript.jsonl").read_text().splitlines())
    texts = [entry["line"] for entry in entries if entry["direction"] == "to"]
    expected = [as_printed(each) if "state" in each else None for each in map(json.loads, texts)]
    assert replay(texts, "read") == expected


def test_order_spacing_and_unknown_fields_do_not_matter(replay):
    decoy = {"hands": '"state": {[\\', "state": {"hunt": [1, {"hunt": "}"}]}}
    lines = [{"a": decoy, "state": {"a": decoy, **line["state"]}} for line in LINES[::20]]
    texts = [json.dumps(line, sort_keys=True, indent="\t").replace("\n", " ") for line in lines]
    assert replay(texts, "read") == list(map(as_printed, lines))


def test_a_damaged_request_is_refused(replay):
    state = next(line["state"] for line in LINES if line["state"]["phase"] == "duel")
    seats = len(state["hands"])
    changes = [
        {"hands": [["2"]] * 6},
        {"hands": [["ace"]] * seats},
        {"prey": [[6]] * seats},
        {"prey": []},
        {"winter": 4},
        {"phase": "feast"},
        {"tied": [0, seats]},
        {"table": None},
        {"hunter": -1},
        {"rules": {}},
    ]
    whole = json.dumps({"state": state})
    texts = [json.dumps({"state": state | change}) for change in changes]
    texts += [whole[:length] for length in range(whole.index('"max_hunts"'))]
    assert replay(texts, "read") == [None] * len(texts)


def test_no_text_makes_the_header_crash(replay):
    rng, texts = random.Random(0), []
    for line in rng.choices(LINES, k=500):
        letters = list(json.dumps({"state": line["state"]}))
        letters[rng.randrange(len(letters))] = rng.choice('{}[]",:\\ 0159n')
        texts.append("".join(letters))
    results = replay(texts, "read")
    assert len(results) == len(texts) and 100 < results.count(None) < 500


@pytest.mark.slow
@pytest.mark.parametrize(("language", "compiler"), [("c", "cc"), ("cpp", "c++")])
def test_the_searching_bot_in_the_spec_beats_random(arena, language, compiler):
    needs(compiler)
    (source,) = (text for kind, text in blocks("protocol/README.md") if kind == "c")
    if language == "cpp":
        for c, cpp in [
            ('"protocol.h"', '"protocol.hpp"'),
            ("static const char *choose(const Turn *turn)", "std::string choose(const Turn& turn)"),
            ("turn->request", "turn.request.c_str()"),
            ("turn->", "turn."),
            ("random_below(1 << 30)", "turn.rng()"),
            ("return run(", "run("),
        ]:
            source = source.replace(c, cpp)
    arena("new", "searcher", "--language", language)
    Path(f"searcher/bot.{language}").write_text(source)
    arena("match", "searcher", "random", "--games", 10, "--seed", 1, *QUICK)
    seats = [seat for game in arena.export() for seat in game["seats"] if seat["bot"] == "searcher"]
    assert [seat["fault"] for seat in seats] == [None] * 10
    assert sum(seat["place"] == 1 for seat in seats) >= 8
