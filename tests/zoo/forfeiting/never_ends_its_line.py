from manners import play, reply

print(reply(play(until=3)), end="", flush=True)
play()
