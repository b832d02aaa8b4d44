"""Bring the JSON Schemas and the transcript in this folder up to date."""

import json
import re
import tempfile
from pathlib import Path

from pydantic import BaseModel

from arena.messages import Reply
from arena.records import GameSpec, Limits, Outcome, Slot
from arena.referee.runner import GameRunner
from arena.rulesets import make_ruleset
from arena.sandbox.sandbox import Host, Sandbox
from arena.submissions.builder import Builder
from arena.submissions.submission import from_upload
from protocol.messages import End, Start, Turn

FOLDER = Path(__file__).resolve().parent
MODELS: dict[str, type[BaseModel]] = {"start": Start, "turn": Turn, "end": End, "reply": Reply}
TRANSCRIPT = "transcript.jsonl"

# With this seed, a short game has every phase.
_GAME = GameSpec(Slot(1, 1, 1), (), b"3088", make_ruleset(target=5), Limits(), transcript=True)


def examples(language: str) -> list[str]:
    """The spec's blocks of code in `language`."""
    spec = (FOLDER / "README.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", spec, re.DOTALL | re.MULTILINE)


def stale_files() -> dict[str, str]:
    """The new text of each generated file that is out of date, by name."""
    fresh = {f"{name}.schema.json": _schema(model) for name, model in MODELS.items()}
    stale = {name: text for name, text in fresh.items() if text != _on_disk(name)}
    if _gist(transcript := _transcript()) != _gist(_on_disk(TRANSCRIPT)):
        stale[TRANSCRIPT] = transcript
    return stale


def _on_disk(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8") if (FOLDER / name).exists() else ""


def _schema(model: type[BaseModel]) -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | model.model_json_schema(), indent=2) + "\n"


def _transcript() -> str:
    return "".join(
        json.dumps({"seat": seat, "direction": direction, "line": line}) + "\n"
        for seat, direction, line in _play(examples("python")[-1]).transcript
    )


def _play(source: str) -> Outcome:
    bot = from_upload("example.py", source.encode())
    with (
        tempfile.TemporaryDirectory() as results,
        Sandbox(Host.detect(Path(results, "cache"), confined=False)) as sandbox,
    ):
        builder = Builder(sandbox)
        command = builder.prepare(bot.hash, bot.recipe, lambda: bot.files, _GAME.limits.memory_mb)
        return GameRunner(sandbox).play(_GAME, [command, command])


def _gist(transcript: str) -> list[tuple[int, str, str]]:
    """What stays the same from run to run: not the clocks, which bot was quicker, or stderr."""
    lines = [
        (entry["seat"], entry["direction"], re.sub(r'"time_left_ms":\d+', "", entry["line"]))
        for entry in map(json.loads, transcript.splitlines())
        if entry["direction"] != "stderr"
    ]
    return sorted(lines, key=lambda line: line[:2])


def main() -> None:
    for name, text in stale_files().items():
        (FOLDER / name).write_text(text, encoding="utf-8")
        print(f"wrote {name}")


if __name__ == "__main__":
    main()
