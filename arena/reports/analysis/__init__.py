"""Why a bot loses: its habits and results, beside those of the rivals in the same games."""

from arena.reports.analysis.models import Analysis
from arena.reports.analysis.report import USUAL_GAMES, analyse

__all__ = ["USUAL_GAMES", "Analysis", "analyse"]
