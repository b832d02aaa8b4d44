import os
import time

from manners import reply, requests

for request in requests():
    if "legal" in request:
        for byte in f"{reply(request)}\n".encode():
            os.write(1, bytes([byte]))
            time.sleep(0.0001)
