/* The rules of Sioux in C, to try actions on. It allocates nothing. You need not edit this.
 *
 *     SiouxPosition now;
 *     sioux_from_request(&now, turn->request);       // in C++, turn.request.c_str()
 *     SiouxPosition trial = now;                     // a copy shares nothing
 *     uint64_t rng = 1;
 *     while (trial.phase != SIOUX_OVER) {
 *         int actions[SIOUX_MAX_SEATS];
 *         for (int seat = 0; seat < trial.players; seat++)
 *             actions[seat] = sioux_random_action(&trial, seat, &rng);
 *         sioux_step(&trial, actions);
 *     }
 *     int place = sioux_place(&trial, turn->seat);
 *
 * Names that end in an underscore are private.
 */

#ifndef SIOUX_H
#define SIOUX_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { SIOUX_MAX_SEATS = 5, SIOUX_NONE = -1 };

/* Actions are numbered as in Python's arena.batch.ACTIONS. The card n, from 2 to 13, is n - 1. As
 * in the protocol, the same action is also a shaman's value n, or the seat n in a gift. */
enum {
    SIOUX_RAVEN = 0,
    SIOUX_SHAMAN = 13,
    SIOUX_HUNTER,
    SIOUX_ACCEPT,
    SIOUX_CHALLENGE,
    SIOUX_SEAT_0,
    SIOUX_SEAT_1,
    SIOUX_DECLINE,
    SIOUX_ACTIONS
};

enum {
    SIOUX_IN_HUNT,
    SIOUX_IN_SHAMAN,
    SIOUX_IN_CHALLENGE,
    SIOUX_IN_DUEL,
    SIOUX_IN_GIFT,
    SIOUX_OVER
};

typedef struct {
    int16_t target, max_hunts;
    int16_t victory_points[3][SIOUX_MAX_SEATS]; /* by winter and place, both from 0 */
    int16_t prey_supply[5];                     /* of the cards worth 1 to 5, if it is limited */
    bool limited_supply, raven_wins_prey;
} SiouxRules;

/* The protocol's `state`. It rests where somebody has a choice, or at the end. */
typedef struct {
    int players, phase, winter, hunt;
    int hunter, claimant, tied[2];     /* seats, or SIOUX_NONE */
    uint32_t hands[SIOUX_MAX_SEATS];   /* bit `card` is set if it is in hand */
    int16_t table[SIOUX_MAX_SEATS];    /* cards, or SIOUX_NONE before the reveal */
    int16_t prey[SIOUX_MAX_SEATS][5];  /* how many cards worth 1 to 5 */
    int16_t totals[SIOUX_MAX_SEATS], points[SIOUX_MAX_SEATS];
    int16_t supply[5];
    SiouxRules rules;
} SiouxPosition;

/* Deals a standard game. False unless there are 2 to 5 players. */
static inline bool sioux_new(SiouxPosition *p, int players);

/* Reads the `state` in the text of a request. False, with `p` unchanged, if it has no valid one. */
static inline bool sioux_from_request(SiouxPosition *p, const char *request);

/* Bit `action` is set if the seat may choose it. Two or more are, or none if it is not asked. */
static inline uint32_t sioux_legal(const SiouxPosition *p, int seat);

/* One of those, or SIOUX_NONE. `rng` may start as any number, and each draw changes it. */
static inline int sioux_random_action(const SiouxPosition *p, int seat, uint64_t *rng);

/* Applies one action a seat, with SIOUX_NONE for those not asked, and then all that is forced.
 * False, with `p` unchanged, if an action is illegal or the game is over. */
static inline bool sioux_step(SiouxPosition *p, const int *actions);

/* From 1, by victory points so far. Equal points share a place. */
static inline int sioux_place(const SiouxPosition *p, int seat);

/* Between an action and the protocol's word for it. NULL or SIOUX_NONE if there is none. */
static inline const char *sioux_name(int action);
static inline int sioux_action(const char *name);

/* ---- The rules, in the order of docs/rules.md ---- */

static inline bool sioux_holds_raven_(const SiouxPosition *p, int seat) {
    return p->hands[seat] >> SIOUX_RAVEN & 1;
}

static inline int sioux_seat_action_(int seat) { return seat < 2 ? SIOUX_SEAT_0 + seat : seat - 1; }

