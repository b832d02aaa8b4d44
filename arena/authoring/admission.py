"""The test that a bot must pass to be stored, by `submit`, by upload or by import."""

from typing import NamedTuple

from arena.authoring.check import check_bot
from arena.errors import Breakdown, BrokenBot, CannotPlay
from arena.records import Limits
from arena.rulesets import Ruleset
from arena.sandbox.command import Command
from arena.sandbox.sandbox import Sandbox
from arena.submissions.builder import Builder
from arena.submissions.submission import Submission


class Verdict(NamedTuple):
    ok: bool
    detail: str = ""
    """What is wrong with it, or else any warnings."""
    cure: str = ""
    output: str = ""
    """What the compiler or the bot printed. Untrusted, and private to its author."""

    @classmethod
    def of_error(cls, error: Exception) -> "Verdict":
        text, output = str(error), error.output if isinstance(error, BrokenBot) else ""
        cure = "Mend the first error in the compiler's output." if output else ""
        return cls(False, text[:1].upper() + text[1:], cure, output)


def try_out(sandbox: Sandbox, submission: Submission, limits: Limits, rules: Ruleset) -> list[str]:
    """Build it and play it briefly. Returns warnings, or raises BrokenBot with cause and cure."""
    verdict = _play(sandbox, _build(sandbox, submission, limits), limits, rules)
    if not verdict.ok:
        raise CannotPlay(f"it cannot play. {verdict.detail} {verdict.cure}".strip(), verdict.output)
    return [each for each in (" ".join(submission.doubt or ()), verdict.detail) if each]


def verdict_on(
    sandbox: Sandbox, bot: Submission | Command, limits: Limits, rules: Ruleset
) -> Verdict:
    """For one entry among many: only a failure of the host is raised."""
    try:
        if isinstance(bot, Command):
            return _play(sandbox, bot, limits, rules)
        verdict = _play(sandbox, _build(sandbox, bot, limits), limits, rules)
    except BrokenBot as error:
        return Verdict.of_error(error)
    except Breakdown as error:
        return Verdict(False, f"Its game broke down. {error}", "Try it again with `arena check`.")
    return verdict._replace(detail=" ".join([verdict.detail, *(bot.doubt or ())]).strip())


def _build(sandbox: Sandbox, submission: Submission, limits: Limits) -> Command:
    builder, memory_mb = Builder(sandbox), limits.memory_mb
    return builder.prepare(submission.hash, submission.recipe, lambda: submission.files, memory_mb)


def _play(sandbox: Sandbox, command: Command, limits: Limits, rules: Ruleset) -> Verdict:
    report = check_bot(sandbox, command, limits, rules, short=True)
    if failure := report.failure:
        return Verdict(False, failure.detail, failure.cure, failure.log)
    warnings = [finding for finding in report.findings if finding.status == "warning"]
    return Verdict(True, "\n".join(f"{each.detail} {each.cure}".strip() for each in warnings))
