"""A Gradescope export: a folder for each submission, and a YAML file that says whose it is."""

from datetime import datetime
from typing import Any

import msgspec

from autograder.errors import UserError
from autograder.intake.archives import Node
from autograder.intake.file_names import printable
from autograder.intake.handin import Handin, Person
from autograder.intake.times import parse_utc
from autograder.intake.upload import Download, DownloadFolder, Upload, student_name

METADATA = "submission_metadata.yml"


class Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class Record(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[Submitter] | str = ""  # null comes as text
    created_at: str = ""


def read_download(folder: DownloadFolder) -> Download | None:
    strays = {node.name: node for node in folder.nodes}
    if METADATA not in strays:
        return None
    uploads = []
    for name, record in _records(strays.pop(METADATA)).items():
        node = strays.pop(name, None)
        submitters = record.submitters if isinstance(record.submitters, list) else []
        for submitter in submitters or [Submitter()]:  # each member of a group gets a result
            ids = {"email": submitter.email, "sid": submitter.sid}
            ids = {kind: printable(value) for kind, value in ids.items() if value}
            person = Person(printable(submitter.name), ids)
            student = student_name(next(iter(ids.values()), name))
            upload = Upload(Handin(student, "Gradescope", person, [name]))
            if node:
                upload.add(node, None, _time(record.created_at))
            else:
                upload.refusal = f"{METADATA} lists {printable(name)}, but the export lacks it."
            uploads.append(upload)
    return Download(uploads, list(strays.values()))


def _records(metadata: Node) -> dict[str, Record]:
    import yaml

    # The base loader leaves every value as text, so a student number keeps its zeros.
    loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        return msgspec.convert(yaml.load(metadata.read(), loader), dict[str, Record])
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise UserError(f"{METADATA} is not as Gradescope writes it: {error}") from error


def _time(text: str) -> datetime | None:
    try:
        return parse_utc(text)
    except ValueError:
        return None
