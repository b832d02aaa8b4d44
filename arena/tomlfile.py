"""Read a TOML file that a person wrote into a model, and explain each mistake by its key."""

import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar, get_args

import tomli
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, create_model
from pydantic_core import ErrorDetails

from arena.errors import InputError, suggest
from arena.records import LIMITS
from arena.text import decode, printable

_MOST_BYTES = 1 << 20
_WRONG_PLACE = "'{}' is in the wrong place. {}"
_DEEPEST = 32
# The parser's time and memory grow with the square of a key's parts.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*(?:[\w-]+|"(?:\\.|[^"\\\n])*"|'[^'\n]*')[ \t]*){{{_DEEPEST}}}"""
)
_HUGE = "a number of over 100 digits. Write a smaller one, or put text in quotes"
_EXPECTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number, without quotes",
    "bool_type": "true or false, without quotes",
    "list_type": 'a list, such as ["one", "two"]',
    "dict_type": "a table",
    "model_type": "a table",
}


class Section(BaseModel):
    """A TOML table that takes no unknown key and converts no value."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)
    flags: ClassVar[Sequence[str]] = ()
    """Those that people may take for keys."""


S = TypeVar("S", bound=Section)
Word = Annotated[str, BeforeValidator(lambda value: str(value) if type(value) is int else value)]
"""Text that may be a whole number without quotes, such as a seed or a year."""
_LIMITS: dict[str, Any] = dict.fromkeys(LIMITS, (int | None, None))
LimitsSection = create_model("LimitsSection", __base__=Section, **_LIMITS)


def read(model: type[S], path: Path) -> S:
    """Raises InputError with a message that starts with `path`, which may be a pipe."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if len(data) > _MOST_BYTES:
        raise InputError(f"{path} is over 1 MB, so it is no file of settings. Check the path.")
    return parse(model, data, str(path))


def parse(model: type[S], data: bytes, label: str) -> S:
    """Raises InputError with a message that starts with `label`."""
    try:
        return model.model_validate(load(decode(data), label))
    except ValidationError as error:
        mistakes = [_explain(model, mistake) for mistake in error.errors()[:5]]
        raise InputError(f"{label}: {' '.join(mistakes)}") from None


def check_rules(model: type[Section], given: Iterable[str], known: Container[str]) -> None:
    """[rules] takes any key, so only the game's own show that one belongs elsewhere."""
    for key in given:
        if key not in known and (remedy := _misplaced(model, [key])):
            raise InputError(_WRONG_PLACE.format(f"rules.{key}", remedy))


def load(text: str, label: str) -> dict[str, Any]:
    """Raises InputError also for valid TOML that would cost too much to read, use or show."""
    if _LONG_KEY.search(text):
        raise InputError(f"{label} has a key of over {_DEEPEST} parts. Use fewer dots.")
    try:
        table = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise InputError(f"{label} is not valid TOML: {error}. {_advice(text, error)}") from None
    except RecursionError:
        raise InputError(f"{label} is not valid TOML: it nests too deep. Flatten it.") from None
    except ValueError:
        raise InputError(f"{label} has {_HUGE}.") from None
    for key, value in table.items():
        if flaw := _flaw({key: value}, 0):
            raise InputError(f"{label}: '{printable(key[:80])}' has {flaw}.")
    return table


def _flaw(value: object, depth: int) -> str | None:
    if isinstance(value, dict | list):
        if depth > _DEEPEST:
            return f"values nested over {_DEEPEST} deep. Flatten them"
        parts = [*value, *value.values()] if isinstance(value, dict) else value
        return next(filter(None, (_flaw(part, depth + 1) for part in parts)), None)
    if isinstance(value, str) and "\0" in value:
        return "a NUL character. Remove it"
    return _HUGE if isinstance(value, int) and abs(value) >= 10**100 else None


def _advice(text: str, error: tomli.TOMLDecodeError) -> str:
    if not ((found := error.doc[error.pos : error.pos + 1]).isascii() or found.isprintable()):
        return f"That character is invisible (U+{ord(found):04X}). Delete it, or type a space."
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1] if place else text.rstrip().rpartition("\n")[2]
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return 'Use plain quotes ("), not curly ones.'
    if "Cannot overwrite" in str(error) or "twice" in str(error):
        return "It is there twice. Keep only one."
    if re.search(r"=\s*(?!true|false)(?i:true|false|yes|no)\b", line):
        return "Write true or false in small letters, without quotes."
    if "\\" in line:
        return "Write paths with / instead of \\, or put them in 'single quotes'."
    return 'Write each setting as key = "value", with text in quotes.'


def _explain(model: type[Section], mistake: ErrorDetails) -> str:
    place, kind, given = mistake["loc"], mistake["type"], mistake["input"]
    key = "".join(f"[{at + 1}]" if isinstance(at, int) else f".{at}" for at in place).lstrip(".")
    if kind == "extra_forbidden":
        if remedy := _misplaced(model, place):
            return _WRONG_PLACE.format(key[:80], remedy)
        known = _keys_at(model, place[:-1])
        advice = suggest(str(place[-1]).lower(), known) or f" The keys are {', '.join(known)}."
        return f"'{key[:80]}' is not a known key.{advice}"
    if kind == "missing":
        return f"'{key}' is missing."
    if kind == "literal_error":
        expected = mistake["ctx"]["expected"]
        advice = suggest(str(given).lower(), re.findall("'(.+?)'", expected))
        return f"'{key}' must be {expected}, not {given!r:.40}.{advice}"
    if kind == "list_type" and isinstance(given, dict):
        return f"'{key}' must be a list. Start each of its tables with [[{key}]]."
    if kind == "int_type" and isinstance(given, float):
        return f"'{key}' must be a whole number, not {given}."
    if kind in _EXPECTED:
        return f"'{key}' must be {_EXPECTED[kind]}, not {given!r:.40}."
    return f"'{key}' {re.sub('^(Input|String|List|Value error,) ', '', mistake['msg'])}."


def _misplaced(model: type[Section], place: Sequence[int | str]) -> str | None:
    """A key belongs to the table above it, which is easy to miss."""
    if place[-1] in model.model_fields:
        return "Move it above the first [table]."
    if (flag := f"--{place[-1]}".replace("_", "-")) in model.flags:
        return f"It belongs to one run, so give it to the command as {flag}."
    for name, field in model.model_fields.items():
        if place[-1] in getattr(field.annotation, "model_fields", ()):
            return f"Move it under [{name}]."
    return None


def _keys_at(model: type[Section], place: Sequence[int | str]) -> list[str]:
    for key in place:
        if isinstance(key, str):
            annotation: Any = model.model_fields[key].annotation
            model = next(iter(get_args(annotation)), annotation)
    return list(model.model_fields)
