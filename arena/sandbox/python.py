"""The interpreter that Python bots run on, and the copy of the library that they can import."""

import compileall
import hashlib
import importlib.util
import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import arena
from arena.errors import InputError
from arena.launcher.library import LIBRARY
from arena.locking import once_free
from arena.sandbox.command import BASE_ENV

_FILES = ("__init__.py", *LIBRARY.values(), "launcher/*.py", "launcher/*.c", "launcher/*.sh")
_DESCRIBE = (
    "import json, site, sys; print(json.dumps([sys.version_info >= (3, 11), sys.executable, "
    "sys.prefix, sys.base_prefix, site.getsitepackages()]))"
)


@dataclass(frozen=True)
class Python:
    executable: str
    runtime: tuple[str, ...]
    env: dict[str, str]
    library: str
    """The folder with the bots' copy of `arena`."""
    linked: tuple[str, ...]
    """The folders that its `.pth` files name. It complains at each start if one is not there."""


@cache
def find_python(executable: str | None, cache_folder: Path) -> Python:
    """Describe `executable`, or else the arena's own interpreter, as bots will run it."""
    search_path = [str(_copy_library(cache_folder))]
    if executable:
        executable, prefix, base, packages = _describe(executable)
    else:
        executable, prefix, base = sys.executable, sys.prefix, sys.base_prefix
        packages = site.getsitepackages()
        numpy = importlib.util.find_spec("numpy")
        if numpy and numpy.origin and (home := str(Path(numpy.origin).parents[1])) not in packages:
            search_path.append(home)  # After `pip install --user`, say.
    # Never the whole prefix: a virtual environment may be the very folder with the results.
    paths = [executable, f"{prefix}/pyvenv.cfg", f"{base}/lib", f"{base}/lib64", *packages]
    env = {
        **BASE_ENV,
        "PYTHONPATH": os.pathsep.join(search_path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONNOUSERSITE": "1",
    }
    runtime = tuple(filter(os.path.exists, paths + search_path))
    links = (file for folder in packages for file in Path(folder).glob("*.pth"))
    texts = (file.read_bytes().decode(errors="surrogateescape") for file in links)
    lines = (line for text in texts for line in text.splitlines())
    linked = tuple(line for line in lines if os.path.isabs(line) and os.path.isdir(line))
    return Python(executable, runtime, env, search_path[0], linked)


def _describe(executable: str) -> tuple[str, str, str, list[str]]:
    try:
        answer = subprocess.run(
            [executable, "-I", "-c", _DESCRIBE], capture_output=True, check=True, timeout=30
        )
        recent, found, prefix, base, packages = json.loads(answer.stdout)
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        raise InputError(
            f"'{executable}' does not run as a Python interpreter. Give --python the path of "
            "one, such as bot-env/bin/python."
        ) from error
    if not recent:
        raise InputError(f"'{executable}' is too old. Give --python a Python 3.11 or later.")
    return found, prefix, base, packages


def _copy_library(cache_folder: Path) -> Path:
    """Bots read a copy, since in a checkout the original lies beside the results."""
    package = Path(arena.__file__).parent
    files = {
        path.relative_to(package.parent): path.read_bytes()
        for pattern in _FILES
        for path in sorted(package.glob(pattern))
    }
    if sys.platform == "linux":
        files[Path("sitecustomize.py")] = files[Path("arena/launcher/stack.py")]
    folder = cache_folder / f"library-{hashlib.sha256(b''.join(files.values())).hexdigest()[:16]}"
    if _holds(folder, files):
        return folder
    cache_folder.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=cache_folder))
    try:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
            (draft / name).chmod(0o755)
        compileall.compile_dir(draft, quiet=2)
        if folder.is_dir() and not _holds(folder, files):  # A cleaner of old files has been at it.
            shutil.rmtree(folder)
        once_free(lambda: _holds(folder, files) or draft.rename(folder))
    except OSError:
        if not _holds(folder, files):  # Otherwise another process was quicker.
            raise
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return folder


def _holds(folder: Path, files: dict[Path, bytes]) -> bool:
    return all((folder / name).is_file() for name in files)
