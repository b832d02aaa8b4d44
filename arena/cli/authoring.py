"""`arena new` and `arena check`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.admission.check import CheckResult, passed
from arena.authoring.handing_in import check_all
from arena.authoring.kits import write_kit
from arena.cli.options import Bots, arena_command, database_to_play
from arena.cli.output import TextFormat, TextOrJson, print_json, say
from arena.cli.playing import HostOptions, RunOptions
from arena.plugins import DEFAULT
from arena.remote.membership import has_joined
from arena.rulesets import make_ruleset
from arena.run_settings import CHECK_SEED
from arena.store import contest
from arena.store.held_game import plugin_of
from arena.submissions.languages import LANGUAGES
from arena.text import counted, quoted
from arena.tournament.config import expand


def new_command(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    language: Annotated[str, typer.Option(metavar="L", help=", ".join(LANGUAGES) + ".")] = "python",
) -> None:
    """Write a small, commented, working bot into a new folder."""
    with database_to_play(context).reading() as session:
        plugin, seats = plugin_of(session), contest.in_force(session, {}).table_size
    if has_joined(context.obj) or plugin.code_id:
        arena = arena_command(context)
    else:
        arena = "arena" if plugin.address == DEFAULT else arena_command(context, plugin.address)
    kit = write_kit(folder, language, make_ruleset(plugin), arena, seats)
    say(f"Wrote the bot {kit.name}. Edit `choose` in {folder / kit.entry}, then:\n")
    for step in kit.next_steps:
        say(f"  {step}")


def check_command(
    context: typer.Context,
    bots: Bots,
    run_options: RunOptions,
    host_options: HostOptions,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Build each bot, take it through every kind of position, and explain what goes wrong.

    Nothing is stored. The exit status is 1 if a bot fails. For several, the JSON is a list.
    """
    settings = run_options.settings(database := database_to_play(context), seed=CHECK_SEED)
    words = [found for word in bots for found in expand(word, Path())]
    many = words != bots[:1]
    checkups = check_all(host_options.machine(database), settings, words, many)
    ready = sum(passed(each.results) for each in checkups)
    if style == TextFormat.json:
        print_json([each.to_json() for each in checkups] if many else checkups[0].to_json())
    else:
        for word, (name, results) in zip(words, checkups, strict=True):
            lines = [describe(each) for each in results if not many or each.status != "ok"]
            state = "is ready to play." if passed(results) else "cannot play yet."
            say("\n".join([f"{word} {state}", *lines] if many else [*lines, "", f"{name} {state}"]))
        if many:
            say(f"\n{ready} of {counted(len(checkups), 'bot')} can play.")
    raise typer.Exit(0 if ready == len(checkups) else 1)


def describe(result: CheckResult) -> str:
    status = "FAILED" if result.status == "failed" else result.status
    lines = [f"{status:8}{result.name}: {result.detail}"]
    lines += [f"{'':8}{result.advice}"] if result.advice else []
    return "\n".join(lines + ([quoted(result.log)] if result.log.strip() else []))
