"""Decisions a second in random playouts of OpenSpiel's four-player goofspiel."""

import time
from random import choice

import pyspiel

game = pyspiel.load_game("goofspiel", {"players": 4, "num_cards": 13})
decisions, started = 0, time.process_time()
while time.process_time() - started < 2:
    state = game.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(choice(state.legal_actions()))
        else:
            state.apply_actions([choice(state.legal_actions(seat)) for seat in range(4)])
            decisions += 4
print(decisions / (time.process_time() - started))
