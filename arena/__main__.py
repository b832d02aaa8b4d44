"""`python -m arena`."""

import os
import sys

if __name__ == "__main__":
    # Python has put the working folder first, where an entry's `copy.py` would hide its own.
    home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    if not sys.flags.safe_path and sys.path[0] != home:
        del sys.path[0]

    from arena.cli import main

    main()
