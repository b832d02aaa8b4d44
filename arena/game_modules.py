"""Run the Python files of a game's folder, apart from every other module and version.

The folder becomes a package with a name of its own. In its files, `import maps` means the folder's
maps.py, as it does when one of them is run as a script.
"""

import builtins
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.text import decode

ENTRY = "game.py"
_PREFIX = "_arena_game_"


def run_file(path: str, source: str) -> ModuleType:
    module = _new_module()
    module.__file__ = path
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def run_folder(copy: Path, original: Path) -> ModuleType:
    """Its game.py. Errors name the files of `original`, which are those that the author edits."""
    package = _new_module()
    package.__path__ = [str(copy)]
    sys.meta_path.insert(0, _Importer(package.__name__, copy, original))
    return import_module(f"{package.__name__}.{Path(ENTRY).stem}")


def _new_module() -> ModuleType:
    module = ModuleType(f"{_PREFIX}{len(sys.modules)}")
    sys.modules[module.__name__] = module  # Dataclasses look for it there.
    return module


def strays(copy: Path) -> list[str]:
    """The modules that were loaded from the folder in some other way, and so are shared."""
    files = ((name, getattr(each, "__file__", None)) for name, each in [*sys.modules.items()])
    shared = (name for name, file in files if isinstance(file, str) and file.startswith(str(copy)))
    return [name for name in shared if not name.startswith(_PREFIX)]


def _is_installed(name: str) -> bool:
    """As in Python, such a module wins over a plain folder of the same name."""
    spec = find_spec(name) if name.isidentifier() and name != "__main__" else None
    return bool(spec and spec.origin)


class _Importer:
    """Finds and loads the modules of one folder."""

    def __init__(self, package: str, copy: Path, original: Path) -> None:
        self._package, self._copy, self._original = package, copy, original
        self._own = {path.stem for path in copy.glob("*.py")} | {
            path.parent.name
            for path in copy.glob("*/*.py")
            if path.stem == "__init__" or not _is_installed(path.parent.name)
        }

    def find_spec(self, name: str, path: Sequence[str] | None, *_: Any) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self._package}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return

    def exec_module(self, module: ModuleType) -> None:
        path = Path(str(module.__file__))
        shown = self._original / path.relative_to(self._copy)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        exec(compile(decode(path.read_bytes()), shown, "exec", dont_inherit=True), vars(module))

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or top not in self._own:
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self._package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self._package}.{top}"]
