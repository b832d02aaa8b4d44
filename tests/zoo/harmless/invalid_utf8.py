import os

from manners import play


def print_garbage():
    os.write(1, b"\xff\xfe action \xc3\x28\x00\n")
    os.write(2, b"\x80\x81 garbage\n")


play(before_reply=print_garbage)
