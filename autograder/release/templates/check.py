"""Checks your work. For the commands, run: python check.py --help"""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("This course needs Python 3.10 or later.")
    from pathlib import Path

    folder = Path(__file__).resolve().parent
    sys.path[:] = [str(folder / "_checker"), *(p for p in sys.path if Path(p).resolve() != folder)]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # quicker, on tables this small
    try:
        import numpy  # noqa: F401
    except ImportError:
        sys.exit("This needs numpy: python -m pip install numpy pytest")
    from autograder.student.local.cli import main

    sys.exit(main(folder, sys.argv[1:]))
