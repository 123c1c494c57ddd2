"""Makes the students' folder, and proves that it works and holds nothing secret."""

from autograder.release.folder import check_release, write_release
from autograder.release.leaks import find_leaks

__all__ = ["check_release", "find_leaks", "write_release"]
