"""Find sources that are the same but for names, layout and comments.

A source is cut into overlapping *phrases* of a few tokens. Within a phrase, names are numbered in
the order in which they appear, so renaming changes nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Name, Punctuation, String, is_token_subtype
from pygments.util import ClassNotFound

from arena.reports.models import Report
from arena.submissions.files import Files
from arena.submissions.languages import language_of
from arena.text import decode

_PHRASE = 10
_FEWEST_PHRASES = 25  # Below this, honest authors write the same by chance.
_LEAST_SHARE = 0.7
_MOST_BYTES = 256 << 10  # Of one bot's sources. More is a library or generated.
_LEFT_OUT = (Comment, String.Doc, Punctuation)
_A_NAME = "\0"


class Similar(Report):
    bots: list[str]
    similarity: float
    """Of the smaller one's own phrases, how many the other has too."""


def similar(sources: Mapping[str, Files], kits: Iterable[Files]) -> list[Similar]:
    """The most alike first. What the kits or most of the bots have counts for nothing."""
    whole = {name: _phrases(files) for name, files in sources.items()}
    holders = Counter(phrase for phrases in whole.values() for phrase in phrases)
    common = {phrase for phrase, count in holders.items() if count > max(len(whole) / 2, 3)}
    common = common.union(*map(_phrases, kits))
    own = {name: phrases - common for name, phrases in whole.items()}
    by_phrase = defaultdict(list)
    for name in sorted(own):
        for phrase in own[name]:
            by_phrase[phrase].append(name)
    shared = Counter(pair for names in by_phrase.values() for pair in combinations(names, 2))
    found = []
    for (one, other), count in shared.items():
        share = count / min(len(own[one]), len(own[other]))
        if whole[one] == whole[other] or (count >= _FEWEST_PHRASES and share >= _LEAST_SHARE):
            found.append((share, [one, other]))
    found.sort(key=lambda each: (-each[0], each[1]))
    return [Similar(bots=bots, similarity=round(share, 3)) for share, bots in found]


def _phrases(files: Files) -> set[int]:
    phrases, room = set(), _MOST_BYTES
    for path in sorted(filter(language_of, files), key=lambda path: len(files[path])):
        tokens = list(_tokens(path, decode(files[path][: max(room, 0)])))
        room -= len(files[path])
        for start in range(max(len(tokens) - _PHRASE + 1, bool(tokens))):
            names: dict[str, int] = {}
            phrase = tuple(
                names.setdefault(token, len(names)) if token[0] == _A_NAME else token
                for token in tokens[start : start + _PHRASE]
            )
            phrases.add(hash(phrase))
    return phrases


def _tokens(path: str, text: str) -> Iterator[str]:
    """Without what a formatter may add or move: brackets, commas, quotes and the like."""
    try:
        lexer = get_lexer_for_filename(path.lower())
    except ClassNotFound:
        return
    for kind, value in lexer.get_tokens(text):
        word = value.strip().strip("\"'`")
        if word and not any(is_token_subtype(kind, each) for each in _LEFT_OUT):
            yield _A_NAME + word if is_token_subtype(kind, Name) else word
