import json

from manners import play

request = play(until=3)
print(json.dumps({"id": request["id"], "action": "19"}), flush=True)
play()
