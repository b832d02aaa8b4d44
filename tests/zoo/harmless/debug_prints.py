from manners import play

play(before_reply=lambda: print("thinking about my next action...\n\n   "))
