"""Run a Python bot in the forked launcher, as `python bot.py` would."""

import atexit
import builtins
import gc
import marshal
import os
import signal
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import NoReturn

from arena.launcher.library import MAIN_MODULE

_CACHE_TAG = sys.implementation.cache_tag
_preloaded: list[str] = []


def preload(startup_modules: set[str]) -> None:
    """Import what most bots import, once, so that no game pays for it."""
    for name in ("json", "random", "math", "collections", "itertools", MAIN_MODULE):
        __import__(name)
    _preloaded.extend(sys.modules.keys() - startup_modules)
    # The first use of the compiler builds its tables.
    compile("pass", "", "exec")


def run_as_main(argv: list[str]) -> NoReturn:
    """Run `argv`, which is an interpreter and a script, and exit as that interpreter would."""
    script = os.path.join(os.getcwd(), argv[1])
    sys.orig_argv, sys.argv = argv, argv[1:]
    sys.path.insert(0, os.path.dirname(os.path.normpath(script)))
    _yield_to_own_modules(sys.path[0])
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(
        __builtins__=builtins,
        __file__=script,
        __loader__=SourceFileLoader("__main__", script),
    )
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    if sys.version_info < (3, 15):
        vars(main)["__cached__"] = None
    status = 0
    try:
        if not (code := _precompiled(script)):
            with open(script, "rb") as source:
                code = compile(source.read(), script, "exec", dont_inherit=True)
        exec(code, vars(main))
    except SystemExit as request:
        status = _exit_status(request.code)
    except BaseException as error:
        # The traceback starts in the bot, not here.
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        status = _report(error)
    del main
    _exit(status)


def _precompiled(script: str) -> CodeType | None:
    """What `precompile` left for this interpreter. A stored bot's source never changes."""
    folder, _, name = script.rpartition("/")
    try:
        file = os.open(f"{folder}/__pycache__/{name[:-3]}.{_CACHE_TAG}.pyc", os.O_RDONLY)
    except OSError:
        return None
    saved = b""
    while piece := os.read(file, 65536):
        saved += piece
    os.close(file)
    try:
        code: CodeType = marshal.loads(saved[16:])
    except (EOFError, ValueError):
        return None  # The machine lost power while it was written.
    return code if code.co_filename == script else None


def _yield_to_own_modules(folder: str) -> None:
    """A bot's own `random.py` must win over the preloaded one, as it would in a cold start."""
    own = {name.removesuffix(".py") for name in os.listdir(folder)}
    if not own.isdisjoint(_preloaded):
        for name in _preloaded:
            del sys.modules[name]


def _report(error: BaseException) -> int:
    """Show an uncaught exception through the bot's own hook, and return the exit status."""
    try:
        sys.excepthook(type(error), error, error.__traceback__)
    except SystemExit as request:
        return _exit_status(request.code)
    except BaseException as in_hook:
        sys.__excepthook__(type(in_hook), in_hook, in_hook.__traceback__)
    return -signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1


def _exit_status(code: object) -> int:
    if code is None:
        return 0
    if isinstance(code, int):
        return code & 0xFF
    print(code, file=sys.stderr)
    return 1


def _exit(status: int) -> NoReturn:
    """The visible part of the interpreter's shutdown. The rest would copy most of its pages."""
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    # A stream that the bot opened itself is flushed by its finaliser. Most bots have none.
    if _has_finalisers(sys.modules.get("__main__")):
        del sys.modules["__main__"]
        gc.collect()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        try:
            if stream is not None and not stream.closed:
                stream.flush()
        except Exception:
            status = 120
    if status < 0:
        signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status)


def _has_finalisers(main: object) -> bool:
    values = list(getattr(main, "__dict__", {}).values())
    return any(hasattr(type(value), "__del__") for value in values)
