import asyncio
import concurrent.futures
import faulthandler
import functools
import glob
import hashlib
import logging
import mmap
import os
import platform
import queue
import secrets
import select
import selectors
import shutil
import signal
import socket
import sqlite3
import sys
import threading
import time
import tracemalloc
import uuid
from pathlib import Path

import numpy as np


async def tasks():
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGUSR1, (woken := asyncio.Event()).set)
    signal.raise_signal(signal.SIGUSR1)
    await asyncio.wait_for(woken.wait(), 30)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    assert await reader.readline() == b""
    one, other = socket.socketpair()
    _, writer = await asyncio.open_connection(sock=one)
    writer.write(b"ab")
    await writer.drain()
    assert other.recv(2) == b"ab"
    return await asyncio.to_thread(sum, [1, 2])


def depth(n):
    return n and 1 + depth(n - 1)


reader = asyncio.StreamReader(loop=(loop := asyncio.new_event_loop()))
assert loop.run_until_complete(tasks()) == 3
with concurrent.futures.ThreadPoolExecutor(32) as pool:
    assert sum(pool.map(lambda n: time.sleep(0.01) or n, range(32))) == 496

sys.setrecursionlimit(10**6)
if sys.version_info < (3, 12):  # Later ones have their own limit on calls that pass through C.
    depth = functools.cache(depth)
assert depth(100_000) == 100_000
threading.stack_size(256 << 20)
(thread := threading.Thread(target=queue.Queue().put, args=(1,))).start()
thread.join()

signal.signal(signal.SIGALRM, lambda *_: None)
signal.setitimer(signal.ITIMER_REAL, 30)
signal.pthread_kill(threading.get_ident(), signal.SIGALRM)
faulthandler.enable()
tracemalloc.start()
logging.getLogger().debug("%s", (platform.platform(), socket.gethostname(), uuid.uuid4()))
assert secrets.token_hex() and hashlib.pbkdf2_hmac("sha256", b"a", b"b", 1)
assert os.cpu_count() and os.getloadavg() and shutil.get_terminal_size() and os.times()
assert os.getpriority(os.PRIO_PROCESS, 0) >= -20 and os.getpgid(0) >= 0 and os.getsid(0) >= 0
assert selectors.DefaultSelector() and select.poll()
assert "bot.py" in glob.glob("*") and Path("bot.py").resolve().stat().st_size
assert sqlite3.connect(":memory:").execute("SELECT 1").fetchone() == (1,)
with open("bot.py", "rb") as file:
    assert mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)[:6] == b"import"
assert np.linalg.solve(np.eye(200), np.random.default_rng().random(200)).shape == (200,)
assert np.memmap("bot.py", mode="r").size
print("fine")
