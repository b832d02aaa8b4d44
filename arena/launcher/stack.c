/* Linked into compiled bots, to let the main thread's stack grow to the memory limit.
   The limit starts low, because the C library gives every other thread a stack of that size. */
#ifdef __linux__
#include <sys/resource.h>

__attribute__((constructor(101))) static void let_the_stack_grow(void) {
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0) {
        stack.rlim_cur = stack.rlim_max;
        setrlimit(RLIMIT_STACK, &stack);
    }
}
#endif
