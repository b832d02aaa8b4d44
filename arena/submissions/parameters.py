"""A bot's parameters: named values that it gets as environment variables.

They are a file among the bot's own, so that each setting is hashed, stored and sent like any bot.
"""

import hashlib
import json
import re
from collections.abc import Mapping

from arena.errors import BrokenBot
from arena.submissions.files import Files
from arena.text import decode

PARAMETERS = "bot-parameters.json"

Parameters = dict[str, str]

_NAME = re.compile(r"[a-z][a-z0-9_]{0,59}")
_MOST = 200
_LONGEST_VALUE = 200


def checked(values: Mapping[str, object]) -> Parameters:
    """Names in lower case and in order, with each value as the text that the bot gets."""
    if len(values) > _MOST:
        raise BrokenBot(f"it has over {_MOST} parameters. Put so many in a file that it reads.")
    parameters = {}
    for name, value in values.items():
        if not _NAME.fullmatch(name.lower()):
            raise BrokenBot(
                f"'{name[:60]}' cannot be a parameter's name. Use up to 60 letters, digits and "
                "underscores, starting with a letter."
            )
        text = json.dumps(value) if isinstance(value, bool | int | float) else value
        if not (isinstance(text, str) and text.isprintable() and 0 < len(text) <= _LONGEST_VALUE):
            raise BrokenBot(
                f"the parameter '{name}' must be a number, true, false, or 1 to {_LONGEST_VALUE} "
                "printable characters."
            )
        parameters[name.lower()] = text
    return dict(sorted(parameters.items()))


def read(files: Files) -> Parameters:
    try:
        values = json.loads(decode(files.get(PARAMETERS, b"{}")))
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise BrokenBot(f'{PARAMETERS} must be a JSON object, such as {{"depth": 3}}.')
    return checked(values)


def without(files: Files) -> Files:
    return {path: content for path, content in files.items() if path != PARAMETERS}


def environment(files: Files) -> str:
    """The variables that a bot's parameters set, as JSON; or nothing."""
    variables = {variable(name): value for name, value in read(files).items()}
    return json.dumps(variables) if variables else ""


def build_name(files: Files) -> str:
    """The same for every setting of a bot, so that it is built only once."""
    digests = {path: hashlib.sha256(data).hexdigest() for path, data in without(files).items()}
    return hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()


def variable(name: str) -> str:
    return f"BOT_{name.upper()}"
