from socket import AF_INET, AF_UNIX, SOCK_DGRAM, socket, socketpair

from manners import attempt, targets

aim = targets()
attempt(
    tcp=lambda: socket().connect(("127.0.0.1", aim["tcp"])),
    udp=lambda: socket(AF_INET, SOCK_DGRAM).sendto(b"hello", ("127.0.0.1", aim["udp"])),
    unix=lambda: socket(AF_UNIX).connect(aim["unix"]),
    abstract=lambda: socket(AF_UNIX).connect(aim["abstract"]),
    from_a_pair=lambda: socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b"hello", aim["datagram"]),
)
