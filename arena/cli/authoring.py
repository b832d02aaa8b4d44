"""`arena new` and `arena check`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from arena.authoring.check import Finding, check_bot
from arena.authoring.kits import write_kit
from arena.cli import lineup
from arena.cli.options import (
    HostOptions,
    TermsOptions,
    database_of,
)
from arena.cli.output import TextFormat, TextOrJson, print_json, quoted, say
from arena.errors import BrokenBot
from arena.rulesets import make_ruleset
from arena.submissions.languages import LANGUAGES
from arena.submissions.submission import Submission
from arena.text import one_line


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