/* A seat's legal actions, a forced one included. */
static inline uint32_t sioux_options_(const SiouxPosition *p, int seat) {
    if (p->phase == SIOUX_IN_HUNT) return p->hands[seat];
    uint32_t options = 0;
    if (p->phase == SIOUX_IN_SHAMAN && p->table[seat] == SIOUX_SHAMAN) {
        options = 1u << (6 - 1) | 1u << (7 - 1) | 1u << (8 - 1);
        for (int other = 0; other < p->players; other++) options &= ~(1u << p->table[other]);
    } else if (seat == p->claimant) {
        options = 1u << SIOUX_DECLINE;
        for (int other = 0; other < p->players; other++) {
            bool level = other != seat && p->totals[other] == p->totals[seat];
            if (level) options |= 1u << sioux_seat_action_(other);
        }
    } else if (seat == p->tied[0] || seat == p->tied[1]) {
        if (p->phase == SIOUX_IN_DUEL) return p->hands[seat];
        if (sioux_holds_raven_(p, seat)) options = 1u << SIOUX_ACCEPT | 1u << SIOUX_CHALLENGE;
    }
    return options;
}

static inline void sioux_refill_(SiouxPosition *p) {
    for (int seat = 0; seat < p->players; seat++) {
        p->hands[seat] = (1u << (SIOUX_HUNTER + (seat == p->hunter))) - 1;
    }
}

static inline void sioux_start_winter_(SiouxPosition *p) {
    p->winter++;
    p->hunt = 1;
    sioux_refill_(p);
    memset(p->prey, 0, sizeof p->prey);
    memset(p->totals, 0, sizeof p->totals);
    memcpy(p->supply, p->rules.prey_supply, sizeof p->supply);
}

static inline void sioux_end_winter_(SiouxPosition *p) {
    int first = SIOUX_NONE;
    for (int seat = 0; seat < p->players; seat++) {
        int place = 0; /* A tie gives everyone in it the lower place. */
        for (int other = 0; other < p->players; other++) {
            place += p->totals[other] >= p->totals[seat];
        }
        p->points[seat] += p->rules.victory_points[p->winter - 1][place - 1];
        if (place == 1) first = seat;
    }
    if (p->winter == 3) {
        p->phase = SIOUX_OVER;
    } else {
        p->hunter = first;
        sioux_start_winter_(p);
    }
}

static inline void sioux_clear_table_(SiouxPosition *p) {
    p->phase = SIOUX_IN_HUNT;
    p->claimant = p->tied[0] = p->tied[1] = SIOUX_NONE;
    for (int seat = 0; seat < SIOUX_MAX_SEATS; seat++) p->table[seat] = SIOUX_NONE;
}

static inline void sioux_end_hunt_(SiouxPosition *p) {
    bool last = p->hunt >= p->rules.max_hunts, refill = false;
    for (int seat = 0; seat < p->players; seat++) {
        last |= p->totals[seat] >= p->rules.target;
        refill |= !p->hands[seat];
    }
    sioux_clear_table_(p);
    if (last) {
        sioux_end_winter_(p);
    } else {
        p->hunt++;
        if (refill) sioux_refill_(p);
    }
}

/* Ends the hunt, unless the total of `seat` has risen to that of another. */
static inline void sioux_offer_gift_(SiouxPosition *p, int seat, bool risen) {
    int level = 0;
    for (int other = 0; other < p->players; other++) level += p->totals[other] == p->totals[seat];
    if (risen && level > 1) {
        p->phase = SIOUX_IN_GIFT;
        p->claimant = seat;
        p->tied[0] = p->tied[1] = SIOUX_NONE;
    } else {
        sioux_end_hunt_(p);
    }
}

static inline void sioux_add_prey_(SiouxPosition *p, int seat, int worth, int cards) {
    p->prey[seat][worth - 1] += cards;
    p->totals[seat] += cards * worth;
}

static inline void sioux_take_(SiouxPosition *p, int seat, int owed) {
    int before = p->totals[seat];
    for (int worth = 5; worth && owed; worth--) {
        int cards = owed / worth;
        if (p->rules.limited_supply) {
            if (cards > p->supply[worth - 1]) cards = p->supply[worth - 1];
            p->supply[worth - 1] -= cards;
        }
        sioux_add_prey_(p, seat, worth, cards);
        owed -= cards * worth;
    }
    sioux_offer_gift_(p, seat, p->totals[seat] > before);
}

static inline void sioux_swap_(SiouxPosition *p) {
    int one = p->tied[0], other = p->tied[1];
    for (int worth = 1; worth <= 5; worth++) {
        int more = p->prey[other][worth - 1] - p->prey[one][worth - 1];
        sioux_add_prey_(p, one, worth, more);
        sioux_add_prey_(p, other, worth, -more);
    }
    int lead = p->totals[one] - p->totals[other];
    sioux_offer_gift_(p, lead > 0 ? one : other, lead != 0);
}

