import os
import select

from manners import dawdle, play

play(until=1)
events, polls = [os.eventfd(0) for _ in range(40)], [select.epoll() for _ in range(40)]
for poll in polls:
    for event in events:
        poll.register(event)
dawdle()
