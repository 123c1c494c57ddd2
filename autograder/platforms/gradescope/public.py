"""The public tests, run in the sandbox: the students' own runner would trust their code."""

from autograder.checking.blame import Marking
from autograder.grading.grader import Grader
from autograder.grading.results import Finding
from autograder.intake.submission import Submission
from autograder.platforms.gradescope.results_file import Json, public_test
from autograder.reports.text import finding_text, right_once_fixed


def public_tests(grader: Grader, submission: Submission) -> list[Json]:
    """What the public examples show of each question. Nothing here depends on a hidden input."""
    tests = []
    with grader.programs(submission) as (program, _):
        marking, sources = (
            Marking(grader.key.scheme, program, grader.baseline.follow_through(program.code)),
            program.code.texts(),
        )
        for name in grader.assignment.graded:
            if name in grader.unsound_examples:  # the result says that this is a staff error
                continue
            verdict = marking.verdict(name)
            findings = [Finding.of(name, diagnosis) for diagnosis in verdict.diagnoses]
            texts = [
                finding_text(sources, f) + f" [{f.pitfall}]" * bool(f.pitfall) for f in findings
            ]
            if not texts and (roots := marking.root_causes(verdict.attempt.stood_in)):
                texts = [f"This is {right_once_fixed(roots)}."]
            tests.append(public_test(name, not verdict.attempt.failed, "\n\n".join(texts)))
    return tests
