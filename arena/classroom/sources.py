"""`arena sources`: the stored sources as folders, for marking."""

from collections.abc import Callable, Iterator
from pathlib import Path

from sqlmodel import Session

from arena.classroom.participants import Participant
from arena.errors import BrokenBot
from arena.store import bots
from arena.submissions.files import Files, unpack
from arena.submissions.writing import write_files


def write_sources(
    session: Session,
    entrant: Participant,
    folder: Path,
    every_version: bool,
    warn: Callable[[str], None],
) -> int:
    """Returns how many folders it wrote."""
    written = 0
    for name, files in _folders(session, entrant, every_version):
        written += 1
        try:
            write_files(folder / entrant.file_name / name, files)
        except BrokenBot as error:
            warn(f"Not all of {entrant.file_name}/{name} was written: {error}")
    return written


def _folders(
    session: Session, entrant: Participant, every_version: bool
) -> Iterator[tuple[str, Files]]:
    for version in entrant.versions:
        if every_version or version in entrant.playing:
            player = version.player
            yield f"{player.name}-v{player.version}", unpack(bots.source(session, player.hash))
    if entrant.failure and entrant.hand_in and entrant.hand_in.hash:
        yield "failed", unpack(bots.source(session, entrant.hand_in.hash))
