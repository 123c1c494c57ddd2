"""Picks the notebooks that are kept for marking."""

from autograder.files import content_hash
from autograder.intake.selection import File, listed
from autograder.intake.upload import student_name

MAX_NOTEBOOK_BYTES = 20 * 2**20
MAX_NOTEBOOKS = 5
EARLIER_NOTEBOOK = (
    "The latest attempt has no notebook that can be kept, so an earlier one's counts."
)


def choose_notebooks(files: list[File]) -> tuple[dict[str, File], list[str]]:
    """By a name that is fit for a file, those nearest the top first; and warnings for staff."""
    found = sorted((f for f in files if f.node.is_notebook), key=lambda file: file.path.count("/"))
    fitting = [file for file in found if file.node.size <= MAX_NOTEBOOK_BYTES]
    notebooks: dict[str, File] = {}
    for file in fitting[:MAX_NOTEBOOKS]:
        stem = student_name(file.node.stem)
        stem += f"-{content_hash(file.path)[:6]}" if f"{stem}.ipynb" in notebooks else ""
        notebooks[f"{stem}.ipynb"] = file
    left = {
        f"larger than {MAX_NOTEBOOK_BYTES >> 20} MB": [
            file.path for file in found if file.node.size > MAX_NOTEBOOK_BYTES
        ],
        f"beyond the first {MAX_NOTEBOOKS}": [file.path for file in fitting[MAX_NOTEBOOKS:]],
    }
    return notebooks, [
        f"No notebook {why} is kept, so read the answers in the download: {listed(paths)}."
        for why, paths in left.items()
        if paths
    ]
