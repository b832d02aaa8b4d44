import os
import subprocess

from manners import attempt


def fork_twenty():
    for _ in range(20):
        if os.fork() == 0:
            os._exit(0)
        os.wait()


attempt(
    fork=fork_twenty,
    spawn=lambda: os.posix_spawn("/bin/true", ["true"], {}),
    subprocess=lambda: subprocess.run(["/bin/true"]),
)
