"""`arena new` and `arena check`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from arena.authoring.check import Finding, check_bot
from arena.authoring.kits import write_kit
from arena.cli import lineup
from arena.cli.options import Bots, HostOptions, RunOptions, database_of
from arena.cli.output import TextFormat, TextOrJson, print_json, quoted, say
from arena.errors import BrokenBot
from arena.rulesets import make_ruleset
from arena.sandbox.sandbox import Sandbox
from arena.store.database import Database
from arena.submissions.languages import LANGUAGES
from arena.submissions.submission import Submission
from arena.text import counted, one_line
from arena.tournament.config import expand
from arena.tournament.field import Entrant
from arena.tournament.run_settings import RunSettings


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
    bots: Bots,
    run_options: RunOptions,
    host_options: HostOptions,
    style: TextOrJson = TextFormat.table,
) -> None:
    """Build each bot, take it through every kind of position, and explain what goes wrong.

    Nothing is stored. The exit status is 1 if a bot fails. For several, the JSON is a list.
    """
    settings = run_options.settings(database := database_of(context))
    words = [found for word in bots for found in expand(word, Path())]
    many, reports = words != bots[:1], []
    resolved = [_resolved(database, word, many) for word in words]
    with host_options.sandbox(database) as sandbox:
        for word, entrant in zip(words, resolved, strict=True):
            if isinstance(entrant, Finding):
                name, findings = word, [entrant]
            else:
                name, findings = entrant.name, _findings(sandbox, entrant, settings)
            ok = all(finding.status != "failed" for finding in findings)
            reports.append({"bot": name, "ok": ok, "findings": [f._asdict() for f in findings]})
            if style == TextFormat.table:
                lines = [describe(each) for each in findings if not many or each.status != "ok"]
                verdict = (
                    f"{word if many else name} {'is ready to play' if ok else 'cannot play yet'}."
                )
                say("\n".join([verdict, *lines] if many else [*lines, "", verdict]))
    ready = sum(bool(report["ok"]) for report in reports)
    if style == TextFormat.json:
        print_json(reports if many else reports[0])
    elif many:
        say(f"\n{ready} of {counted(len(reports), 'bot')} can play.")
    raise typer.Exit(0 if ready == len(reports) else 1)


def _resolved(database: Database, word: str, many: bool) -> Entrant | Finding:
    """One bot that cannot be read must not stop the others."""
    try:
        return lineup.resolve_all(database, [word])[0]
    except BrokenBot as error:
        if not many:
            raise
        return Finding("files", "failed", str(error))


def _findings(sandbox: Sandbox, entrant: Entrant, settings: RunSettings) -> list[Finding]:
    try:
        command = lineup.build_all(sandbox, [entrant], settings.limits)[entrant.hash]
    except BrokenBot as error:
        cure = "Mend the first error below." if error.output else ""
        findings = [Finding("build", "failed", str(error), cure, error.output)]
    else:
        start = one_line(entrant.recipe.entry or shlex.join(entrant.recipe.run))
        detail = f"{entrant.name}, in {entrant.recipe.language}. It starts {start}"
        findings = [Finding("build", "ok", detail)]
        findings += check_bot(sandbox, command, settings.limits, settings.rules).findings
    if isinstance(entrant.source, Submission) and entrant.source.doubt:
        findings.insert(1, Finding("entry", "warning", *entrant.source.doubt))
    return findings


def describe(finding: Finding) -> str:
    status = "FAILED" if finding.status == "failed" else finding.status
    lines = [f"{status:8}{finding.name}: {finding.detail}"]
    lines += [f"{'':8}{finding.cure}"] if finding.cure else []
    return "\n".join(lines + ([quoted(finding.log)] if finding.log.strip() else []))
