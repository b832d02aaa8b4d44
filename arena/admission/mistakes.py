"""From a fault and a bot's last words to the mistake behind them, with advice."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.records import Limits, SeatResult
from arena.referee.seat import Cause
from arena.submissions.languages import LANGUAGES, Language, language_of
from arena.submissions.languages.declaration import Mistake
from arena.submissions.manifest import MANIFEST, Recipe

_MISSING_FILE = re.compile(r"[Nn]o such file or directory|ENOENT|NoSuchFileException")
_TEXTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_USUAL = {  # For a game that was stored without its cause.
    "timeout": Cause.COMPUTING,
    "crash": Cause.DIED,
    "memory": Cause.MEMORY,
    "illegal": Cause.NOT_LEGAL,
    "protocol": Cause.WRONG_ID,
    "flood": Cause.OUTPUT,
}


def diagnose(
    seat: SeatResult,
    legal: Sequence[str] | None,
    log: str,
    recipe: Recipe,
    paths: Iterable[str],
    limits: Limits,
) -> Mistake:
    """For a seat that forfeited. `legal` is what its last turn offered, or None if it had none."""
    assert seat.fault
    files = _own(paths)
    language = _language(recipe, files)
    if seat.fault.kind == "crash" and (mistake := _in_last_words(log, language, files)):
        return mistake
    cause = Cause.__members__.get(seat.cause or "", _USUAL[seat.fault.kind])
    key = "SLOW_START" if cause is Cause.COMPUTING and legal is None else cause.name
    flush = f": {language.flush}" if language else ""
    offered = ", ".join(legal or ["ready"])
    advice = _TEXTS["advice"][key].format(flush=flush, legal=offered, **limits._asdict())
    return Mistake(_TEXTS["cause"].get(key, ""), advice)


def _shows(log: str, signs: Iterable[str]) -> bool:
    return any(re.search(sign, log) for sign in signs)


def _own(paths: Iterable[str]) -> list[str]:
    """The names of the files and folders at its top."""
    names, unseen = {path.partition("/")[0] for path in paths}, (MANIFEST, "__pycache__")
    return [name for name in names if name[0] != "." and name not in unseen]


def _language(recipe: Recipe, files: list[str]) -> Language | None:
    """For a bot with commands of its own, a guess."""
    guesses = map(language_of, (*recipe.run, *sorted(files)))
    return LANGUAGES.get(recipe.language) or next(filter(None, guesses), None)


def _in_last_words(log: str, language: Language | None, files: list[str]) -> Mistake | None:
    lone = (
        "It was handed in as one file. If it needs others, give the whole folder, or a zip of "
        "it; in the editor, add them. "
        if len(files) == 1
        else ""
    )
    for each in [language] if language else LANGUAGES.values():
        for pattern, mistake in each.mistakes.items():
            if re.search(pattern, log, re.MULTILINE):
                return mistake
        if each.missing_module and (missing := re.search(each.missing_module, log)):
            own = lone or "Put a module of your own in the bot's folder. "
            advice = f"Check the spelling. {own}Nothing is downloaded. {each.how_to_include}"
            return Mistake(f"It imports '{missing[1]}', which is not there.", advice)
    for forbidden in _TEXTS["forbidden"] if _shows(log, _TEXTS["refusal"]["signs"]) else ():
        if _shows(log, forbidden["signs"]):
            return Mistake(forbidden["cause"], forbidden["advice"])
    if _MISSING_FILE.search(log):
        return Mistake(
            "It opened a file that is not there.",
            f"{lone}Open data by a path relative to the bot's folder, with the same capitals. "
            "Names that start with a dot are left out.",
        )
    return None
