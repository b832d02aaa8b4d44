"""The parts of a page that are made from the game itself: its facts, and a real exchange."""

import json
from collections.abc import Callable
from functools import lru_cache
from textwrap import fill

from arena.contest.settings import ContestSettings
from arena.errors import HostError
from arena.game import Json
from arena.plugins import Plugin
from arena.records import Limits
from arena.referee.sample import sample_exchange
from arena.reports.narration import primer
from arena.rulesets import DEEPEST_ACTION, LONGEST_LINE, Ruleset
from arena.sandbox.guard import Guard
from arena.text import listed
from arena.web.background import warn

_WIDTH = 88
_LONGEST_SHOWN = 1000
_OPEN_ACTIONS = f"""\
No list could hold the actions of this game, so `start` has `"open_actions": true`, and `legal` has
only examples. Your `action` may be any JSON value that [the rules](rules.html) allow, such as an
object or a list. The game judges it. If it is illegal you forfeit, and are told the game's reason.
A reply is one line of up to {LONGEST_LINE >> 10} KiB. An action may have up to {DEEPEST_ACTION}
levels of lists and objects, and no NaN or infinite number."""
_LISTED_ACTIONS = "Your `action` must be one of the strings in `legal`."


def filled_in(text: str, plugin: Plugin, settings: ContestSettings) -> str:
    """Markdown with its blanks, such as `{{facts}}`, filled in."""
    game = plugin.game
    parts: dict[str, Callable[[], str]] = {
        "{{game}}": lambda: f"`{game.name}`",
        "{{facts}}": lambda: _facts(settings.ruleset(plugin), settings),
        "{{actions}}": lambda: _OPEN_ACTIONS if game.open_actions else _LISTED_ACTIONS,
        "{{example}}": lambda: _example(settings.ruleset(plugin), settings),
    }
    for blank, make in parts.items():
        if blank in text:
            text = text.replace(blank, make())
    return text


def _facts(rules: Ruleset, settings: ContestSettings) -> str:
    game = rules.game
    ranking = (
        f"Bots are ranked by their mean points. A forfeit scores {game.lowest_points:g}."
        if game.ranked_by == "points"
        else "More points give a better place in a game, and bots are ranked by their places."
    )
    facts = [f"A game has {settings.seats(rules)} players in this contest.", ranking]
    if options := [f"`{key} = {json.dumps(value)}`" for key, value in rules.options.items()]:
        facts.append(f"It is played with {listed(options)}.")
    return f"{primer(rules)}\n\n" + "\n".join(f"- {fact}" for fact in facts)


def _example(rules: Ruleset, settings: ContestSettings) -> str:
    options = json.dumps(rules.options)
    return _played(rules.plugin, options, settings.seats(rules), settings.all_limits())


@lru_cache(maxsize=8)
def _played(plugin: Plugin, options: str, seats: int, limits: Limits) -> str:
    rules = Ruleset(plugin, json.loads(options))
    try:
        with Guard() as guard:
            lines = guard.call(plugin.game.name, sample_exchange, rules, seats, limits)
    except HostError as error:  # It may name the host's files, so only the organiser sees it.
        warn(f"The page of the protocol has no example. {error}")
        return "No example could be played."
    return "\n\n".join(f"{caption}\n\n```json\n{_laid_out(line)}\n```" for caption, line in lines)


def _laid_out(message: Json) -> str:
    """In lines that fit the page."""
    values = ((key, json.dumps(value, ensure_ascii=False)) for key, value in message.items())
    fields = (f'"{k}": {v[:_LONGEST_SHOWN]}{"…" if v[_LONGEST_SHOWN:] else ""}' for k, v in values)
    return fill(f"{{{', '.join(fields)}}}", _WIDTH, subsequent_indent=" ", break_on_hyphens=False)
