"""Blackboard: its download, grade file.

Work is named `<assignment>_<username>_attempt_<time>_<file>`, and a receipt for each attempt.
"""

import contextlib
import os
import re
from datetime import datetime

from autograder.gradebook.tables import Table
from autograder.intake.archives import Node, Refused
from autograder.intake.file_names import printable
from autograder.intake.handin import Handin, Person
from autograder.intake.upload import Download, DownloadFolder, Upload, recognise, student_name
from autograder.platforms.grade_file import GradeColumn, GradeFormat, headed_columns
from autograder.text import decode_surely

FILE = re.compile(r"(?P<head>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
_RECEIPT = re.compile(r"[^:\n]*:\s*(?P<name>[^\n]*?)\s*\((?P<username>[^()\n]+)\)\s*")
MAX_RECEIPT_BYTES = 2**20


def read_download(folder: DownloadFolder) -> Download | None:
    fitting, strays = recognise(folder.nodes, FILE)
    if not fitting:
        return None
    people = {
        found["head"]: person
        for node, found in fitting
        if not found["file"] and (person := _receipt(node, found["head"]))
    }
    heads = list(dict.fromkeys(found["head"] for _, found in fitting))
    # Both a title and a username may hold underscores, so a receipt is the better witness.
    titles = (head.removesuffix(person.ids["username"]) for head, person in people.items())
    title = next(titles, None) or re.sub(r"[^_]*$", "", os.path.commonprefix(heads))
    uploads = {}
    for head in heads:
        person = people.get(head) or Person(ids={"username": head.removeprefix(title)})
        uploads[head] = Upload(Handin(student_name(person.ids["username"]), "Blackboard", person))
    for node, found in fitting:
        upload = uploads[found["head"]]
        upload.handin.downloaded.append(node.name)
        try:
            attempt = upload.attempt(datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S"))
            attempt += [node.renamed(found["file"])] if found["file"] else []
        except ValueError:
            upload.refusal = f"{node.name} holds no valid time."
    return Download(list(uploads.values()), strays)


def _receipt(node: Node, head: str) -> Person | None:
    with contextlib.suppress(Refused, ValueError):  # the file's name still gives the username
        text = decode_surely(node.read())[0] if node.size <= MAX_RECEIPT_BYTES else ""
        found = _RECEIPT.fullmatch(text.partition("\n")[0][:500])
        if found and head.endswith(f"_{found['username']}"):
            return Person(printable(found["name"]), {"username": found["username"]})
    return None


def _items(table: Table) -> list[GradeColumn]:
    # Totals say "up to", and a column shown as a percentage or a letter takes no points.
    columns = headed_columns(table, r"(.+?) ?\[[^\]:]+: ?([\d.,]+)(?: Score)?\] ?\| ?\d+")
    return [GradeColumn(column, found[1], found[2]) for column, found in columns]


GRADES = GradeFormat(
    "Blackboard",
    "Grade Center download",
    (("Username",),),
    _items,
    lambda table: table.columns("Last Name", "First Name", "Username", "Student ID"),
)
