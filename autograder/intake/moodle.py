"""Moodle: `<name>_<participant number>_assignsubmission_<plugin>`, as a folder or a prefix."""

import re

from autograder.intake.files import Node
from autograder.intake.parcel import Download, Parcel, recognise, slug
from autograder.submission import Handin, Person

ENTRY = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z0-9]+_?(?P<file>.*)")


def read(nodes: list[Node]) -> Download | None:
    fitting, strays = recognise(nodes, ENTRY)
    parcels: dict[str, Parcel] = {}
    for node, found in fitting:
        name, number = found["name"], found["number"]
        handin = Handin(slug(name, number), "Moodle", Person(name, {"moodle": number}))
        parcel = parcels.setdefault(handin.student, Parcel(handin))
        parcel.handin.downloaded.append(node.name)
        parcel.add(node, found["file"])
    return Download(list(parcels.values()), strays) if parcels else None
