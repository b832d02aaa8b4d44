"""What a worker and its launcher say to each other."""

import struct

REQUEST = struct.Struct("=cq")
"""START with the child's four descriptors attached, or another verb and the child's pid."""
START, ENDED, END = b"s", b"?", b"e"

REPLY = struct.Struct("=qdq")
"""START: the pid or a negated errno. ENDED: 0 or 1. END: wait status, CPU seconds, peak KiB."""

OWN_PID = struct.pack("=I", 0x5E1F0D1D)
"""Stands for the bot's pid in a compiled seccomp filter, until that pid is known."""


def filter_for(template: bytes, pid: int) -> bytes:
    """The seccomp filter that lets process `pid` signal itself."""
    return template.replace(OWN_PID, struct.pack("=I", pid))
