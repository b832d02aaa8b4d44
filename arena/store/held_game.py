"""The one game that a results folder holds."""

from functools import cache

from sqlmodel import Session, select

from arena import plugins
from arena.errors import GameError, InputError
from arena.plugins import Plugin
from arena.rulesets import Ruleset, make_ruleset
from arena.store.connection import number_from
from arena.store.schema import Bot, ContestRow, HeldGame

ASKED = "game"
"""The key in `Session.info` of the Plugin that the user named, if any."""

_ELSEWHERE = "For another game, use another folder: `arena --results DIR`."


def plugin_of(session: Session) -> Plugin:
    """Raises InputError if the game is missing, has changed, or is not the one asked for."""
    if "plugin" not in session.info:
        session.info["plugin"] = _find(session, session.info.get(ASKED))
    plugin: Plugin = session.info["plugin"]
    return plugin


def remember(session: Session) -> None:
    """Note the game that was asked for, and where it now is. The default needs no note."""
    plugin, held = plugin_of(session), session.get(HeldGame, 1)
    if plugin.address == plugins.DEFAULT:
        return
    if held is None:
        rules = make_ruleset(plugin)
        name, options, behaviour = plugin.game.name, rules.options, rules.behaviour()
        held = HeldGame(name=name, options=options, behaviour=behaviour)
    held.address, held.code_hash = plugin.address, plugin.code_hash()
    session.add(held)


def _find(session: Session, asked: Plugin | None) -> Plugin:
    # Every page asks, and for Sioux the ORM would take a tenth of a page's time to say no.
    held = (
        session.get(HeldGame, 1) if number_from(session, "SELECT count(*) FROM held_game") else None
    )
    if held is None:
        default = Plugin(plugins.DEFAULT)
        if asked not in (None, default) and _is_used(session):
            raise InputError(_refusal(default.game.name, asked or default))
        return asked or default
    try:
        plugin = asked or _remembered(held.address)
        name = plugin.game.name
    except InputError as error:
        raise InputError(
            f"These results are of the game {held.name}, which is missing. {error} If it has "
            "moved, say where with `arena --game`."
        ) from None
    if name != held.name:
        raise InputError(_refusal(held.name, plugin))
    if plugin.code_hash() != held.code_hash and not _plays_alike(plugin, held):
        raise InputError(
            f"The game {held.name} ({plugin.address}) has changed: it no longer plays as it did "
            f"for these results. Put its rules back, or make the change an option. {_ELSEWHERE}"
        )
    return plugin


def _is_used(session: Session) -> bool:
    return bool(session.exec(select(Bot.id)).first() or session.get(ContestRow, 1))


_remembered = cache(plugins.find)  # A server keeps the code that it started with.
_behaviours: dict[tuple[Plugin, str], str] = {}


def _plays_alike(plugin: Plugin, held: HeldGame) -> bool:
    key = plugin, held.behaviour
    try:
        if key not in _behaviours:
            _behaviours[key] = Ruleset(plugin, held.options).behaviour()
    except GameError:
        return False
    return _behaviours[key] == held.behaviour


def _refusal(held: str, asked: Plugin) -> str:
    return f"These results are of the game {held}, not {asked.game.name}. {_ELSEWHERE}"
