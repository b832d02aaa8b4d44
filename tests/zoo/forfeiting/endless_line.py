from manners import play

play(until=3)
while True:
    print("x" * 4096, end="", flush=True)
