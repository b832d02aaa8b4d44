#define _POSIX_C_SOURCE 200809L /* for strdup */

#include "protocol.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t random_state;

/* SplitMix64. Unlike rand(), it gives the same numbers on every machine. */
int random_below(int n) {
    uint64_t bits = random_state += 0x9e3779b97f4a7c15u;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return (int)((bits ^ (bits >> 31)) % (uint64_t)n);
}

static Turn read_turn(const Json *request, const char *line, int number) {
    Turn turn = {
        .seat = json_int(json_get(request, "seat")),
        .number = number,
        .phase = json_string(json_get(request, "phase")),
        .state = json_get(request, "state"),
        .events = json_get(request, "events"),
        .time_left_ms = json_int(json_get(request, "time_left_ms")),
        .request = line,
    };
    const Json *legal = json_get(request, "legal");
    turn.legal_count = json_size(legal);
    turn.legal = calloc((size_t)turn.legal_count, sizeof *turn.legal);
    if (!turn.legal) abort();
    for (int i = 0; i < turn.legal_count; i++) turn.legal[i] = json_string(json_at(legal, i));
    return turn;
}

static void reply(const Json *request, const char *action) {
    printf("{\"id\":%.0f,\"action\":\"", json_number(json_get(request, "id")));
    for (const unsigned char *c = (const unsigned char *)action; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\') printf("\\u%04x", *c);
        else putchar(*c);
    }
    puts("\"}");
    fflush(stdout); /* or the arena would never see the reply */
}

/* Reads a line of any length, as Windows has no getline. Returns 0 at the end. */
static int read_line(char **line, size_t *capacity) {
    for (size_t length = 0;;) {
        if (length + 1 >= *capacity) *line = realloc(*line, *capacity = 2 * *capacity + 4096);
        if (!*line) exit(EXIT_FAILURE);
        if (!fgets(*line + length, (int)(*capacity - length), stdin)) return length > 0;
        length += strlen(*line + length);
        if (length && (*line)[length - 1] == '\n') return 1;
    }
}

int run(const char *(*choose)(const Turn *)) {
    char *line = NULL;
    size_t capacity = 0;
    int turns = 0;
    while (read_line(&line, &capacity)) {
        if (line[strspn(line, " \t\r\n")] == '\0') continue;
        char *copy = strdup(line); /* The parser overwrites parts of its text. */
        Json *request = copy ? json_parse(copy) : NULL;
        if (!request) {
            fputs("a request is not valid JSON\n", stderr);
            free(copy);
            free(line);
            return EXIT_FAILURE;
        }
        const char *type = json_string(json_get(request, "type"));
        if (strcmp(type, "start") == 0) {
            /* A seed is below 2^53, so a double holds it exactly. */
            random_state = (uint64_t)json_number(json_get(request, "seed"));
            turns = 0;
            reply(request, "ready");
        } else if (strcmp(type, "turn") == 0) {
            Turn turn = read_turn(request, line, turns++);
            reply(request, choose(&turn));
            free(turn.legal);
        }
        json_free(request);
        free(copy);
    }
    free(line);
    return EXIT_SUCCESS;
}
