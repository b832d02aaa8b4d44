"""`arena tournament --dry-run`: what would happen, entry by entry."""

from collections.abc import Mapping, Sequence

from arena.authoring.admission import Verdict, verdict_on
from arena.cli.output import Column, Format, note, print_rows, why_and_cure
from arena.cli.progress import progress
from arena.errors import BrokenBot
from arena.reports.models import Plan, PlannedEntry, PlannedStage
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Sandbox
from arena.text import counted, duration
from arena.tournament.field import Entrant
from arena.tournament.run_settings import RunSettings

_ENTRIES = (
    Column("entry", "{bot}", "left"),
    Column("verdict", "{verdict}", "left"),
    Column("why, and the cure", why_and_cure, "left", True, 64),
)


def check_entries(
    sandbox: Sandbox,
    entrants: Sequence[Entrant],
    commands: Mapping[str, Command],
    broken: Sequence[BrokenBot],
    settings: RunSettings,
) -> list[PlannedEntry]:
    """Each of `entrants` has been built, and plays briefly. The broken follow."""
    entries = []
    with progress("Checking", len(entrants)) as advance:
        for entrant in entrants:
            ok, detail, cure, output = verdict_on(
                sandbox, commands[entrant.hash], settings.limits, settings.rules
            )
            verdict = "accepted" if ok else "would forfeit"
            entries.append(
                PlannedEntry(
                    bot=entrant.name,
                    ok=ok,
                    verdict=verdict,
                    detail=detail,
                    cure=cure,
                    output=output,
                )
            )
            advance(1)
    for error in broken:
        word, _, why = str(error).partition(": ")
        _, detail, cure, output = Verdict.of_error(BrokenBot(why, error.output))
        entries.append(
            PlannedEntry(
                bot=word, ok=False, verdict="broken", detail=detail, cure=cure, output=output
            )
        )
    return entries


def foretell(outline: Plan, style: Format) -> None:
    print_rows([each.to_json() for each in outline.entries], _ENTRIES, style, outline.model_dump())
    if not outline.stages:
        return
    announce(outline.name, outline)
    length = f"{_at_most(outline) or 'about '}{duration(outline.seconds or 0)}"
    note(f"By a short trial, that takes {length}.")
    for number, stage in enumerate(outline.stages, start=1):
        whose = f"After stage {number}" if len(outline.stages) > 1 else "By then"
        note(
            f"{whose}, a score is known to about ±{stage.precision:.3f}. Bots closer than "
            f"{min(stage.precision * 2**0.5, 1):.3f} may be in the wrong order."
        )


def announce(name: str | None, outline: Plan) -> None:
    title = f"Tournament {name}" if name else "Tournament"
    stages = "; then ".join(map(_describe, outline.stages))
    note(f"{title}: {_at_most(outline)}{counted(outline.games, 'game')} ({stages}).")


def _describe(stage: PlannedStage) -> str:
    rounds = "rounds" if stage.settle else counted(stage.rounds, "round")
    until = f", to settle {counted(stage.settle, 'place')}" if stage.settle else ""
    return (
        f"{stage.schedule}, {stage.bots} bots, {rounds} of {counted(stage.tables, 'table')}, "
        f"{counted(stage.games, 'game')} a table{until}"
    )


def _at_most(outline: Plan) -> str:
    return "at most " * any(stage.settle for stage in outline.stages)
