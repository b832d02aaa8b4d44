// A bot that plays at random. Edit `choose`; protocol.hpp talks to the arena for you.

#include <string>

#include "protocol.hpp"

// Return one of turn.legal. What you write to std::cerr goes to your log.
// protocol.hpp lists what a turn holds, and json.hpp how to read its state.
std::string choose(const Turn& turn) {
    return turn.legal[turn.rng() % turn.legal.size()];
}

int main() {
    run(choose);
}
