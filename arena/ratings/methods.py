"""The ways of rating bots, the default first. The command line and the API offer just these."""

from enum import StrEnum

from arena.ratings import classic, fitted

METHODS = {method.name: method for method in (fitted.METHOD, classic.METHOD)}
DEFAULT_METHOD = next(iter(METHODS))
MethodName = StrEnum("MethodName", {name: name for name in METHODS})  # type: ignore[misc]
