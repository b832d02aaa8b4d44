from manners import play

while play(until="end"):
    print('{"id": 99, "action": "goodbye"}', flush=True)