static inline void sioux_compare_(SiouxPosition *p, int shaman_value) {
    int high = 0, second = 0, count = 0, seats[SIOUX_MAX_SEATS] = {0};
    for (int seat = 0; seat < p->players; seat++) {
        int value = p->table[seat] == SIOUX_SHAMAN ? shaman_value : p->table[seat] + 1;
        if (value > high) second = high, high = value, count = 0;
        else if (value > second) second = value;
        if (value == high) seats[count++] = seat;
    }
    if (count == 1) {
        sioux_take_(p, seats[0], high - second);
    } else if (count == 2) {
        p->phase = SIOUX_IN_CHALLENGE;
        p->tied[0] = seats[0];
        p->tied[1] = seats[1];
    } else {
        sioux_end_hunt_(p);
    }
}

static inline void sioux_reveal_(SiouxPosition *p, const int *cards) {
    int hunter = SIOUX_NONE, raven = SIOUX_NONE, ravens = 0, shamans = 0;
    for (int seat = 0; seat < p->players; seat++) {
        p->hands[seat] &= ~(1u << cards[seat]);
        p->table[seat] = (int16_t)cards[seat];
        if (cards[seat] == SIOUX_HUNTER) hunter = seat;
        if (cards[seat] == SIOUX_RAVEN) raven = seat, ravens++;
        shamans += cards[seat] == SIOUX_SHAMAN;
    }
    if (hunter != SIOUX_NONE && ravens > 1) sioux_end_hunt_(p);
    else if (hunter != SIOUX_NONE) sioux_take_(p, ravens ? raven : hunter, 3);
    else if (shamans == 1) p->phase = SIOUX_IN_SHAMAN;
    else sioux_compare_(p, 6);
}

static inline void sioux_value_shaman_(SiouxPosition *p, const int *actions) {
    int value = 0; /* if 6, 7 and 8 are all taken */
    for (int seat = 0; seat < p->players; seat++) {
        if (actions[seat] != SIOUX_NONE) value = actions[seat] + 1;
    }
    sioux_compare_(p, value);
}

static inline void sioux_challenge_(SiouxPosition *p, const int *actions) {
    if (actions[p->tied[0]] == SIOUX_CHALLENGE || actions[p->tied[1]] == SIOUX_CHALLENGE) {
        p->phase = SIOUX_IN_DUEL;
    } else {
        sioux_swap_(p);
    }
}

static inline void sioux_duel_(SiouxPosition *p, const int *cards) {
    int ravens = 0, stopper = 0;
    for (int side = 0; side < 2; side++) {
        int seat = p->tied[side];
        if (cards[seat] != SIOUX_NONE) p->hands[seat] &= ~(1u << cards[seat]);
        if (cards[seat] == SIOUX_RAVEN) stopper = seat, ravens++;
    }
    if (ravens == 1) sioux_take_(p, stopper, p->rules.raven_wins_prey ? 1 : 0);
    else sioux_swap_(p);
}

static inline void sioux_gift_(SiouxPosition *p, const int *actions) {
    for (int giver = 0; giver < p->players; giver++) {
        if (actions[p->claimant] != sioux_seat_action_(giver)) continue;
        int worth = 1;
        while (worth < 5 && !p->prey[giver][worth - 1]) worth++;
        sioux_add_prey_(p, giver, worth, -1);
        sioux_add_prey_(p, p->claimant, worth, 1);
    }
    sioux_end_hunt_(p);
}

/* ---- Stepping ---- */

static inline bool sioux_several_(uint32_t actions) { return (actions & (actions - 1)) != 0; }

static inline int sioux_first_(uint32_t actions) {
    return actions ? __builtin_ctz(actions) : (int)SIOUX_NONE;
}

static inline bool sioux_new(SiouxPosition *p, int players) {
    if (players < 2 || players > SIOUX_MAX_SEATS) return false;
    memset(p, 0, sizeof *p);
    p->players = players;
    p->hunter = SIOUX_NONE;
    p->rules.target = 20;
    p->rules.max_hunts = 100;
    for (int winter = 0; winter < 3; winter++) {
        for (int place = 0; place < players; place++) {
            p->rules.victory_points[winter][place] = (int16_t)((players - place) * (winter + 1));
        }
    }
    sioux_clear_table_(p);
    sioux_start_winter_(p);
    return true;
}

static inline uint32_t sioux_legal(const SiouxPosition *p, int seat) {
    uint32_t options = sioux_options_(p, seat);
    return sioux_several_(options) ? options : 0;
}

