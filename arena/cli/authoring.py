"""`arena new`, `arena check`, `arena compare` and `arena play`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.authoring.check import Finding, check_bot
from arena.authoring.compare import Trial, check_apart, default_field
from arena.authoring.kits import write_kit
from arena.authoring.person import Person
from arena.cli import lineup
from arena.cli.options import (
    Bots,
    CrewOptions,
    HostOptions,
    TermsOptions,
    database_of,
    table_size_option,
)
from arena.cli.output import TextFormat, TextOrJson, note, print_json, quoted, say, warn
from arena.cli.progress import progress
from arena.errors import BrokenBot, InputError
from arena.records import Player, Slot
from arena.referee.runner import GameRunner
from arena.reports.narration import seat_names
from arena.rulesets import make_ruleset
from arena.schedule.stage import MOST_GAMES
from arena.store.database import Database
from arena.submissions.languages import LANGUAGES
from arena.submissions.submission import Submission
from arena.text import counted, one_line
from arena.tournament import dispatch, field
from arena.tournament.field import Entrant


def new_command(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    language: Annotated[str, typer.Option(metavar="L", help=", ".join(LANGUAGES) + ".")] = "python",
) -> None:
    """Write a small, commented, working bot into a new folder."""
    kit = write_kit(folder, language, make_ruleset(database_of(context).plugin()))
    say(f"Wrote the bot {kit.name}. Edit `choose` in {folder / kit.entry}, then:\n")
    for step in kit.next_steps:
        say(f"  {step}")


def check_command(
    context: typer.Context,
    bot: Annotated[str, typer.Argument(metavar="BOT")],
    terms_options: TermsOptions,
    host_options: HostOptions,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Build a bot, take it through every kind of position, and explain what goes wrong.

    Nothing is stored. The exit status is 1 if the bot fails.
    """
    terms = terms_options.terms(database := database_of(context))
    (entrant,) = lineup.resolve_all(database, [bot])
    with host_options.sandbox(database) as sandbox:
        try:
            command = lineup.build_all(sandbox, [entrant], terms.limits)[entrant.hash]
        except BrokenBot as error:
            cure = "Mend the first error below." if error.output else ""
            findings = [Finding("build", "failed", str(error), cure, error.output)]
        else:
            start = one_line(entrant.recipe.entry or shlex.join(entrant.recipe.run))
            detail = f"{entrant.name}, in {entrant.recipe.language}. It starts {start}"
            findings = [Finding("build", "ok", detail)]
            findings += check_bot(sandbox, command, terms.limits, terms.rules).findings
    if isinstance(entrant.source, Submission) and entrant.source.doubt:
        findings.insert(1, Finding("entry", "warning", *entrant.source.doubt))
    ok = all(finding.status != "failed" for finding in findings)
    if style == TextFormat.json:
        print_json({"bot": entrant.name, "ok": ok, "findings": [f._asdict() for f in findings]})
    else:
        for finding in findings:
            say(describe(finding))
        say(f"\n{entrant.name} {'is ready to play' if ok else 'cannot play yet'}.")
    raise typer.Exit(0 if ok else 1)


def describe(finding: Finding) -> str:
    status = "FAILED" if finding.status == "failed" else finding.status
    lines = [f"{status:8}{finding.name}: {finding.detail}"]
    lines += [f"{'':8}{finding.cure}"] if finding.cure else []
    return "\n".join(lines + ([quoted(finding.log)] if finding.log.strip() else []))


