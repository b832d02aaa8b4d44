/* A small JSON parser. You need not edit this.
 *
 * The readers accept NULL, so they chain. The first name in row 2 is
 *     json_string(json_at(json_at(json_get(state, "rows"), 2), 0))
 */

#ifndef JSON_H
#define JSON_H

#include <stdbool.h>

typedef struct Json Json;

/* NULL unless `text` is JSON. The result points into `text`, and overwrites parts of it. */
Json *json_parse(char *text);
void json_free(Json *json);

const Json *json_get(const Json *object, const char *key); /* NULL if there is none */
const Json *json_at(const Json *array, int index);         /* NULL if there is none */
int json_size(const Json *array);

bool json_is_null(const Json *json);
bool json_bool(const Json *json);          /* false unless it is true */
double json_number(const Json *json);      /* 0 unless it is a number */
int json_int(const Json *json);            /* 0 unless it is a number */
const char *json_string(const Json *json); /* "" unless it is a string */

#endif
