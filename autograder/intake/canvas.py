"""Canvas: a flat zip of `<name>[_LATE]_<user id>_<attachment id>_<file>`."""

import re

from autograder.intake.files import Node
from autograder.intake.parcel import Download, Parcel, recognise, slug
from autograder.submission import Handin, Person

# Read from the left, since a student's own file name may hold digits and underscores.
FILE = re.compile(
    r"(?P<prefix>(?:(?:LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?:_?LATE)?_(?P<user>\d+))"
    r"_(?:(?P<attachment>\d+)_|(?=(?:text|link)\.html$)))(?P<file>.+)"
)


def read(nodes: list[Node]) -> Download | None:
    fitting, strays = recognise(nodes, FILE)
    parcels: dict[str, Parcel] = {}
    for node, found in fitting:
        number = found["user"] or found["anonymous"]
        student = slug(found["name"] or "anon", number)
        ids = {"canvas" if found["user"] else "canvas_anonymous": number}
        parcel = parcels.setdefault(number, Parcel(Handin(student, "Canvas", Person(ids=ids))))
        if parcel.handin.student != student:
            return None  # one id with two names: these numbers are something else, such as years
        parcel.handin.downloaded.append(node.name)
        parcel.handin.marked_late |= "LATE_" in found["prefix"]
        parcel.add(node, found["file"])
    has_files = any(node.kind == "file" for node, _ in fitting)
    return Download(list(parcels.values()), strays) if has_files else None
