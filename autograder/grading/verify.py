"""Proves a course sound. Each proof yields the faults that it finds, a sentence each."""

import importlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from autograder.checking.diagnose import diagnose
from autograder.checking.failure import Raised
from autograder.checking.trial import Answer
from autograder.checking.values import Raises
from autograder.course.answer_key import course_imports
from autograder.course.stubs import make_stubs, stale_stubs
from autograder.errors import UserError
from autograder.grading.grader import Grader
from autograder.grading.student import Student
from autograder.intake.made_up import class_files, read_made_up
from autograder.intake.submission import Submission
from autograder.release.folder import check_release
from autograder.sandbox.program import Terms

Proof = Callable[[Grader], Iterator[str]]


class OwnFunction:
    """Answers as a submission would, with one of the course's own functions."""

    def __init__(self, grader: Grader, name: str) -> None:
        self._reference, self._name = grader.key.reference, name
        self.inputs: list[Sequence[Any]] = []
        self.student = Student(grader.key, self, Terms(0))

    def call(self, question: str, args: Sequence[Any], terms: Terms) -> Answer:
        self.inputs.append(args)
        value = self._reference(self._name, *args)
        if isinstance(value, Raises):
            raise Raised([value.type_name], value.type_name, ())
        return Answer(value)

    def cpu_seconds(self, question: str, args: Sequence[Any], terms: Terms) -> float:
        return 0.0


def reference_earns_everything(grader: Grader) -> Iterator[str]:
    for case, error in grader.baseline.broken.items():
        yield f"{case.item.nodeid} is broken.\n{error.strip()}"
    for name in grader.assignment.graded:
        candidate = OwnFunction(grader, name).student.candidate(name)
        for diagnosis in diagnose(grader.key.questions[name], candidate):
            yield f"The reference fails an example of {name}: {diagnosis.message}"


def correct_styles_earn_everything(grader: Grader) -> Iterator[str]:
    for path in class_files(grader.assignment):
        for label, submission in read_made_up(path):
            if not label.edit:
                for finding in grader.grade(submission).result.findings:
                    yield f"{label.name} of {path.name}, {finding.question}: {finding.message}"


def stubs_are_current_and_earn_nothing(grader: Grader) -> Iterator[str]:
    assignment = grader.assignment
    for name in stale_stubs(assignment):
        yield f"{assignment.public / name} is out of date. Run `autograder stubs`."
    stubs = {name: text.encode() for name, text in make_stubs(assignment).items()}
    for question in grader.grade(Submission("stubs", stubs)).result.questions:
        if question.score:
            yield f"The stub of {question.id} earns {question.score:g} points."


def mistakes_are_caught_and_named(grader: Grader) -> Iterator[str]:
    for mistake in grader.key.reference.mistakes:
        if mistake.question not in grader.assignment.graded:
            continue
        student = OwnFunction(grader, mistake.name).student
        cases = (case for case in grader.suite.cases[mistake.question] if case.weight)
        if not any(grader.suite.run(case, student).failure for case in cases):
            yield f"{mistake.name} keeps full marks for {mistake.question}. Add a hidden case."
        question = grader.key.questions[mistake.question]
        named = [found.pitfall for found in diagnose(question, student.candidate(question.id))]
        if named != [mistake.hint.pitfall]:
            yield (
                f"{mistake.name} is {mistake.hint.pitfall}, but on the examples of "
                f"{mistake.question} it is named {named or 'nothing'}. Add an example that sets "
                "it apart."
            )


def data_keeps_the_rules(grader: Grader) -> Iterator[str]:
    """hidden/rules.py may define violations(question, args), which sees every input."""
    if not (grader.assignment.hidden / "rules.py").is_file():
        return
    with course_imports(grader.assignment):
        violations = importlib.import_module("rules").violations
    for name in grader.assignment.graded:
        inputs: list[tuple[str, Sequence[Any]]]
        inputs = [("an example", e.args) for e in grader.key.questions[name].examples]
        for case in grader.suite.cases[name]:
            reference = OwnFunction(grader, name)
            grader.suite.run(case, reference.student)
            inputs += [(case.item.nodeid, args) for args in reference.inputs]
        found = (f"{name}, {where}: {v}" for where, args in inputs for v in violations(name, args))
        yield from dict.fromkeys(found)


def release_holds_no_secret(grader: Grader) -> Iterator[str]:
    try:
        yield from check_release(grader.assignment)
    except UserError as error:
        yield str(error)


PROOFS: dict[str, Proof] = {
    "the reference earns everything": reference_earns_everything,
    "other correct styles earn everything": correct_styles_earn_everything,
    "the stubs are current and earn nothing": stubs_are_current_and_earn_nothing,
    "every known mistake is caught and named": mistakes_are_caught_and_named,
    "the test data keeps the rules": data_keeps_the_rules,
    "students get nothing secret": release_holds_no_secret,
}


def proofs_for(grader: Grader, own_seed: bool) -> dict[str, Proof]:
    """Leaves out what has nothing to go on, and for another seed what no seed can change."""
    assignment = grader.assignment
    applies: dict[Proof, Any] = {
        correct_styles_earn_everything: class_files(assignment),
        mistakes_are_caught_and_named: grader.key.reference.mistakes,
        data_keeps_the_rules: (assignment.hidden / "rules.py").is_file(),
        release_holds_no_secret: own_seed,
    }
    return {claim: proof for claim, proof in PROOFS.items() if applies.get(proof, True)}
