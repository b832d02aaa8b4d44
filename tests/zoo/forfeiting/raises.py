from manners import play

play(until=3)
raise ValueError("a private thought")
