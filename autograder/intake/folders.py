"""Downloads whose only clue to the student is a name: a folder or archive each, or one alone."""

from autograder.intake.archives import CLOSED_ARCHIVES, Node
from autograder.intake.handin import Handin
from autograder.intake.upload import Download, Upload, student_name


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


def read_single(root: Node) -> Download:
    name = root.stem.removesuffix(".py")
    upload = Upload(Handin(student_name(name), "single", downloaded=[root.name]))
    upload.add(root, None)
    return Download([upload], [])
