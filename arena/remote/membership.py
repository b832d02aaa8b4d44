"""The server that a results folder has joined, and the team's token for it."""

from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from arena.errors import InputError
from arena.text import one_line

_FILE = "private/server.json"


class Membership(BaseModel):
    """The two are kept together, so that a token goes only to the server that gave it."""

    server: str
    token: str


def has_joined(results: Path) -> bool:
    return (results / _FILE).exists()


def read(results: Path) -> Membership:
    try:
        return Membership.model_validate_json((results / _FILE).read_bytes())
    except FileNotFoundError:
        why = f"{results} has joined no contest"
    except ValidationError:
        why = f"{results / _FILE} is damaged"
    raise InputError(f"{why}. Run `arena join URL --token TOKEN`, in the folder where you work.")


def token_for(results: Path, server: str | None) -> str | None:
    """The one that is remembered, unless it is for another server."""
    with suppress(InputError):
        joined = read(results)
        if not server or address_of(server) == joined.server:
            return joined.token
    return None


def write(results: Path, membership: Membership) -> None:
    """Only this user can read it, and Git leaves it out."""
    path = results / _FILE
    path.parent.mkdir(0o700, exist_ok=True)  # Windows knows this mode only for a new folder.
    path.with_name(".gitignore").write_bytes(b"*\n")
    with NamedTemporaryFile(dir=path.parent, delete=False) as file:  # Its mode is 0o600.
        file.write(membership.model_dump_json().encode())
    Path(file.name).replace(path)


def address_of(server: str) -> str:
    """The one that the pages and the API are under, given that of any page at the top."""
    try:
        parts = urlsplit(server.strip())
        usable = parts.scheme in ("http", "https") and parts.port != 0 and not parts.username
    except ValueError:
        usable = False
    if not (usable and parts.hostname):
        raise InputError(
            f"'{one_line(server)[:100]}' is not a server's address. Write it in full, such as "
            "https://arena.example.org."
        )
    folder = parts.path.rpartition("/")[0] if parts.path.endswith(".html") else parts.path
    return f"{parts.scheme}://{parts.netloc}{folder.rstrip('/')}"
