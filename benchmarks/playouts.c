/* Decisions a second in random four-seat games through the kits' forward model. */

#include <stdio.h>
#include <time.h>

#include "sioux.h"

int main(void) {
    uint64_t rng = 1;
    long decisions = 0;
    clock_t started = clock();
    for (int game = 0; game < 100000; game++) {
        SiouxPosition position;
        sioux_new(&position, 4);
        while (position.phase != SIOUX_OVER) {
            int actions[SIOUX_MAX_SEATS];
            for (int seat = 0; seat < position.players; seat++) {
                actions[seat] = sioux_random_action(&position, seat, &rng);
                decisions += actions[seat] != SIOUX_NONE;
            }
            if (!sioux_step(&position, actions)) return 1;
        }
    }
    printf("%f\n", decisions / ((double)(clock() - started) / CLOCKS_PER_SEC));
    return 0;
}
