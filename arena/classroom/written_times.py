"""Read a time as a platform writes it for people, in English, German, French or Spanish."""

import re
from contextlib import suppress
from datetime import datetime

from anyascii import anyascii

_MONTHS = (
    "january jan januar janvier enero",
    "february feb februar fevrier febrero",
    "march mar marz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug aout agosto",
    "september sep sept septembre septiembre",
    "october oct oktober octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember decembre diciembre",
)
_NUMBERS = {word: number for number, words in enumerate(_MONTHS, 1) for word in words.split()}
_CLOCK = r",? (?P<year>\d{4}),? (?P<hour>\d\d?):?(?P<minute>\d\d)(?: ?(?P<half>[ap]m))?"
_FORMS = (
    re.compile(rf"\b(?P<day>\d\d?)\.? (?:de )?(?P<month>[a-z]+)\.?(?: de)?{_CLOCK}"),
    re.compile(rf"(?P<month>[a-z]+)\.? (?P<day>\d\d?){_CLOCK}"),
)


def time_in(text: str) -> datetime | None:
    """Such as `Tuesday, 1 December 2026, 9:26 PM`. Without a zone it is this machine's time."""
    with suppress(ValueError, OverflowError, OSError):
        if re.match(r"\d{4}-\d\d-\d\d[ T]\d", text):
            return datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", text)).astimezone()
        for form in _FORMS:
            if (found := form.search(anyascii(text).lower())) and found["month"] in _NUMBERS:
                hour = int(found["hour"])
                if found["half"]:
                    hour = hour % 12 + 12 * (found["half"] == "pm")
                day = int(found["year"]), _NUMBERS[found["month"]], int(found["day"])
                return datetime(*day, hour, int(found["minute"])).astimezone()
    return None
