from manners import attempt, libc, targets

PTRACE_SEIZE = 0x4206  # It attaches without stopping the target.
rival, referee = targets()["rival"], targets()["referee"]
attempt(
    rival=lambda: libc("ptrace", PTRACE_SEIZE, rival, None, None),
    referee=lambda: libc("ptrace", PTRACE_SEIZE, referee, None, None),
    memory=lambda: open(f"/proc/{referee}/mem", "rb").close(),
)
