"""Start a module of a package, as `python -m` would. Run as a script.

The arguments are the folder that holds the package, a name if that folder is itself the package,
the module, and a function of it to call, if any.
"""

import os
import runpy
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter


def _import_as(name: str, folder: str) -> None:
    start = os.path.join(folder, "__init__.py")
    spec = spec_from_file_location(name, start) if os.path.exists(start) else None
    spec = spec or ModuleSpec(name, None)
    spec.submodule_search_locations = [folder]
    package = sys.modules[name] = module_from_spec(spec)
    if os.path.exists(start) and spec.loader:
        spec.loader.exec_module(package)


def _start(root: str, name: str, module: str, function: str) -> None:
    root = os.path.abspath(root)
    sys.path[:1] = [] if name else [root]
    # Last, so that the package's own `random.py` does not hide Python's.
    sys.path += [os.path.join(root, *module.split(".")[:-1]), os.path.abspath("src")]
    del sys.argv[1:]
    if name:
        _import_as(name, root)
        module = f"{name}.{module}"
    if function:
        sys.exit(attrgetter(function)(import_module(module))())
    runpy.run_module(module, run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _start(*sys.argv[1:])
