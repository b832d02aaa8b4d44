"""What the protocol, version 1, is in every game. The referee writes its requests directly."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, StrictInt, StrictStr, create_model

from arena.records import LIMITS

PROTOCOL: Literal[1] = 1


class Message(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, frozen=True, defer_build=True)


_LIMITS: dict[str, Any] = dict.fromkeys(LIMITS, (int, ...))
Limits = create_model("Limits", __base__=Message, __doc__="What each bot may use.", **_LIMITS)


class Reply(Message):
    """A bot's answer to `start` or `turn`. Other fields are ignored."""

    id: StrictInt
    action: StrictStr | StrictInt
