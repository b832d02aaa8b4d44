"""A bot with given values for its parameters, as a player of its own."""

import hashlib
import json
import re
from dataclasses import replace

from arena.errors import BrokenBot
from arena.submissions.files import Files, pack
from arena.submissions.names import simplified
from arena.submissions.parameters import PARAMETERS, Parameters, checked, read, variable, without
from arena.submissions.submission import Submission, from_upload


def split(word: str) -> tuple[str, Parameters]:
    """The bot and the parameters in `BOT:NAME=VALUE,NAME=VALUE`. Most words have none."""
    found = re.fullmatch(r"(.+?):([^:/\\=]*=.*)", word, re.DOTALL)
    if not found:
        return word, {}
    given: Parameters = {}
    for part in found[2].split(","):
        name, equals, value = part.partition("=")
        if not equals or name.lower() in given:
            fault = "is given twice" if equals else "has no value"
            raise BrokenBot(
                f"the parameter '{name[:60]}' {fault}. Write, say, :depth=3,greed=0.5.",
                bot=found[1],
            )
        given[name.lower()] = value
    return found[1], given


def setting(bot: str, files: Files, given: Parameters) -> Submission:
    """Raises BrokenBot for a bad name or value."""
    try:
        given = checked(given)
        files = _applied(files, given)
    except BrokenBot as error:
        raise BrokenBot(error.problem, bot=bot) from None
    name = _name(bot, given)
    # One origin, however the bot was named, lets a changed bot become the setting's next version.
    return replace(from_upload(f"{name}.zip", pack(files), name), origin=f"a setting of {bot}")


def _applied(files: Files, given: Parameters) -> Files:
    """The files with these parameters, over any that they had."""
    sources = [content.lower() for content in without(files).values()]
    for name in given:
        # A misspelt name would quietly change nothing. Digits at its end may come from a loop.
        if not any(name.rstrip("0123456789_").encode() in source for source in sources):
            raise BrokenBot(
                f"none of its files mentions the parameter '{name}'. Check the spelling, or have "
                f"it read the environment variable {variable(name)}."
            )
    return {**files, PARAMETERS: json.dumps(checked(read(files) | given)).encode()}


def _name(bot: str, given: Parameters) -> str:
    """Such as `fox.depth-3.greed-0.5`, or `fox.1f0c9a2e` if that is too long or unclear."""
    name = ".".join([bot, *(f"{key}-{value}" for key, value in given.items())])
    is_plain = all(re.fullmatch(r"[a-z0-9_]+|-?\d+(\.\d+)?", text, re.A) for text in given.values())
    if is_plain and simplified(name) == name:
        return name
    digest = hashlib.sha256(json.dumps([bot.lower(), given]).encode()).hexdigest()[:8]
    return f"{bot[:24]}.{digest}"
