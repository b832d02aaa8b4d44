"""The bundled `random`, in the protocol of dimensions-ai."""

import json
import random
import sys

for line in sys.stdin:
    sys.stdout.write(random.choice(json.loads(line)["legal"]) + "\nD_FINISH\n")
    sys.stdout.flush()
