"""Classes of independently written solutions, with disguised copies planted among them."""

import random
from dataclasses import dataclass, field

from autograder.course import Assignment
from autograder.intake.made_up import class_files, read_made_up
from autograder.reports.similarity.works import REFERENCE
from benchmarks.disguises import (
    Disguise,
    Files,
    add_dead_lines,
    disguised,
    edit,
    grafted,
    rename,
    reorder,
    rewrite,
)

HARD = {
    "linear_regression": ["minibatch_gradient_descent", "choose_learning_rate", "run_experiment"],
    "regression_tree": ["best_threshold", "build_tree", "prune"],
}
EVERY_STEP: list[Disguise] = [rename, reorder, add_dead_lines]
WHOLE_COPIES: dict[str, list[Disguise]] = {
    "reformatted": [],
    "renamed": [rename],
    "reordered": [reorder],
    "dead lines": [add_dead_lines],
    "all of these": EVERY_STEP,
    "rewritten too": [rewrite, *EVERY_STEP],
    "edited too": [edit, *EVERY_STEP],
}
RING = 4
# For each author, their right solution and then its faulty versions.
Authors = dict[str, list[Files]]


@dataclass
class PlantedClass:
    students: dict[str, Files]
    origin: dict[str, str] = field(default_factory=dict)  # whose work each copy holds
    kind: dict[str, str] = field(default_factory=dict)  # how it was made

    def related(self, first: str, second: str) -> bool:
        return self.origin.get(first, first) == self.origin.get(second, second)


def as_files(sources: dict[str, bytes]) -> Files:
    return {name: source.decode() for name, source in sources.items()}


def bundled_authors(assignment: Assignment) -> Authors:
    authors: Authors = {}
    for path in class_files(assignment):
        for label, submission in read_made_up(path):
            authors.setdefault(f"{path.stem}-{label.base}", []).append(as_files(submission.sources))
    return authors


def honest_class(authors: Authors, rng: random.Random) -> dict[str, Files]:
    """Each author hands in once, and about half have a fault."""
    return {
        author: rng.choice(versions if rng.random() < 0.5 else versions[:1])
        for author, versions in authors.items()
    }


def planted_class(assignment: Assignment, authors: Authors, rng: random.Random) -> PlantedClass:
    planted = PlantedClass(honest_class(authors, rng))
    students, hard = planted.students, HARD[assignment.name]
    fixed = [question.partition(".")[2] for question in assignment.questions]
    unused = [
        name for name in rng.sample(sorted(students), len(students)) if _parses(students[name])
    ]
    works = students | {REFERENCE: as_files(assignment.reference_sources())}

    def plant(kind: str, source: str, steps: list[Disguise], only: list[str] | None = None) -> None:
        name, files = f"copy-{len(planted.kind)}", disguised(works[source], steps, fixed, rng)
        if only:  # the rest is the copier's own work
            name = unused.pop()
            files = disguised(grafted(students[name], files, only, fixed), [], fixed, rng)
        students[name], planted.origin[name], planted.kind[name] = files, source, kind

    for kind, steps in WHOLE_COPIES.items():
        plant(kind, unused.pop(), steps)
    for _ in range(3):
        plant("three hard functions", unused.pop(), EVERY_STEP, hard)
    plant("one hard function", unused.pop(), EVERY_STEP, [rng.choice(hard)])
    leader = unused.pop()
    for member in range(RING - 1):
        plant("ring of four", leader, EVERY_STEP, None if member else hard)
    plant("of the reference", REFERENCE, EVERY_STEP, rng.choice([None, hard]))
    return planted


def _parses(files: Files) -> bool:
    try:
        return all(compile(text, name, "exec") for name, text in files.items())
    except SyntaxError:
        return False
