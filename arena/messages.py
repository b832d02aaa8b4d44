"""What the protocol, version 1, is in every game. The referee writes its requests directly."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, StrictInt, StrictStr

PROTOCOL: Literal[1] = 1


class Message(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, frozen=True, defer_build=True)


class Limits(Message):
    """What each bot may use."""

    move_ms: int
    game_ms: int
    start_ms: int
    memory_mb: int


class Reply(Message):
    """A bot's answer to `start` or `turn`. Other fields are ignored."""

    id: StrictInt
    action: StrictStr | StrictInt
