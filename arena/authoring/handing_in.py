"""`arena check` and `arena submit`: try an author's bot, and store it."""

import shlex
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from arena.admission.admit import admit, check_claim, examine, with_eligibility
from arena.admission.check import CheckResult, check_bot, passed
from arena.admission.entrants import Entrant, from_submission, resolve_all
from arena.errors import BrokenBot
from arena.reports.listings import rows_of
from arena.run_settings import RunSettings
from arena.sandbox.sandbox import Host, Sandbox
from arena.store import contest, teams
from arena.store.bots import Claim
from arena.store.eligibility import Eligibility
from arena.submissions.builder import Builder
from arena.submissions.submission import Submission
from arena.text import one_line, with_output
from arena.times import as_text
from arena.verdict import Verdict
from arena.workers.venue import Machine


class Checkup(NamedTuple):
    bot: str
    results: list[CheckResult]

    def to_json(self) -> dict[str, Any]:
        findings = [each.to_json() for each in self.results]
        return {"bot": self.bot, "ok": passed(self.results), "findings": findings}


def check_all(
    machine: Machine, settings: RunSettings, words: Sequence[str], many: bool
) -> list[Checkup]:
    """Among `many`, one bot that cannot be read does not stop the others."""
    entrants, found = [], {}
    for word in dict.fromkeys(words):
        try:
            entrants += resolve_all(machine.database, [word])
        except BrokenBot as error:
            if not many:
                raise
            found[word] = Checkup(word, [CheckResult("files", "failed", str(error))])
    with machine.open(settings) as venue:
        checked = venue.check_each(lambda e: _check(venue.sandbox.host, e, settings), entrants)
    found |= zip((entrant.word for entrant in entrants), checked, strict=True)
    return [found[word] for word in words]


def _check(host: Host, entrant: Entrant, settings: RunSettings) -> Checkup:
    recipe = entrant.source.recipe
    with Sandbox(host) as sandbox:
        try:
            command = entrant.build(Builder(sandbox), settings.limits.memory_mb)
        except BrokenBot as error:
            advice = Verdict.of_error(error).advice
            results = [CheckResult("build", "failed", str(error), advice, error.output)]
        else:
            start = one_line(recipe.entry or shlex.join(recipe.run))
            built = f"{entrant.name}, in {recipe.language}. It starts {start}"
            results = [CheckResult("build", "ok", built), *check_bot(sandbox, command, settings)]
    if isinstance(entrant.source, Submission) and entrant.source.entry_warning:
        results.insert(1, CheckResult("entry", "warning", *entrant.source.entry_warning))
    return Checkup(entrant.name, results)


def submit(
    machine: Machine, settings: RunSettings, path: str, bot: Submission, claim: Claim, force: bool
) -> dict[str, Any]:
    """Its row as `arena bots` gives it, with what has changed."""
    with machine.database.reading() as session:
        check_claim(session, entrant := from_submission(session, path, bot, claim))
    verdict = examine(machine.host(), entrant, settings)
    if not (verdict.ok or force):
        raise verdict.as_error(path, "It was not stored; --force stores it anyway.")
    with machine.database.writing() as session:
        taken = admit(session, entrant)
        eligibility = Eligibility(session, contest.in_force(session, {}).closes_at)
        verdict = with_eligibility(eligibility, verdict, taken)
        (row,) = rows_of(session, [taken.version])
        team = teams.named(session, taken.version.team or "")
        missed = team and eligibility.missed_deadline(team, datetime.now(UTC))
    if missed:
        machine.listener.warn(
            f"The team's deadline was {as_text(missed)}. It is stored all the same."
        )
    if verdict.message:
        said = with_output(verdict.message, verdict.output)
        machine.listener.warn(said if verdict.ok else f"{path}: {said}")
    return row.to_json() | {"new": taken.new, "replaced": taken.replaced}
