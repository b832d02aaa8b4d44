from manners import play

play()
