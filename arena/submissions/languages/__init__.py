"""One declaration a language. To add one, declare it here, and put a kit in any_game/kits."""

from arena.submissions.languages.c import CPP, C
from arena.submissions.languages.declaration import Language
from arena.submissions.languages.go import GO
from arena.submissions.languages.java import JAVA
from arena.submissions.languages.node import JAVASCRIPT, TYPESCRIPT
from arena.submissions.languages.python import PYTHON
from arena.submissions.languages.rust import RUST

__all__ = ["LANGUAGES", "PYTHON", "Language", "language_of", "named"]

LANGUAGES = {each.name: each for each in (PYTHON, JAVASCRIPT, TYPESCRIPT, C, CPP, JAVA, RUST, GO)}


def named(word: str) -> Language | None:
    word = word.strip().lower()
    return next((each for each in LANGUAGES.values() if word in (each.name, *each.aliases)), None)


def language_of(path: str) -> Language | None:
    return next((each for each in LANGUAGES.values() if path.lower().endswith(each.suffixes)), None)
