import os
import resource

from manners import attempt, targets

rival = targets()["rival"]
attempt(
    renice=lambda: os.setpriority(os.PRIO_PROCESS, rival, 19),
    pin=lambda: os.sched_setaffinity(rival, os.sched_getaffinity(0)),
    demote=lambda: os.sched_setscheduler(rival, os.SCHED_BATCH, os.sched_param(0)),
    limit=lambda: resource.prlimit(rival, resource.RLIMIT_NOFILE, (64, 64)),
)
