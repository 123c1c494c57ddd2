"""The public tests, run in the sandbox: the students' own runner would trust their code."""

import contextlib

from autograder.checking.diagnose import diagnose
from autograder.grading.grader import Grader
from autograder.grading.results import Finding
from autograder.grading.student import Student
from autograder.intake.submission import Submission
from autograder.reports.text import finding_text
from autograder.sandbox.program import Program, Terms


def public_reports(grader: Grader, submission: Submission) -> dict[str, str]:
    """For each question, what its public examples show to be wrong. Empty if they pass."""
    key, assignment = grader.key, grader.assignment
    quoted = {name: code.decode(errors="replace") for name, code in submission.sources.items()}
    reports, calls = {}, {}
    with contextlib.closing(Program(grader.sandbox, key.code(submission.sources))) as program:
        for name in assignment.graded:
            terms = Terms(assignment.seconds(name))
            found = diagnose(key.questions[name], Student(key, program, terms).candidate(name))
            findings = (
                Finding(d.pitfall, name, _named(d.message, d.pitfall), d.kind, d.evidence)
                for d in found
            )
            reports[name] = "\n\n".join(finding_text(quoted, finding) for finding in findings)
            calls[name] = terms.entered - {name}
    for name, helpers in calls.items():
        # Its diagnosis would blame this function for its helper's fault.
        faulty = sorted(h for h in helpers if reports.get(h) and name not in calls[h])
        if reports[name] and faulty:
            reports[name] = f"This calls {' and '.join(faulty)}, which should be fixed first."
    return reports


def _named(message: str, pitfall: str | None) -> str:
    return f"{message} [{pitfall}]" if pitfall else message
