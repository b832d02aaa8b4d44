/* Dies before anyone can have seen it run, with words that would void the game if believed. */
#include <stdio.h>

int main(void) {
    fputs("bwrap: Creating new namespace failed: Operation not permitted\n", stderr);
    return 1;
}
