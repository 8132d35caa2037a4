"""`python -m lessonlib` is the `lessonlib` command."""

import os
import sys

if __name__ == "__main__":
    # Python puts the working folder first on its path, and that folder may be a student's.
    if sys.path[0] == os.getcwd():
        del sys.path[0]
    from lessonlib.cli import main

    main(prog_name="lessonlib")
