"""Downloads whose only clue to the student is a name: a folder or archive each, or one alone."""

from collections import defaultdict

from autograder.intake.archives import CLOSED_ARCHIVES, Node
from autograder.intake.handin import Handin
from autograder.intake.labels import around_module
from autograder.intake.upload import Download, Recogniser, Upload, student_name
from autograder.intake.wanted import Wanted, module_key


def read_students(nodes: list[Node]) -> Download:
    uploads: dict[str, Upload] = {}
    strays = []
    for node in nodes:
        packed = node.is_archive or node.name.lower().endswith(CLOSED_ARCHIVES)
        if node.climbs or (node.kind == "file" and not packed):
            strays.append(node)
            continue
        student = student_name(node.stem)
        upload = uploads.setdefault(student, Upload(Handin(student, "folders")))
        upload.handin.downloaded.append(node.name)
        upload.add(node, None)
    return Download(list(uploads.values()), strays)


def read_loose(nodes: list[Node], wanted: Wanted, whose: Recogniser) -> Download:
    """Files side by side, each with a known student's id in its name: `2026010203_cost.py`."""
    files, strays = defaultdict(list), []
    for node in nodes:
        is_work = node.kind == "file" and (module_key(node.name) or node.is_notebook)
        if is_work and not wanted.module(node) and (owner := whose(node.name.rpartition(".")[0])):
            files[student_name(owner)].append(node)
        else:
            strays.append(node)
    uploads = []
    for student, theirs in files.items():
        upload = Upload(Handin(student, "folders", downloaded=[node.name for node in theirs]))
        # What stands around an answer module's name stands around the helpers' names too.
        splits = filter(None, (around_module(node.name, wanted) for node in theirs))
        before, _, after = min(splits, key=lambda s: len(s[0] + s[2]), default=("", "", ""))
        for node in theirs:
            stem, _, ending = node.name.rpartition(".")
            upload.add(node, f"{stem.removeprefix(before).removesuffix(after)}.{ending}")
        uploads.append(upload)
    return Download(uploads, strays)


def read_single(root: Node) -> Download:
    name = root.stem.removesuffix(".py")
    upload = Upload(Handin(student_name(name), "single", downloaded=[root.name]))
    upload.add(root, None)
    return Download([upload], [])
