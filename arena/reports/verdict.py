"""Who has won a tournament and how sure that is, in the one sentence that every report shows."""

from collections.abc import Callable, Sequence

from arena.reports.models import Standings
from arena.schedule import is_race
from arena.text import decimal, listed

_MOST_NAMED = 4


def worded(report: Standings, name: Callable[[str], str]) -> str:
    """The verdict's `text`. `name` says what to call each bot."""
    kind, is_staged = report.verdict.kind, len(report.stages) > 1
    where = f" in stage {report.stage}" if is_staged else ""
    if not report.verdict.bots:
        if report.finished_at:
            return f"No game{where} counts, so nobody is first."
        return f"No game{where} counts yet, so nobody leads."
    leader, *rivals = map(name, report.verdict.bots)
    if kind == "none" and report.stages[report.stage - 1].get("reference"):
        return f"{leader} is the only entry{where}, so there is nobody to compare it with."
    if kind == "none":
        return f"{leader} is first whatever its score, as rulings have left it no rival."
    first = "is ranked first" if report.finished_at else "leads so far"
    if kind == "clear":
        bots = sum(row.stage == report.stage for row in report.rows)
        has_won = report.finished_at and report.stage == len(report.stages)
        best = "stronger of the two" if bots == 2 else f"strongest of the {bots:,}"
        return f"{leader} {'won' if has_won else first}, and is surely the {best} bots{where}."
    if kind == "tie":
        bound = f"may be just as strong, though not stronger by more than {_margin(report)}"
        if not report.finished_at:
            return f"{leader} {first}{where}, but {_some(rivals, 'and')} {bound}."
        they = "they" if rivals[1:] else "that bot"
        return (
            f"{leader} {first}{where}, but it is a tie with {_some(rivals, 'and')}: {they} {bound}."
        )
    why = "there were too few games to tell" if report.finished_at else "the games cannot tell yet"
    if report.finished_at and report.warnings:  # Then more of the same games might not help.
        why = "these games cannot tell"
    return f"{leader} {first}{where}, but {why} whether it is stronger than {_some(rivals, 'or')}."


def places_said(report: Standings) -> str:
    """What more a stage that plays until it is settled has shown. It follows the verdict."""
    stage = report.stages[report.stage - 1]
    if not stage.get("settle") or report.verdict.kind == "none":
        return ""
    if report.open_places:
        return f"{places_are(report.open_places).capitalize()} not settled."
    if report.places == 1:
        return ""
    # Within the margin of each other, one may still be surely ahead.
    unsure = {row.bot: row.rank for row in report.rows if row.rank_low < row.rank_high}
    close: list[list[int]] = []
    for tie in report.ties:
        ranks = [unsure[bot] for bot in tie if bot in unsure]
        if len(ranks) > 1 and not any(set(ranks) <= set(named) for named in close):
            close.append(ranks)
    # A race's tie may hide a wide lead.
    doubt = "in no sure order" if is_race(stage) else "too close to call"
    settled = f"The first {report.places} places are settled"
    if not close:
        return f"{settled}. There is no tie."
    others = "".join(f", as are {_places(ranks)}" for ranks in close[1:])
    return (
        f"{settled} to within {_margin(report)}. {places_are(close[0]).capitalize()} "
        f"{doubt}{others}, so the table decides."
    )


def _margin(report: Standings) -> str:
    if report.ranked_by == "points":
        return f"{decimal(report.margin)} in mean points"
    return f"{report.margin:g} in score"


def places_are(places: Sequence[int]) -> str:
    """Such as `place 2 is`, or `places 2 to 5 are`."""
    return f"{_places(places)} are" if places[1:] else f"place {places[0]} is"


def _places(several: Sequence[int]) -> str:
    if len(several) > 3 and several[-1] - several[0] == len(several) - 1:
        return f"places {several[0]} to {several[-1]}"
    return f"places {listed(several, 8)}"


def _some(names: list[str], joint: str) -> str:
    return listed(names, None if len(names) <= _MOST_NAMED else _MOST_NAMED - 1, joint)
