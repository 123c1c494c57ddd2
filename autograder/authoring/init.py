"""Makes an instructor's own copy of the bundled course."""

import secrets
import shutil
from pathlib import Path

from autograder.authoring import made_up
from autograder.course import COURSE_FILE, COURSE_FOLDERS, bundled_course
from autograder.errors import UserError


def copy_course(folder: Path) -> None:
    source = bundled_course().root
    if any(folder.resolve().is_relative_to(source / name) for name in COURSE_FOLDERS):
        raise UserError(f"{folder} is inside the course that would be copied.")
    # A fresh clone of an empty private repository is a good place for it.
    if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a new folder, so that nothing is lost.")
    # The made-up classes answer the questions as they stand, and would fail once those change.
    left_out = shutil.ignore_patterns("__pycache__", ".*", made_up.FOLDER)
    for name in COURSE_FOLDERS:
        shutil.copytree(
            source / name, folder / name, ignore=left_out, copy_function=shutil.copyfile
        )
    (folder / COURSE_FILE).parent.chmod(0o700)
    (folder / COURSE_FILE).write_text(
        "# Every hidden input is drawn from this seed. Keep it secret, and keep it unchanged\n"
        "# while a class is being graded.\n"
        f"seed = {2**60 + secrets.randbits(60)}\n",
        encoding="utf-8",
    )
