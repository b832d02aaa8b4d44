"""The test that a bot must pass to be stored, by `submit` or by upload."""

from arena.authoring.check import check_bot
from arena.errors import CannotPlay
from arena.records import Limits
from arena.rulesets import Ruleset
from arena.sandbox.sandbox import Sandbox
from arena.submissions.builder import Builder
from arena.submissions.submission import Submission


def try_out(sandbox: Sandbox, submission: Submission, limits: Limits, rules: Ruleset) -> list[str]:
    """Build it and play it briefly. Returns warnings, or raises BrokenBot with cause and cure."""
    command = Builder(sandbox).prepare(
        submission.hash, submission.recipe, lambda: submission.files, limits.memory_mb
    )
    report = check_bot(sandbox, command, limits, rules, short=True)
    if failure := report.failure:
        raise CannotPlay(f"it cannot play. {failure.detail} {failure.cure}".strip(), failure.log)
    warnings = [finding for finding in report.findings if finding.status == "warning"]
    doubts = [" ".join(submission.doubt)] if submission.doubt else []
    return doubts + [f"{finding.detail} {finding.cure}".strip() for finding in warnings]
