"""Hold the spec, the schemas, the transcript and the referee to one another."""

import json
import random
import re
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from arena.admission.check import check_bot, passed
from arena.messages import Reply
from arena.records import FaultKind, Limits
from arena.referee.game import referee
from arena.referee.output import LOG_END, MOST_OUTPUT
from arena.referee.seat import Forfeit
from arena.rulesets import LONGEST_LINE, make_ruleset
from arena.run_settings import CHECK_SEED, RunSettings
from arena.sandbox.command import MOST_THREADS
from arena.sandbox.sandbox import Host, Sandbox
from arena.sioux import Position, Rules
from arena.submissions.builder import Builder
from arena.submissions.submission import from_upload
from protocol import generate, messages

SPEC = (generate.FOLDER / "README.md").read_text(encoding="utf-8")
SCHEMAS = {
    name: Draft202012Validator(json.loads((generate.FOLDER / f"{name}.schema.json").read_bytes()))
    for name in generate.MODELS
}
EVENTS = {
    get_args(model.model_fields["type"].annotation)[0]: model
    for model in get_args(get_args(messages.Event)[0])
}
RULES = (
    Rules(),
    Rules(target=1),
    Rules(max_hunts=2, victory_points=((0, 0, 0, 0, 0), (1, 2, 3, 4, 5), (9, 9, 1, 1, 0))),
    Rules(target=6, raven_wins_prey=True),
    Rules(target=6, max_hunts=5, prey_supply=(2, 1, 0, 1, 0)),
)


class Listener:
    """Keeps every line, likes the cards that make for rare events, and may forfeit."""

    def __init__(self, lines, rng, fault_rate):
        self.lines, self.rng, self.fault_rate = lines, rng, fault_rate

    def time_left_ms(self):
        return 1000

    def ask(self, request):
        self.lines.append(request.line)
        self.legal = request.legal

    def answer(self):
        if self.rng.random() < self.fault_rate:
            return Forfeit(self.rng.choice(get_args(FaultKind)), "on purpose")
        if "hunter" in self.legal:
            return "hunter"
        liked = [each for each in self.legal if each in ("raven", "6", "shaman")]
        return self.rng.choice(liked if liked and self.rng.random() < 0.5 else self.legal)

    def finish(self, ending):
        self.lines.append(ending.line)


@pytest.fixture(scope="module")
def sent():
    """Every line of 20 games: each set of rules at each size of table."""
    lines, rng = [], random.Random(35)
    for rules in RULES:
        for players in (2, 3, 4, 5):
            seats = [Listener(lines, rng, 0.05 if seat else 0) for seat in range(players)]
            referee(seats, rng.randbytes(8), make_ruleset(**rules.to_json()), Limits())
    return lines


def assert_documented(line):
    message = json.loads(line)
    kind = message.get("type", "reply")
    SCHEMAS[kind].validate(message)
    # The models drop a field that they do not know.
    model = generate.MODELS[kind].model_validate_json(line, strict=True)
    assert model.model_dump(mode="json") == message


def section(title):
    return SPEC.partition(f"# {title}\n")[2].partition("\n#")[0]


def named_in(text):
    return set(re.findall(r"`(\w+)`", text))


def test_the_generated_files_are_fresh():
    assert not list(generate.stale_files()), "run `python protocol/generate.py`"


def test_the_schemas_are_valid_and_can_refuse():
    for validator in SCHEMAS.values():
        validator.check_schema(validator.schema)
        assert not validator.is_valid({"id": 1})


def test_every_line_that_the_referee_sends_is_documented(sent):
    for line in sent:
        assert line.endswith(b"\n") and line.count(b"\n") == 1
        assert_documented(line)


def test_those_games_had_every_phase_event_and_reason(sent):
    parsed = [json.loads(line) for line in sent]
    events = [event for message in parsed for event in message.get("events", ())]
    assert {each["phase"] for each in parsed if "phase" in each} == {*get_args(messages.Phase)}
    assert {event["type"] for event in events} == EVENTS.keys()
    for name in ("prey", "winter_end"):
        reasons = get_args(EVENTS[name].model_fields["reason"].annotation)
        assert {event["reason"] for event in events if event["type"] == name} == {*reasons}


def test_the_state_alone_gives_the_legal_actions(sent):
    examples = map(json.loads, [*sent, *generate.examples("json")])
    for turn in (message for message in examples if message.get("type") == "turn"):
        assert list(Position.from_request(turn).legal(turn["seat"])) == turn["legal"]


def test_the_transcript_is_a_documented_game_with_every_phase():
    lines = (generate.FOLDER / generate.TRANSCRIPT).read_text().splitlines()
    entries = [json.loads(line) for line in lines]
    assert all(list(entry) == ["seat", "direction", "line"] for entry in entries)
    assert {entry["direction"] for entry in entries} == {"to", "from", "stderr"}
    spoken = [entry["line"] for entry in entries if entry["direction"] != "stderr"]
    for line in spoken:
        assert_documented(line)
    assert {json.loads(line).get("phase") for line in spoken} >= {*get_args(messages.Phase)}


def test_the_specs_messages_are_valid():
    assert len(generate.examples("json")) == 3
    for example in generate.examples("json"):
        assert_documented(example)


@pytest.mark.parametrize(
    ("title", "model"),
    [
        ("`start`", messages.Start),
        ("`start`", messages.Rules),
        ("`turn`", messages.Turn),
        ("`end`", messages.End),
        ("Your reply", Reply),
        ("The state", messages.State),
        ("Limits", messages.Limits),
    ],
)
def test_the_spec_names_every_field(title, model):
    assert named_in(section(title)) >= model.model_fields.keys()


@pytest.mark.parametrize("name", EVENTS)
def test_the_spec_names_every_field_of_an_event(name):
    (row,) = re.findall(rf"^\| `{name}` \|.*", section("Events"), re.MULTILINE)
    assert named_in(row) | {"type"} >= EVENTS[name].model_fields.keys()


def test_the_spec_has_the_real_phases_faults_and_limits():
    assert named_in(section("Phases")) >= {*get_args(messages.Phase)}
    assert named_in(section("Faults")) >= {*get_args(FaultKind)}
    for words in (
        *(f"| `{name}` | {value} |" for name, value in Limits()._asdict().items()),
        f"| {LONGEST_LINE >> 10} KiB, {MOST_OUTPUT >> 20} MiB |",
        f"first and last {LOG_END >> 10} KiB",
        f"| threads | {MOST_THREADS} |",
    ):
        assert words in section("Limits")


def test_the_spec_links_only_to_what_a_contests_site_has():
    for target in re.findall(r"\]\((.*?)\)", SPEC):
        assert re.fullmatch(r"\.\./docs/rules\.md|\.\./bots/kits/\w+|[^/]+", target)
        assert (generate.FOLDER / target).exists()


@pytest.mark.parametrize("source", generate.examples("python"), ids=["smallest", "with state"])
def test_the_bots_in_the_spec_pass_the_check(source, tmp_path):
    bot = from_upload("mybot.py", source.encode())
    with Sandbox(Host.detect(tmp_path / "cache")) as sandbox:
        command = Builder(sandbox).prepare(bot.hash, bot.recipe, lambda: bot.files, 512)
        report = check_bot(sandbox, command, RunSettings(CHECK_SEED, make_ruleset(), Limits()))
    good = {finding.name for finding in report if finding.status == "ok"}
    assert passed(report) and good >= {"games", "positions", "repeats"}, report
