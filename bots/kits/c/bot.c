/* A bot for Sioux. Edit `choose`; protocol.c talks to the arena for you. */

#include <stdbool.h>
#include <string.h>

#include "protocol.h"

/* Return one of turn->legal. What you print to stderr goes to your log.
 * protocol.h lists what a turn holds, and json.h how to read its state. */
static const char *choose(const Turn *turn) {
    const char *const *legal = turn->legal;
    int count = turn->legal_count;
    const Json *totals = json_get(turn->state, "totals");
    int mine = json_int(json_at(totals, turn->seat));

    if (strcmp(turn->phase, "hunt") == 0) {
        /* Your hand, in the order raven, 2 ... 13, shaman, hunter.
         * When behind, pick from its upper half. */
        int skip = 0;
        for (int seat = 0; seat < json_size(totals); seat++) {
            if (json_int(json_at(totals, seat)) > mine) skip = count / 2;
        }
        return legal[skip + random_below(count - skip)];
    }

    if (strcmp(turn->phase, "shaman") == 0) {
        /* Your shaman may be worth 6, 7 or 8. Take the most on offer. */
        return legal[count - 1];
    }

    if (strcmp(turn->phase, "gift") == 0) {
        /* The seats that you may demand a prey card from, then "decline". */
        return legal[0];
    }

    /* You tied for the highest card, and are about to swap prey with a rival. */
    const Json *tied = json_get(turn->state, "tied");
    int rival = json_int(json_at(tied, 0));
    if (rival == turn->seat) rival = json_int(json_at(tied, 1));
    bool swap_hurts = json_int(json_at(totals, rival)) < mine;

    if (strcmp(turn->phase, "challenge") == 0) {
        return swap_hurts ? "challenge" : "accept";
    }

    /* A duel: exactly one raven stops the swap. If you hold yours, it comes first. */
    return strcmp(legal[0], "raven") == 0 && !swap_hurts ? legal[1] : legal[0];
}

int main(void) {
    return run(choose);
}
