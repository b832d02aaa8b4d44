"""What stack.c does, for a Python bot. In the bots' library, this is `sitecustomize`."""

import resource


def let_the_stack_grow() -> None:
    most = resource.getrlimit(resource.RLIMIT_STACK)[1]
    resource.setrlimit(resource.RLIMIT_STACK, (most, most))


if __name__ == "sitecustomize":
    let_the_stack_grow()
