"""Brightspace: `<student>-<assignment> - <name> - <time>`, as a folder or a prefix."""

import re
from collections import defaultdict

from autograder.intake.files import Node
from autograder.intake.parcel import Download, Parcel, recognise, slug
from autograder.submission import Handin, Person
from autograder.times import parse_time

ENTRY = re.compile(
    r"(?P<number>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*\d{4}.*?)(?: - (?P<file>.+))?"
)


def read(nodes: list[Node]) -> Download | None:
    fitting, strays = recognise(nodes, ENTRY)
    entries = defaultdict(list)
    for node, found in fitting:
        entries[found["number"]].append((node, found))
    parcels = [_parcel(number, theirs) for number, theirs in entries.items()]
    return Download(parcels, strays) if parcels else None


def _parcel(number: str, entries: list[tuple[Node, re.Match[str]]]) -> Parcel:
    name = entries[0][1]["name"]
    parcel = Parcel(
        Handin(slug(name, number), "Brightspace", Person(name, {"brightspace": number}))
    )
    stamps = sorted({found["time"] for _, found in entries})
    for node, found in entries:
        parcel.handin.downloaded.append(node.name)
        try:
            time = parse_time(re.sub(r" (\d\d?)(\d\d)( ?[AP]M)?$", r" \1:\2\3", found["time"]))
        except ValueError:  # a date in another language
            time = None
            if len(stamps) > 1:
                parcel.refusal = (
                    f"It is not clear which attempt is the latest: {'; '.join(stamps)}."
                )
        parcel.add(node, found["file"], time)
    return parcel
