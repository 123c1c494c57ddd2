"""Brightspace: its download, grade file.

Work is named `<student>-<assignment> - <name> - <time>`, as a folder or a prefix.
"""

import re
from collections import defaultdict

from autograder.gradebook.tables import Table
from autograder.intake.archives import Node
from autograder.intake.handin import Handin, Person
from autograder.intake.times import parse_time
from autograder.intake.upload import Download, DownloadFolder, Upload, recognise, slug
from autograder.platforms.grade_file import GradeColumn, GradeFormat, headed_columns

ENTRY = re.compile(
    r"(?P<number>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*\d{4}.*?)(?: - (?P<file>.+))?"
)


def read_download(folder: DownloadFolder) -> Download | None:
    fitting, strays = recognise(folder.nodes, ENTRY)
    entries = defaultdict(list)
    for node, found in fitting:
        entries[found["number"]].append((node, found))
    uploads = [_upload(number, theirs) for number, theirs in entries.items()]
    return Download(uploads, strays) if uploads else None


def _upload(number: str, entries: list[tuple[Node, re.Match[str]]]) -> Upload:
    name = entries[0][1]["name"]
    upload = Upload(
        Handin(slug(name, number), "Brightspace", Person(name, {"brightspace": number}))
    )
    stamps = sorted({found["time"] for _, found in entries})
    for node, found in entries:
        upload.handin.downloaded.append(node.name)
        try:
            time = parse_time(re.sub(r" (\d\d?)(\d\d)( ?[AP]M)?$", r" \1:\2\3", found["time"]))
        except ValueError:  # a date in another language
            time = None
            if len(stamps) > 1:
                upload.refusal = (
                    f"It is not clear which attempt is the latest: {'; '.join(stamps)}."
                )
        upload.add(node, found["file"], time)
    return upload


def _items(table: Table) -> list[GradeColumn]:
    columns = headed_columns(table, r"(.+) Points Grade(?: ?<(?:.*MaxPoints: ?([\d.,]+))?.*>)?")
    return [GradeColumn(column, found[1], found[2] or "") for column, found in columns]


GRADES = GradeFormat(
    "Brightspace",
    "grades export",
    (("OrgDefinedId", "Username"), ("End-of-Line Indicator",)),
    _items,
    lambda table: table.columns("OrgDefinedId", "Username", "End-of-Line Indicator"),
)
