"""A bot forked from the launcher sees and does what it would under `python bot.py`."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.sandbox.rig import under

SCRIPTS = {
    "main": """
        import sys
        print(__name__, __file__, __spec__, __package__, __doc__, sorted(globals()))
        print(type(__loader__).__name__, __builtins__.__name__)
        print(vars(sys.modules["__main__"]) is globals())
        """,
    "interpreter": """
        import gc, os, sys
        print(sys.argv, sys.orig_argv, sys.path, sys.executable, sys.prefix, sys.flags)
        print(os.getcwd(), sorted(os.environ.items()), hash("sioux"), gc.isenabled())
        """,
    "streams": """
        import sys
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            print(stream, stream.errors, stream.line_buffering, stream.isatty(), stream.seekable())
        print(repr(sys.stdin.read()))
        """,
    "signals": """
        import signal
        print([signal.getsignal(number) for number in range(1, 32)])
        print(signal.pthread_sigmask(signal.SIG_BLOCK, ()))
        """,
    "pickling": """
        import pickle
        class Plan: pass
        print(type(pickle.loads(pickle.dumps(Plan()))))
        """,
    "exit": "import sys; print('unflushed'); sys.exit()",
    "exit with a number": "raise SystemExit(259)",
    "exit with words": "raise SystemExit('goodbye')",
    "traceback": """
        def choose():
            return {}["card"]
        try:
            choose()
        except KeyError as error:
            raise ValueError("no card") from error
        """,
    "syntax error": "print('never')\ndef choose(:\n",
    "indentation error": "if True:\nprint()\n",
    "warning": "print(1 is 1)",
    "interrupt": "raise KeyboardInterrupt",
    "own hook": "import sys; sys.excepthook = lambda *error: print(error[0]); 1 / 0",
    "hook that exits": "import sys; sys.excepthook = lambda *error: sys.exit(5); 1 / 0",
    "shutdown": """
        import atexit, threading
        atexit.register(print, "at exit")
        after_main = lambda: (threading.main_thread().join(), print("thread"))
        threading.Thread(target=after_main).start()
        """,
    "own stream": "out = open(1, 'w', closefd=False); out.write('unflushed')",
    "replaced stream": "import sys; print('unflushed'); sys.stdout = sys.stderr",
    "finaliser": """
        class Book:
            def __del__(self):
                print("closed", NAME)
        NAME, book = "book", Book()
        """,
    "encoding": "# coding: latin-1\nprint(ascii('é'))",
}


def both_ways(rig, files):
    warm = rig.prepare(files)
    assert warm.python_script
    return rig.run(warm), rig.run(replace(warm, python_script=False))


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_warm_start_is_like_a_cold_one(rig, name):
    warm, cold = both_ways(rig, SCRIPTS[name])
    assert warm == cold
    assert any(cold)


@under("landlock", "none")
def test_the_warm_start_is_really_warm(rig):
    warm, cold = both_ways(rig, "import sys; print('arena.sioux' in sys.modules)")
    assert (warm.stdout, cold.stdout) == ("True\n", "False\n")


@pytest.mark.parametrize("module", ["random.py", "json/__init__.py", "arena.py"])
def test_a_bots_own_module_wins_over_a_preloaded_one(rig, module):
    name = module.partition("/")[0].removesuffix(".py")
    warm, cold = both_ways(rig, {"bot.py": f"import {name}", module: "print('mine')"})
    assert warm == cold == (0, "mine\n", "")


@pytest.mark.parametrize("entry", ["src/play.py", "_play.py"])
def test_an_entry_point_elsewhere(rig, entry):
    script = "import os, sys; print(__file__, sys.argv, sys.path[0], os.getcwd())"
    warm, cold = both_ways(rig, {"bot.toml": f'entry = "{entry}"', entry: script})
    assert warm == cold


def test_sources_are_compiled_once_and_no_code_of_the_bot_runs_meanwhile(rig):
    planted = "open('ran', 'w')"
    files = {"bot.py": "import lib.cards", "lib/cards.py": "print(13)", "py_compile.py": planted}
    bot = rig.prepare({**files, "unused.py": "def broken(:"})
    assert len(list(Path(bot.folder).rglob("*.pyc"))) == len(files)
    assert not Path(bot.folder, "ran").exists()
    Path(bot.folder, "bot.py").write_text("print('compiled again')")
    assert rig.run(bot).stdout == "13\n"


def test_unseeded_random_numbers_differ_from_game_to_game(rig):
    bot = rig.prepare("import random; print(random.getrandbits(64))")
    assert len({rig.run(bot).stdout for _ in range(4)}) == 4


def test_a_warm_bot_holds_nothing_of_another_bot_or_game(own_rig):
    """Its memory is a copy of the launcher's, so the test searches all of that."""
    earlier = own_rig.prepare("import manners; print('words-' 'of-a-rival'); manners.play()")
    own_rig.play(earlier, earlier)
    launcher = own_rig.sandbox._launcher._process.pid
    with open(f"/proc/{launcher}/maps") as maps, open(f"/proc/{launcher}/mem", "rb") as memory:
        spans = [line.split()[0].split("-") for line in maps if " rw-p " in line]
        heap = b""
        for start, stop in ((int(start, 16), int(stop, 16)) for start, stop in spans):
            memory.seek(start)
            heap += memory.read(stop - start)
    assert b"run_as_main" in heap
    for trace in (earlier.folder, "of-a-rival", '"type":"turn"', '"seed":'):
        assert trace.encode() not in heap
