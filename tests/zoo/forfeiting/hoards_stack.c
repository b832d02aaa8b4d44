/* Some 300 MB of stack, and no more should the limit fail. */
#include <unistd.h>

static int depth(int n) {
    volatile char frame[1000] = {1};
    return n ? depth(n - 1) + frame[0] : sleep(10);
}

int main(void) { return depth(300000); }
