"""Scores the grader on the labelled, made-up classes. docs/accuracy.md defines the figures.

python benchmarks/accuracy.py ASSIGNMENT
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from autograder.course import bundled_course
from autograder.grading.grader import Grader, open_grader
from autograder.grading.results import Result
from autograder.intake.made_up import Label, class_files, read_made_up

TARGETS = {"fair": 1.0, "caught": 1.0, "contained": 0.99, "named": 0.90, "precise": 0.97}
# Those who labelled the classes did not know of these ids, so naming one counts neither way.
UNLABELLED = {None, "ignored-start", "keeps-state", "leaf-keys", "missed-branch"}
UNLABELLED |= {"wrong-batches", "wrong-powers"}


def judge(label: Label, result: Result) -> Iterator[tuple[str, bool]]:
    """Each figure that this submission counts in, and whether it holds."""
    lost = {question.id for question in result.questions if question.score < question.max_score}
    named = {finding.pitfall for finding in result.findings} - UNLABELLED
    if not label.broken:
        yield "fair", not lost and not result.findings
        return
    yield "caught", lost >= set(label.broken)
    yield "contained", lost <= set(label.broken)
    if label.pitfalls:
        yield "named", (all if label.all_pitfalls else any)(p in named for p in label.pitfalls)
    for pitfall in named:
        yield "precise", pitfall in label.pitfalls + label.tolerated


def score_class(grader: Grader, path: Path) -> dict[str, list[tuple[str, bool]]]:
    """For each figure, the submissions that count in it and whether it holds for them."""
    verdicts: dict[str, list[tuple[str, bool]]] = {figure: [] for figure in TARGETS}
    for label, submission in read_made_up(path):
        for figure, holds in judge(label, grader.grade(submission).result):
            verdicts[figure].append((label.name, holds))
    return verdicts


def main() -> None:
    assignment = bundled_course().assignment(sys.argv[1])
    with open_grader(assignment) as grader:
        for path in class_files(assignment):
            for figure, verdicts in score_class(grader, path).items():
                misses = [name for name, holds in verdicts if not holds]
                print(
                    f"{path.stem}: {figure} {len(verdicts) - len(misses)}/{len(verdicts)}", *misses
                )


if __name__ == "__main__":
    main()