static inline int sioux_random_action(const SiouxPosition *p, int seat, uint64_t *rng) {
    uint32_t legal = sioux_legal(p, seat);
    if (!legal) return SIOUX_NONE;
    /* A linear congruential generator. Only its upper half is used, as the lower is weak. */
    *rng = *rng * 6364136223846793005u + 1442695040888963407u;
    uint64_t skip = (*rng >> 32) * (uint64_t)__builtin_popcount(legal) >> 32;
    for (; skip; skip--) legal &= legal - 1;
    return sioux_first_(legal);
}

static inline bool sioux_step(SiouxPosition *p, const int *actions) {
    if (p->phase == SIOUX_OVER) return false;
    int chosen[SIOUX_MAX_SEATS] = {0};
    for (int seat = 0; seat < p->players; seat++) {
        uint32_t options = sioux_options_(p, seat);
        int action = actions[seat];
        if (sioux_several_(options)) {
            if (action < 0 || action >= SIOUX_ACTIONS || !(options >> action & 1)) return false;
        } else if (action != SIOUX_NONE) {
            return false;
        }
        chosen[seat] = action == SIOUX_NONE ? sioux_first_(options) : action;
    }
    while (p->phase != SIOUX_OVER) {
        switch (p->phase) {
        case SIOUX_IN_HUNT: sioux_reveal_(p, chosen); break;
        case SIOUX_IN_SHAMAN: sioux_value_shaman_(p, chosen); break;
        case SIOUX_IN_CHALLENGE: sioux_challenge_(p, chosen); break;
        case SIOUX_IN_DUEL: sioux_duel_(p, chosen); break;
        default: sioux_gift_(p, chosen);
        }
        for (int seat = 0; seat < p->players; seat++) {
            uint32_t options = sioux_options_(p, seat);
            if (sioux_several_(options)) return true;
            chosen[seat] = sioux_first_(options);
        }
    }
    return true;
}

static inline int sioux_place(const SiouxPosition *p, int seat) {
    int place = 1;
    for (int other = 0; other < p->players; other++) place += p->points[other] > p->points[seat];
    return place;
}

static const char *const sioux_actions_[] = {
    "raven", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "shaman", "hunter",
    "accept", "challenge", "0", "1", "decline"};
static const char *const sioux_phases_[] = {
    "hunt", "shaman", "challenge", "duel", "gift", "over"};

static inline const char *sioux_name(int action) {
    return action >= 0 && action < SIOUX_ACTIONS ? sioux_actions_[action] : NULL;
}

static inline int sioux_action(const char *name) {
    for (int action = 0; name && action < SIOUX_ACTIONS; action++) {
        if (strcmp(name, sioux_actions_[action]) == 0) return action;
    }
    return SIOUX_NONE;
}

/* ---- Reading a request in place. A value is a pointer to its text, or NULL if missing. ---- */

