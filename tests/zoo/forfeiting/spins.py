from manners import play

play(until=3)
while True:
    pass