def compare_command(
    context: typer.Context,
    new: Annotated[str, typer.Argument(metavar="NEW")],
    old: Annotated[str, typer.Argument(metavar="OLD")],
    terms_options: TermsOptions,
    crew_options: CrewOptions,
    more_rivals: Annotated[list[str] | None, typer.Argument(metavar="", hidden=True)] = None,
    rivals: Annotated[
        list[str] | None,
        typer.Option("--field", metavar="BOT...", help="Their rivals.  [default: bundled bots]"),
    ] = None,
    table_size: Annotated[int | None, table_size_option("Seats.")] = None,
    max_games: Annotated[
        int, typer.Option(min=2, max=MOST_GAMES, metavar="N", help="Of the two together.")
    ] = 4000,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Tell whether NEW is better than OLD, and stop as soon as that is clear.

    They play separate games against the same rivals with the same seeds. No game is stored.
    """
    if more_rivals and not rivals:
        raise InputError(f"Two bots are compared. To name rivals, write --field {more_rivals[0]}.")
    database = database_of(context)
    pair = lineup.resolve_all(database, [new, old])
    words = [*(rivals or ()), *(more_rivals or ())]
    others = lineup.resolve_all(database, words) if words else default_field(database, pair)
    terms = terms_options.terms(database)
    if words:
        check_apart(pair[0], pair[1], others)
        table_size = table_size or max(
            min(terms.rules.usual_table(), len(others) + 1), terms.rules.seats()[0]
        )
    trial = Trial(pair[0], pair[1], others, table_size or terms.rules.usual_table())
    terms.rules.check_seats(trial.table_size, "Change --table-size.")
    with crew_options.sandbox(database) as sandbox:
        commands = lineup.build_all(sandbox, pair + others, terms.limits)
    with (
        crew_options.crew(sandbox.host, pair + others, commands, max_games) as crew,
        progress("Comparing", max_games) as advance,
    ):
        labels = _keep_versions(database, pair)
        for batch in dispatch.play(crew, trial.specs(terms, max_games)):
            advance(len(batch))
            if trial.add(batch):
                break
    report = trial.report()
    for label, faults, detail in zip(labels, report.faults, report.first_faults, strict=True):
        if faults:
            warn(f"{label} forfeited {counted(faults, 'game')}. In the first, {detail}.")
    if report.repeats:
        note(f"{counted(report.repeats, 'game')} only repeated earlier ones, and did not count.")
    if style == TextFormat.json:
        print_json({"new": labels[0], "old": labels[1], **report._asdict(), "seed": terms.seed})
        return
    if report.verdict == "no difference found":
        say(f"No difference found between {labels[0]} and {labels[1]}.")
    else:
        say(f"{labels[0]} is {report.verdict} than {labels[1]}.")
    say(f"Elo difference: {report.elo:+.0f} (95%: {report.elo_low:+.0f} to {report.elo_high:+.0f})")
    say(
        f"Mean score: {report.scores[0]:.3f} against {report.scores[1]:.3f}, after "
        f"{counted(report.games, 'game')} with {', '.join(report.field)}"
    )


def _keep_versions(database: Database, pair: list[Entrant]) -> list[str]:
    """Store both, so that a later change can be compared with them. Returns what to call them.

    A copy of a bot's folder cannot take the bot's name, and is compared without being stored.
    """
    labels = []
    with database.writing() as session:
        for entrant in pair:
            try:
                labels.append(field.enrol(session, [entrant])[0].player.label)
            except BrokenBot:
                labels.append(entrant.word)
    return labels


def play_command(
    context: typer.Context, bots: Bots, terms_options: TermsOptions, host_options: HostOptions
) -> None:
    """Play an unrated game yourself against bots. You have no clock."""
    terms = terms_options.terms(database := database_of(context))
    terms.rules.check_seats(len(bots) + 1, "You count as one of them.")
    entrants = lineup.resolve_all(database, bots)
    players = [Player(0, entrant.name, 0, entrant.hash) for entrant in entrants]
    # The last seat is heard last, so no bot's clock runs while the person thinks.
    person = Person(terms.rules, [*seat_names(players), "Player"], sys.stdin, say)
    with host_options.sandbox(database) as sandbox:
        commands = lineup.build_all(sandbox, entrants, terms.limits)
        seats = [commands[entrant.hash] for entrant in entrants]
        GameRunner(sandbox).play(terms.spec(Slot(1, 1, 1), players), [*seats, person])
