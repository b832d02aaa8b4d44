from manners import play, reply

request = play(until=2)
print(reply(request), reply(request), sep="\n", flush=True)
play()
