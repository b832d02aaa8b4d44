#include "json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum { NOTHING, FALSE, TRUE, NUMBER, STRING, ARRAY, OBJECT } Kind;

struct Json {
    Kind kind;
    double number;
    const char *string;
    const char *key; /* if it is a member of an object */
    Json *first;     /* of its items or members */
    Json *next;      /* of its parent's items or members */
};

/* Each parser takes a cursor and moves it past what it has read. */
static bool parse_value(char **at, Json *json);

static void skip_space(char **at) {
    while (**at == ' ' || **at == '\t' || **at == '\r' || **at == '\n') ++*at;
}

static bool eat(char **at, char symbol) {
    skip_space(at);
    if (**at != symbol) return false;
    ++*at;
    return true;
}

static bool eat_word(char **at, const char *word) {
    if (strncmp(*at, word, strlen(word)) != 0) return false;
    *at += strlen(word);
    return true;
}

static bool parse_hex(char **at, long *code) {
    char digits[5] = "";
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)**at)) return false;
        digits[i] = *(*at)++;
    }
    *code = strtol(digits, NULL, 16);
    return true;
}

/* Turns what follows \u into UTF-8. */
static bool parse_unicode(char **at, char **out) {
    static const int LEAD[] = {0x00, 0xC0, 0xE0, 0xF0};
    long code, low;
    if (!parse_hex(at, &code)) return false;
    if (code >= 0xD800 && code < 0xDC00 && eat_word(at, "\\u")) {
        if (!parse_hex(at, &low)) return false;
        code = 0x10000 + ((code & 0x3FF) << 10) + (low & 0x3FF);
    }
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *(*out)++ = (char)(LEAD[more] | code >> 6 * more);
    while (more--) *(*out)++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return true;
}

static bool parse_escape(char **at, char **out) {
    static const char LETTERS[] = "\"\\/bfnrt", MEANINGS[] = "\"\\/\b\f\n\r\t";
    if (eat_word(at, "u")) return parse_unicode(at, out);
    const char *letter = **at ? strchr(LETTERS, *(*at)++) : NULL;
    if (letter) *(*out)++ = MEANINGS[letter - LETTERS];
    return letter != NULL;
}

/* Decodes in place, which is safe because no escape is shorter than its meaning. */
static bool parse_string(char **at, const char **string) {
    if (!eat(at, '"')) return false;
    char *out = *at;
    *string = out;
    while (**at != '"') {
        if (**at == '\0') return false;
        char symbol = *(*at)++;
        if (symbol != '\\') *out++ = symbol;
        else if (!parse_escape(at, &out)) return false;
    }
    ++*at;
    *out = '\0';
    return true;
}

static bool parse_children(char **at, Json *parent, Kind kind, char closer) {
    parent->kind = kind;
    if (eat(at, closer)) return true;
    Json **link = &parent->first;
    do {
        Json *child = *link = calloc(1, sizeof *child);
        if (!child) return false;
        if (kind == OBJECT && !(parse_string(at, &child->key) && eat(at, ':'))) return false;
        if (!parse_value(at, child)) return false;
        link = &child->next;
    } while (eat(at, ','));
    return eat(at, closer);
}

static bool parse_value(char **at, Json *json) {
    if (eat(at, '{')) return parse_children(at, json, OBJECT, '}');
    if (eat(at, '[')) return parse_children(at, json, ARRAY, ']');
    if (**at == '"') {
        json->kind = STRING;
        return parse_string(at, &json->string);
    }
    if (**at == '-' || isdigit((unsigned char)**at)) {
        char *start = *at;
        json->kind = NUMBER;
        json->number = strtod(start, at);
        return *at != start;
    }
    json->kind = eat_word(at, "true") ? TRUE : eat_word(at, "false") ? FALSE : NOTHING;
    return json->kind != NOTHING || eat_word(at, "null");
}

Json *json_parse(char *text) {
    Json *json = calloc(1, sizeof *json);
    if (json && parse_value(&text, json) && eat(&text, '\0')) return json;
    json_free(json);
    return NULL;
}

void json_free(Json *json) {
    while (json) {
        Json *next = json->next;
        json_free(json->first);
        free(json);
        json = next;
    }
}

static const Json *first_child(const Json *json) {
    return json ? json->first : NULL;
}

const Json *json_get(const Json *object, const char *key) {
    for (const Json *child = first_child(object); child; child = child->next) {
        if (child->key && strcmp(child->key, key) == 0) return child;
    }
    return NULL;
}

const Json *json_at(const Json *array, int index) {
    const Json *child = first_child(array);
    while (child && index-- != 0) child = child->next;
    return child;
}

int json_size(const Json *array) {
    int size = 0;
    for (const Json *child = first_child(array); child; child = child->next) size++;
    return size;
}

bool json_is_null(const Json *json) {
    return !json || json->kind == NOTHING;
}

bool json_bool(const Json *json) {
    return json && json->kind == TRUE;
}

double json_number(const Json *json) {
    return json ? json->number : 0;
}

int json_int(const Json *json) {
    return (int)json_number(json);
}

const char *json_string(const Json *json) {
    return json && json->kind == STRING ? json->string : "";
}
