"""The files that the page *Start here* offers: the kits, the arena itself, and the terms."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.authoring.kits import whole_kit
from arena.contest.file import as_text
from arena.contest.settings import ContestSettings
from arena.plugins import Plugin, origin_of
from arena.submissions.files import pack
from arena.submissions.languages import LANGUAGES, Language
from arena.web import links
from arena.web.wheel import wheel

TERMS = "contest.toml"
PLACES = ("kits/", "tools/", TERMS)
"""How their addresses begin."""
EXAMPLE = "mybot"


def downloads(settings: ContestSettings, plugin: Plugin) -> dict[str, Callable[[], bytes]]:
    """What makes each, by its place on the site."""

    def kit(language: Language) -> bytes:
        rules, is_installed = settings.ruleset(plugin), not (plugin.source or plugin.copy)
        files = whole_kit(
            Path(EXAMPLE), language, rules, settings.table_size, name="", has_bots=is_installed
        )
        return pack({f"{EXAMPLE}/{path}": content for path, content in files.items()})

    def terms() -> bytes:
        game = origin_of(plugin).address
        return as_text(settings.terms().model_copy(update={"game": game})).encode()

    return {links.kit(name): partial(kit, each) for name, each in LANGUAGES.items()} | {
        tools(): lambda: wheel().content,
        TERMS: terms,
    }


def tools() -> str:
    return f"tools/{wheel().name}"
