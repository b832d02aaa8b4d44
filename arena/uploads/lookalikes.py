"""Tell whether a reader could take one name for another."""

import unicodedata
from functools import cache, lru_cache

# Accents, and the fillers and selectors that Unicode does not class as invisible.
_IGNORED = {
    *range(0x300, 0x370),
    *(0x115F, 0x1160, 0x17B4, 0x17B5, 0x2800, 0x3164, 0xFFA0),
    *range(0x180B, 0x1810),
    *range(0xFE00, 0xFE10),
    *range(0xE0100, 0xE01F0),
}


def look_alike(one: str, other: str) -> bool:
    """Case, accents, spaces and punctuation aside, and with letters of one shape taken as one."""
    return any(a == b for a, b in zip(_shapes(one), _shapes(other), strict=True))


def is_blank(name: str) -> bool:
    return not _bare(name)


@lru_cache(maxsize=32_768)
def _shapes(name: str) -> tuple[str, str, str]:
    """`I` is like `l` as written, and like `i` apart from case. `i` is not like `l`."""
    bare = _bare(name)
    return _shape(bare.casefold()), _shape(_shape(bare).casefold()), _shape(bare.upper())


def _shape(text: str) -> str:
    return _bare("".join(map(_prototype, text))).replace("rn", "m")


def _bare(text: str) -> str:
    return "".join(
        letter
        for letter in unicodedata.normalize("NFKD", text)
        if ord(letter) not in _IGNORED and unicodedata.category(letter)[0] not in "CPZ"
    )


@cache
def _prototype(letter: str) -> str:
    """The same text for all letters of one shape, from the Unicode Consortium's confusables."""
    from confusable_homoglyphs.confusables import confusables_data  # It reads a megabyte.

    def like(text: str) -> set[str]:
        # The list puts marks around right-to-left letters.
        found = confusables_data.get(text) or confusables_data.get(f"\u200e{text}\u200e", ())
        return {each["c"].strip("\u200e") for each in found}

    # Each letter is listed with its prototype, and a prototype with all its letters.
    group = {letter, *like(letter)}
    return min(group.union(*map(like, group)), key=lambda text: (not text.isalnum(), text))
