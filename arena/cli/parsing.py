"""What Typer lacks: options that several commands share, and a flag with many values."""

import dataclasses
import inspect
from collections.abc import Callable
from functools import wraps
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from arena.errors import InputError

RESULTS = Path("results")
"""The folder by default."""


class WithLists(TyperCommand):
    """A flag whose metavar is `BOT...` takes all the words after it, as in `--field A B`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        params: list[Any] = self.params
        options = [each for each in params if each.param_type_name == "option"]
        flag = next((each.opts[0] for each in options if each.metavar == "BOT..."), "")
        if not (flag and any(word.partition("=")[0] == flag for word in args)):
            return super().parse_args(ctx, args)
        with_value = {name for each in options if not each.is_flag for name in each.opts}
        loose = [
            at
            for at, (before, word) in enumerate(pairwise(["", *args]))
            if not word.startswith("-") and before not in with_value
        ]
        start = args.index(flag) + 2 if args.count(flag) == 1 else len(args)
        values = list(takewhile(loose.__contains__, range(start, len(args))))
        arguments = [each for each in params if each not in options]
        if all(each.nargs == 1 for each in arguments):
            own = [at for at in loose if at not in values]
            if len(own) < len(arguments) < len(loose):
                names = " and ".join(each.metavar for each in arguments)
                raise InputError(
                    f"It is ambiguous where {flag} ends. Give {names} first, and {flag} after."
                )
            values = values + own[len(arguments) :] if len(own) >= len(arguments) else []
        words = [f"{flag}={word}" if at in values else word for at, word in enumerate(args)]
        return super().parse_args(ctx, words)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """A parameter whose type is a dataclass stands for its fields."""
    parameters: list[inspect.Parameter] = []
    groups: dict[str, Any] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if dataclasses.is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
        else:
            parameters.append(parameter)
    for group in groups.values():
        parameters += inspect.signature(group).parameters.values()

    @wraps(command)
    def gathered(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{f.name: values.pop(f.name) for f in dataclasses.fields(group)})
        command(**values)

    flat = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in parameters]
    vars(gathered)["__signature__"] = inspect.Signature(flat)
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return gathered
