/* A bot that plays at random. Edit `choose`; protocol.c talks to the arena for you. */

#include "protocol.h"

/* Return one of turn->legal. What you print to stderr goes to your log.
 * protocol.h lists what a turn holds, and json.h how to read its state. */
static const char *choose(const Turn *turn) {
    return turn->legal[random_below(turn->legal_count)];
}

int main(void) {
    return run(choose);
}
