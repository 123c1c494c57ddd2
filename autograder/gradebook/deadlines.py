"""The deadlines that an LMS gave single students, from every file of it that was ever read.

They are kept apart from the roster, so that an older worksheet cannot take an extension back.
"""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

import msgspec

from autograder.errors import UserError
from autograder.files import as_json, write_atomically
from autograder.intake.times import is_before

DEADLINES_FILE = Path("staff", "deadlines.json")


def load_deadlines(out: Path) -> dict[str, datetime]:
    path = out / DEADLINES_FILE
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, datetime])
    except FileNotFoundError:
        return {}
    except (msgspec.MsgspecError, UnicodeError) as error:
        raise UserError(f"{path} is damaged ({error}). Delete it and grade again.") from error


def remember_deadlines(out: Path, by_student: Mapping[str, datetime | None]) -> bool:
    """Return whether any is later than the one that was known."""
    known = load_deadlines(out)
    later = {
        student: due
        for student, due in by_student.items()
        if due and (student not in known or is_before(known[student], due))
    }
    if later:
        write_atomically(out / DEADLINES_FILE, as_json(known | later))
    return bool(later)
