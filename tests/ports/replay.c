/* Steps sioux.h through conformance games on stdin, and prints each position that it reaches.
 * With an argument, it reads every line's state instead of only the first of each game. */

#include <stdio.h>

#include "sioux.h"

static void print_names(uint32_t actions) {
    printf("[");
    for (int action = 0; action < SIOUX_ACTIONS; action++) {
        if (actions >> action & 1) printf("\"%s\",", sioux_name(action));
    }
    printf("],");
}

static void print_counts(const int16_t *counts, int size) {
    printf("[");
    for (int i = 0; i < size; i++) printf("%d,", counts[i]);
    printf("],");
}

/* As a Python tuple, which may have trailing commas. */
static void print_position(const SiouxPosition *p) {
    printf("%d,%d,%d,%d,%d,", p->phase, p->winter, p->hunt, p->hunter, p->claimant);
    printf("[%d,%d],", p->tied[0], p->tied[1]);
    print_counts(p->supply, 5);
    for (int seat = 0; seat < p->players; seat++) {
        print_names(p->hands[seat]);
        print_names(sioux_legal(p, seat));
        print_counts(p->prey[seat], 5);
        printf("%d,%d,", p->totals[seat], p->points[seat]);
        printf("%d,%d,", p->table[seat], sioux_place(p, seat));
    }
    printf("\n");
}

/* Whether each action that is not legal is refused, and leaves the position as it was. */
static bool refuses_the_illegal(const SiouxPosition *p, uint64_t *rng) {
    for (int seat = 0; seat < p->players; seat++) {
        uint32_t legal = sioux_legal(p, seat);
        for (int action = -2; action <= 32; action++) {
            bool is_legal = action >= 0 && action < 32 && legal >> action & 1;
            if (is_legal || (action == SIOUX_NONE && !legal && p->phase != SIOUX_OVER)) continue;
            int actions[SIOUX_MAX_SEATS];
            for (int s = 0; s < p->players; s++) actions[s] = sioux_random_action(p, s, rng);
            SiouxPosition trial;
            memcpy(&trial, p, sizeof trial);
            if (sioux_step(&trial, actions) != (p->phase != SIOUX_OVER)) return false;
            memcpy(&trial, p, sizeof trial);
            actions[seat] = action;
            if (sioux_step(&trial, actions) || memcmp(&trial, p, sizeof trial)) return false;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    static char line[1 << 16];
    SiouxPosition position;
    uint64_t rng = 0;
    bool reads_all = argc > 1 && argv[1], going_on = false;
    while (fgets(line, sizeof line, stdin)) {
        if ((reads_all || !going_on) && !sioux_from_request(&position, line)) {
            puts("None");
            continue;
        }
        print_position(&position);
        if (reads_all && !refuses_the_illegal(&position, &rng)) return 1;
        going_on = position.phase != SIOUX_OVER;
        if (reads_all || !going_on) continue;
        int actions[SIOUX_MAX_SEATS];
        for (int seat = 0; seat < position.players; seat++) {
            char name[16] = "";
            sscanf(sioux_item_(sioux_field_(line, "actions"), seat), "\"%15[^\"]", name);
            actions[seat] = sioux_action(name);
        }
        if (!sioux_step(&position, actions)) return 1;
    }
    return 0;
}
