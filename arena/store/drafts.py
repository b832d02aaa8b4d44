"""The bots in a team's editor."""

from sqlmodel import Session, col, select

from arena.store import bots
from arena.store.schema import Draft, Team, Trial, now
from arena.submissions.editing import Texts, split
from arena.submissions.files import pack, unpack

MOST = 20
"""Of one team."""


def of_team(session: Session, team: Team) -> list[tuple[int, int, str, str]]:
    """Each one's id, revision, name and time, the last saved first."""
    query = select(Draft.id, Draft.revision, Draft.name, Draft.saved_at)
    query = query.where(Draft.team_id == team.id)
    return list(session.exec(query.order_by(col(Draft.saved_at).desc(), col(Draft.id).desc())))


def get(session: Session, team: Team, draft_id: int) -> Draft | None:
    draft = session.get(Draft, draft_id)
    return draft if draft and draft.team_id == team.id else None


def add(session: Session, team: Team, name: str, texts: Texts, base_id: int | None) -> Draft:
    session.add(draft := Draft(team_id=team.id, name=name, texts=texts, base_id=base_id))
    session.flush()
    return draft


def change(draft: Draft, name: str, texts: Texts) -> None:
    draft.name, draft.texts = name, texts
    draft.revision, draft.saved_at = draft.revision + 1, now()


def opened(session: Session, version_id: int) -> tuple[Texts, list[str]]:
    """A version's files that can be edited, and the paths of the others."""
    return split(*_stored(session, version_id))


def packed(session: Session, draft: Draft | Trial) -> bytes:
    """As a zip, which is taken in like any other."""
    files = {path: text.encode() for path, text in draft.texts.items()}
    if draft.base_id:
        source, entry = _stored(session, draft.base_id)
        _, others = split(source, entry)
        files = {path: data for path, data in unpack(source).items() if path in others} | files
    return pack(files)


def _stored(session: Session, version_id: int) -> tuple[bytes, str]:
    """A version's zip, and its entry."""
    version = bots.with_id(session, version_id)
    return bots.source(session, version.player.hash), version.recipe.entry
