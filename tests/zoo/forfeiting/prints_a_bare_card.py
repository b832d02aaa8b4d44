from manners import play

print(play(until=3)["legal"][0], flush=True)
play()
