import sys

from manners import play, reply

print("first words", file=sys.stderr)
request = play(until=2)
sys.stderr.write("chatter\n" * (1 << 19) + "last words\n")
print(reply(request), flush=True)
play()
