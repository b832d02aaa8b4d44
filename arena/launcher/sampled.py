"""Run a Python script, and print where it is after each 20 ms of computing. Run as a script."""

import os
import runpy
import signal
import sys
import traceback
from types import FrameType


def _say_where(_: int, frame: FrameType | None) -> None:
    os.write(2, "".join(["\n", *traceback.format_stack(frame, 20)]).encode(errors="replace"))


if __name__ == "__main__":
    del sys.argv[0]
    script = os.path.abspath(sys.argv[0])
    sys.path[0] = os.path.dirname(script)
    signal.signal(signal.SIGPROF, _say_where)
    signal.setitimer(signal.ITIMER_PROF, 0.02, 0.02)
    runpy.run_path(script, run_name="__main__")
