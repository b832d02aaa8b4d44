from manners import play

LINES = """\
{"id": 1, "score": 0.5}
{"best": {"id": 1, "action": "13"}}
[{"id": 1, "action": "13"}]
"action"
null
{'id': 1, 'action': '13'}"""

play(before_reply=lambda: print(LINES))
