from manners import play


def print_nests():
    print("[" * 30_000 + '"action"' + "]" * 30_000)
    print('{"a":' * 10_000 + '{"action":1}' + "}" * 10_000)


play(before_reply=print_nests)
