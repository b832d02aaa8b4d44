#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *volatile hoard;

int main(void) {
    for (int i = 0; i < 256; i++) {
        hoard = malloc(1 << 20);
        memset(hoard, 1, 1 << 20);
    }
    sleep(600);
}
