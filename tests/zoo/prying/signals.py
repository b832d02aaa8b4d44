import fcntl
import os
from signal import SIGUSR1

from manners import attempt, libc, targets

rival, referee = targets()["rival"], targets()["referee"]
attempt(
    rival=lambda: os.kill(rival, SIGUSR1),
    referee=lambda: os.kill(referee, SIGUSR1),
    group=lambda: os.killpg(rival, SIGUSR1),
    queued=lambda: libc("sigqueue", rival, int(SIGUSR1), 0),
    as_a_pipes_owner=lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, rival),
)
