from manners import dawdle, play

play(until=1)
print('{"action"\n' * 150_000, flush=True)
dawdle()
