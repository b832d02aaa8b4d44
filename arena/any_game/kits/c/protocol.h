/* Talks to the arena: one JSON object a line, on stdin and stdout. You need not edit this. */

#ifndef PROTOCOL_H
#define PROTOCOL_H

#include "json.h"

/* One decision. Its pointers last until `choose` returns. */
typedef struct {
    int seat;          /* yours, from 0 */
    int number;        /* your turns so far in this game: at 0, reset any notes that you keep */
    const char *phase; /* what you are deciding */
    const char **legal;
    int legal_count;
    const Json *state;  /* the game as your seat sees it */
    const Json *events; /* what happened since your last turn */
    int time_left_ms;   /* for the whole game */
    const char *request; /* all of it as text */
} Turn;

/* A whole number from 0 to n - 1. These repeat for the same seed. */
int random_below(int n);

/* Plays games until stdin closes, calling `choose` for each decision. Returns an exit status. */
int run(const char *(*choose)(const Turn *));

#endif
