"""Write games for the tests to play."""

from pathlib import Path

from tests.support import ROOT

NERVE = (ROOT / "arena/any_game/plugin/game.py").read_text()


def write_game(text=NERVE, *edits, name="game.py"):
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    Path(name).write_text(text, "utf-8")
    Path(name).with_name("rules.md").write_text("# The rules of nerve")
    return name