static inline const char *sioux_skip_blanks_(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* The value after this one in its array or object, where a key counts as a value. */
static inline const char *sioux_next_(const char *value) {
    for (int depth = 0; value && *value && depth >= 0; value++) {
        if (*value == '"') {
            for (value++; *value != '"'; value++) {
                if (*value == '\\') value++;
                if (!*value) return NULL;
            }
        } else if (depth == 0 && (*value == ',' || *value == ':')) {
            return sioux_skip_blanks_(value + 1);
        } else {
            depth += (*value == '[' || *value == '{') - (*value == ']' || *value == '}');
        }
    }
    return NULL;
}

static inline const char *sioux_item_(const char *array, int index) {
    const char *item = array && *array == '[' ? sioux_skip_blanks_(array + 1) : NULL;
    while (item && index--) item = sioux_next_(item);
    return item && *item != ']' ? item : NULL;
}

static inline bool sioux_is_word_(const char *value, const char *word) {
    size_t length = strlen(word);
    return value && *value == '"' && !strncmp(value + 1, word, length) && value[length + 1] == '"';
}

static inline const char *sioux_field_(const char *object, const char *name) {
    const char *key = object && *object == '{' ? sioux_skip_blanks_(object + 1) : NULL;
    while (key && !sioux_is_word_(key, name)) key = sioux_next_(sioux_next_(key));
    return sioux_next_(key);
}

static inline bool sioux_is_null_(const char *value) { return !value || *value == 'n'; }

/* These two clear `ok` on anything unexpected, and still return something in range. */
static inline int16_t sioux_number_(const char *value, int least, int most, bool *ok) {
    long number = value && *value >= '0' && *value <= '9' ? strtol(value, NULL, 10) : -1;
    if (number < least || number > most) *ok = false, number = least;
    return (int16_t)number;
}

static inline int16_t sioux_word_(const char *value, const char *const *words, int most, bool *ok) {
    for (int16_t index = 0; index <= most; index++) {
        if (sioux_is_word_(value, words[index])) return index;
    }
    *ok = false;
    return 0;
}

static inline void sioux_counts_(int16_t *to, const char *array, int count, int most, bool *ok) {
    for (int i = 0; i < count; i++) to[i] = sioux_number_(sioux_item_(array, i), 0, most, ok);
}

static inline void sioux_read_rules_(SiouxPosition *p, const char *rules, bool *ok) {
    const char *points = sioux_field_(rules, "victory_points");
    const char *supply = sioux_field_(rules, "prey_supply");
    const char *raven = sioux_field_(rules, "raven_wins_prey");
    p->rules.target = sioux_number_(sioux_field_(rules, "target"), 1, 1000, ok);
    p->rules.max_hunts = sioux_number_(sioux_field_(rules, "max_hunts"), 1, 1000, ok);
    p->rules.raven_wins_prey = raven && *raven == 't';
    p->rules.limited_supply = !sioux_is_null_(supply);
    if (p->rules.limited_supply) sioux_counts_(p->rules.prey_supply, supply, 5, 1000, ok);
    for (int winter = 0; winter < 3 && !sioux_is_null_(points); winter++) {
        const char *places = sioux_item_(points, winter);
        sioux_counts_(p->rules.victory_points[winter], places, p->players, 1000, ok);
    }
}

static inline void sioux_read_seat_(SiouxPosition *p, const char *state, int seat, bool *ok) {
    const char *card = sioux_item_(sioux_item_(sioux_field_(state, "hands"), seat), 0);
    const char *pile = sioux_item_(sioux_field_(state, "prey"), seat);
    for (p->hands[seat] = 0; card; card = sioux_next_(card)) {
        p->hands[seat] |= 1u << sioux_word_(card, sioux_actions_, SIOUX_HUNTER, ok);
    }
    for (card = sioux_item_(pile, 0); card; card = sioux_next_(card)) {
        sioux_add_prey_(p, seat, sioux_number_(card, 1, 5, ok), 1);
    }
    if (!pile || (p->phase == SIOUX_IN_HUNT && !p->hands[seat])) *ok = false;
    if (p->phase != SIOUX_IN_HUNT && p->phase != SIOUX_OVER) {
        card = sioux_item_(sioux_field_(state, "table"), seat);
        p->table[seat] = sioux_word_(card, sioux_actions_, SIOUX_HUNTER, ok);
    }
}

static inline bool sioux_from_request(SiouxPosition *p, const char *request) {
    const char *state = sioux_field_(request ? sioux_skip_blanks_(request) : NULL, "state");
    const char *hands = sioux_field_(state, "hands");
    int players = 0;
    while (players <= SIOUX_MAX_SEATS && sioux_item_(hands, players)) players++;
    SiouxPosition read;
    if (!sioux_new(&read, players)) return false;

    bool ok = true;
    int last = players - 1;
    sioux_read_rules_(&read, sioux_field_(state, "rules"), &ok);
    read.phase = sioux_word_(sioux_field_(state, "phase"), sioux_phases_, SIOUX_OVER, &ok);
    read.winter = sioux_number_(sioux_field_(state, "winter"), 1, 3, &ok);
    read.hunt = sioux_number_(sioux_field_(state, "hunt"), 1, 1000, &ok);
    sioux_counts_(read.points, sioux_field_(state, "points"), players, 3000, &ok);
    for (int seat = 0; seat < players; seat++) sioux_read_seat_(&read, state, seat, &ok);
    if (read.rules.limited_supply) {
        sioux_counts_(read.supply, sioux_field_(state, "supply"), 5, 1000, &ok);
    }
    const char *hunter = sioux_field_(state, "hunter"), *tied = sioux_field_(state, "tied");
    if (!sioux_is_null_(hunter)) read.hunter = sioux_number_(hunter, 0, last, &ok);
    if (read.phase == SIOUX_IN_GIFT) {
        read.claimant = sioux_number_(sioux_field_(state, "claimant"), 0, last, &ok);
    } else if (read.phase == SIOUX_IN_CHALLENGE || read.phase == SIOUX_IN_DUEL) {
        read.tied[0] = sioux_number_(sioux_item_(tied, 0), 0, last, &ok);
        read.tied[1] = sioux_number_(sioux_item_(tied, 1), 0, last, &ok);
    }
    if (ok) *p = read;
    return ok;
}

#endif
