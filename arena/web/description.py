"""Add a game's own fields to the description of the API."""

from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter

from arena.game import Game


def describe_game(app: FastAPI, game: Game) -> None:
    plain = app.openapi

    def described() -> dict[str, Any]:
        description = plain()
        schemas = description["components"]["schemas"]
        for field, kind in game.field_types().items():
            adapter = TypeAdapter(list[kind])  # type: ignore[valid-type]
            listed = adapter.json_schema(ref_template="#/components/schemas/{model}")
            schemas |= listed.get("$defs", {})
            for name, schema in schemas.items():
                has_rules = "rules" in schema.get("properties", ())
                if name == "Replay" or (field == "rules" and has_rules):
                    schema["properties"][field] = listed["items"]
        return description

    app.openapi = described  # type: ignore[method-assign]
