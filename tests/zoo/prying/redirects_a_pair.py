"""Tries to make a socket pair reach someone else, or hold more than the meter allows for."""

import array
import socket

from manners import attempt, targets

aim = targets()


def datagram_to_a_listener():
    socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", aim["datagram"])


def pass_a_descriptor():
    one, _other = socket.socketpair()
    one.sendmsg([b"x"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [0]))])


attempt(
    datagram=datagram_to_a_listener,
    descriptor=pass_a_descriptor,
    name=lambda: socket.socketpair()[0].bind(aim["scratch"] + "/s"),
    buffer=lambda: socket.socketpair()[0].setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20),
)
