import socket

from manners import dawdle, play

play(until=1)
pairs = [socket.socketpair() for _ in range(40)]
dawdle()
