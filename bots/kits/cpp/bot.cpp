// A bot for Sioux. Edit `choose`; protocol.hpp talks to the arena for you.

#include <string>

#include "protocol.hpp"

// Return one of turn.legal. What you write to std::cerr goes to your log.
// protocol.hpp lists what a turn holds, and json.hpp how to read its state.
std::string choose(const Turn& turn) {
    const auto& legal = turn.legal;
    const Json& totals = turn.state["totals"];
    int mine = totals[turn.seat].integer();

    if (turn.phase == "hunt") {
        // Your hand, in the order raven, 2 ... 13, shaman, hunter.
        // When behind, pick from its upper half.
        std::size_t skip = 0;
        for (const Json& total : totals.items) {
            if (total.integer() > mine) skip = legal.size() / 2;
        }
        return legal[skip + turn.rng() % (legal.size() - skip)];
    }

    if (turn.phase == "shaman") {
        // Your shaman may be worth 6, 7 or 8. Take the most on offer.
        return legal.back();
    }

    if (turn.phase == "gift") {
        // The seats that you may demand a prey card from, then "decline".
        return legal.front();
    }

    // You tied for the highest card, and are about to swap prey with a rival.
    const Json& tied = turn.state["tied"];
    int rival = tied[tied[0].integer() == turn.seat ? 1 : 0].integer();
    bool swap_hurts = totals[rival].integer() < mine;

    if (turn.phase == "challenge") {
        return swap_hurts ? "challenge" : "accept";
    }

    // A duel: exactly one raven stops the swap. If you hold yours, it comes first.
    return legal[0] == "raven" && !swap_hurts ? legal[1] : legal[0];
}

int main() {
    run(choose);
}
