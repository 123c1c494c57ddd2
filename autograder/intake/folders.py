"""A folder of student folders."""

from pathlib import Path

from autograder.errors import UserError
from autograder.submission import Submission

MAX_MODULE_BYTES = 2**20
RESERVED = {"numpy", "sklearn", "scipy", "pytest", "conftest", "autograder", "sitecustomize"}


def read_class(folder: Path) -> list[Submission]:
    students = sorted(path for path in folder.iterdir() if path.is_dir())
    students = [path for path in students if not path.name.startswith((".", "__"))]
    if not students:
        raise UserError(f"{folder} holds no student folders.")
    return [read_submission(path) for path in students]


def read_submission(folder: Path) -> Submission:
    sources, ignored = {}, []
    for path in sorted(folder.rglob("*.py")):
        name = path.relative_to(folder).as_posix()
        usable = path.is_file() and not path.is_symlink()
        reserved = name.split("/")[0].removesuffix(".py") in RESERVED
        if usable and not reserved and path.stat().st_size <= MAX_MODULE_BYTES:
            sources[name] = path.read_bytes()
        else:
            ignored.append(name)
    notes = (f"Ignored: {', '.join(ignored)}.",) if ignored else ()
    return Submission(folder.name, sources, notes)
