"""Fork children on request, reap them, and kill them all when the worker goes away.

The launcher never learns what a child runs: the child reads its own orders after the fork. So
nothing of one bot or game is in the memory that the next one inherits.
"""

import gc
import marshal
import os
import resource
import signal
from _socket import CMSG_LEN, socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from arena.launcher import warm
from arena.launcher.stack import let_the_stack_grow
from arena.launcher.wire import ENDED, REPLY, REQUEST, START

Orders = dict[str, Any]
Confine = Callable[[Orders, int, int], None]


def main(startup_modules: set[str], confined: bool) -> None:
    """Serve the worker on the socket that is stdin."""
    confine = None
    if confined:
        from arena.launcher import confine as linux_only

        linux_only.adopt_orphans()
        confine = linux_only.confine
    # A bot starts with the signals of a fresh process, whatever the worker ignores or blocks.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    warm.preload(startup_modules)
    gc.freeze()

    line = socket(fileno=0)
    children: set[int] = set()
    with suppress(ConnectionError):
        while True:
            request, attached, _, _ = line.recvmsg(REQUEST.size, CMSG_LEN(4 * 4))
            if not request:
                break
            verb, pid = REQUEST.unpack(request)
            if verb == START:
                pid = _fork(memoryview(attached[0][2]).cast("i").tolist(), confine)
                if pid > 0:
                    children.add(pid)
                line.sendall(REPLY.pack(pid, 0, 0))
            elif verb == ENDED:
                line.sendall(REPLY.pack(_has_ended(pid), 0, 0))
            else:
                children.remove(pid)
                line.sendall(_reap(pid))
    for pid in children:
        _reap(pid)
    os._exit(0)


def _fork(descriptors: list[int], confine: Confine | None) -> int:
    launcher = os.getpid()
    try:
        pid = os.fork()
    except OSError as error:
        pid = -(error.errno or 1)
    if pid == 0:
        try:
            _become_bot(descriptors, launcher, confine)
        finally:
            os._exit(126)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def _has_ended(pid: int) -> bool:
    """Ask without reaping, so that the pid stays the child's until the worker is done with it."""
    return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _reap(pid: int) -> bytes:
    # The child alone comes first, as it may not have made its group yet.
    for kill in (os.kill, os.killpg):
        try:  # noqa: SIM105 - this is on the path of every game
            kill(pid, signal.SIGKILL)
        except OSError:
            pass
    _, status, usage = os.wait4(pid, 0)
    try:
        while True:
            os.waitpid(-pid, 0)  # The rest of its group, which we have adopted.
    except ChildProcessError:
        return REPLY.pack(status, usage.ru_utime + usage.ru_stime, usage.ru_maxrss)


def _become_bot(descriptors: list[int], launcher: int, confine: Confine | None) -> None:
    """Confine this child, then run the bot. A failure goes back as `stage errno words`."""
    *streams, channel = descriptors
    stage = "confine"
    try:
        os.setsid()
        for number, descriptor in enumerate(streams):
            os.dup2(descriptor, number)
            os.close(descriptor)
        os.set_inheritable(channel, False)
        orders = _read_orders(channel)
        os.chdir(orders["folder"])
        for limit in orders["rlimits"]:
            _set_limit(*limit)
        if confine:
            confine(orders, launcher, channel)
        if not orders["warm"]:
            stage = "exec"
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            os.execve(orders["argv"][0], orders["argv"], orders["env"])
    except BaseException as error:
        os.write(channel, f"{stage} {getattr(error, 'errno', 0) or 0} {error}".encode())
        return
    os.close(channel)
    let_the_stack_grow()
    os.environ.update(orders["variables"])
    warm.run_as_main(orders["argv"])


def _read_orders(channel: int) -> Orders:
    data = b""
    while chunk := os.read(channel, 16384):
        data += chunk
    orders: Orders = marshal.loads(data)
    return orders


def _set_limit(limit: int, soft: int, hard: int) -> None:
    """Or as near as the host's own limit allows, which only root can raise."""
    try:
        resource.setrlimit(limit, (soft, hard))
    except (ValueError, OSError):
        most = resource.getrlimit(limit)[1]
        if most == resource.RLIM_INFINITY or most >= hard:
            raise
        _set_limit(limit, min(soft, most), most)
