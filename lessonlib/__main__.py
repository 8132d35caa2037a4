"""`python -m lessonlib` is the `lessonlib` command."""

from lessonlib.cli import main

if __name__ == "__main__":
    main(prog_name="lessonlib")
