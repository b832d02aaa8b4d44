import time

from manners import play


def think():
    until = time.process_time() + 0.03
    while time.process_time() < until:
        pass


play(before_reply=think)
