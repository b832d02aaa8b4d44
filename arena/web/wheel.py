"""The running arena as a wheel, since it is on no package index."""

import hashlib
from base64 import urlsafe_b64encode
from functools import cache
from importlib.metadata import distribution
from typing import NamedTuple

import arena
from arena.assets import PACKAGE, SHIPPED, asset
from arena.submissions.files import Files, is_clutter, pack
from arena.submissions.submission import content_hash

_WHEEL = b"Wheel-Version: 1.0\nGenerator: sioux-arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


class Wheel(NamedTuple):
    name: str
    content: bytes


@cache
def wheel() -> Wheel:
    """Its version names its content. Otherwise pip would keep an earlier one that it has."""
    files, installed = _package(), distribution("sioux-arena")
    version = f"{arena.__version__}.post{int(content_hash(files)[:7], 16)}"
    about = str(installed.read_text("METADATA"))
    about = about.replace(f"\nVersion: {installed.version}\n", f"\nVersion: {version}\n", 1)
    info = f"sioux_arena-{version}.dist-info"
    files[f"{info}/METADATA"], files[f"{info}/WHEEL"] = about.encode(), _WHEEL
    files[f"{info}/entry_points.txt"] = str(installed.read_text("entry_points.txt")).encode()
    lines = [f"{name},sha256={_digest(content)},{len(content)}" for name, content in files.items()]
    files[f"{info}/RECORD"] = "\n".join([*lines, f"{info}/RECORD,,\n"]).encode()
    return Wheel(f"sioux_arena-{version}-py3-none-any.whl", pack(files))


def _package() -> Files:
    homes = {"arena": PACKAGE} | {f"arena/_assets/{path}": asset(path) for path in SHIPPED}
    return {
        "/".join((place, *parts)): path.read_bytes()
        for place, home in homes.items()
        for path in sorted([home, *home.rglob("*")])
        if path.is_file() and not is_clutter(parts := path.relative_to(home).parts)
    }


def _digest(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
