/* Picks any legal action. It skims its requests, so that a benchmark times the arena. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        char *list = strstr(line, "\"legal\":["), *actions[16];
        if (!list) continue;
        int id = atoi(strstr(line, "\"id\":") + 5), count = 0;
        if (id == 0) srand((unsigned)strtoull(strstr(line, "\"seed\":") + 7, NULL, 10));
        *strchr(list, ']') = '\0';
        for (char *word = strtok(list + 9, ","); word; word = strtok(NULL, ","))
            actions[count++] = word;
        printf("{\"id\":%d,\"action\":%s}\n", id, actions[rand() % count]);
        fflush(stdout);
    }
}
