"""Run the Python files of a game's folder, apart from every other module and version.

The folder becomes a package with a name of its own. In its files, `import maps` means the folder's
maps.py, as it does when one of them is run as a script.
"""

import builtins
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.text import decode

ENTRY = "game.py"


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
    module = ModuleType(f"_arena_game_{len(sys.modules)}")
    sys.modules[module.__name__] = module  # Dataclasses look for it there.
    return module


class _Importer:
    """Finds and loads the modules of one folder."""

    def __init__(self, package: str, copy: Path, original: Path) -> None:
        self._package, self._copy, self._original = package, copy, original
        sources = [*copy.glob("*.py"), *copy.glob("*/*.py")]
        self._own = {path.relative_to(copy).parts[0].removesuffix(".py") for path in sources}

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
