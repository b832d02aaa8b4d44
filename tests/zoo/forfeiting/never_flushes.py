from manners import reply, requests

for request in requests():
    print(reply(request))
