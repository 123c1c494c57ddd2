"""Proves a course sound. Each proof yields the faults that it finds, a sentence each."""

import importlib
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from autograder.checking.caller import CallRules
from autograder.checking.diagnose import diagnose
from autograder.checking.failure import StaffError
from autograder.course.answer_key import AnswerKey, OwnFunction, course_imports
from autograder.course.layout import Assignment
from autograder.course.stubs import make_stubs, stale_stubs
from autograder.errors import UserError
from autograder.grading.fixtures import HiddenCaller
from autograder.grading.grader import Grader
from autograder.grading.suite import open_suite
from autograder.intake.made_up import class_files, read_made_up
from autograder.intake.submission import Submission
from autograder.release.folder import check_release
from autograder.sandbox.warm import SandboxFault
from autograder.student.reply import describe_error

Proof = Callable[[Grader], Iterator[str]]


def unjudgeable_cases(assignment: Assignment) -> list[str]:
    """The hidden inputs and answers that break the value contract. It needs no sandbox."""
    key = AnswerKey(assignment)
    with open_suite(key) as suite:
        outcomes = [
            suite.run(case, _caller(key, OwnFunction(key, name)))
            for name in assignment.graded
            for case in suite.cases[name]
        ]
    return list(dict.fromkeys(outcome.staff_error for outcome in outcomes if outcome.unjudgeable))


def faults_in(proof: Proof, grader: Grader) -> Iterator[str]:
    """A proof runs the course's own code, whose errors are faults too."""
    try:
        yield from proof(grader)
    except (StaffError, UserError) as error:
        yield str(error)
    except SandboxFault:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [f for f in frames if Path(f.filename).is_relative_to(grader.assignment.root)]
        last = (own or frames)[-1]
        yield f"{last.filename}, line {last.lineno} raised {describe_error(error)}"


def _caller(key: AnswerKey, function: OwnFunction) -> HiddenCaller:
    return HiddenCaller(key.scheme, function, CallRules(0))


def reference_earns_everything(grader: Grader) -> Iterator[str]:
    for case, error in grader.baseline.broken.items():
        yield f"{case.item.nodeid} is broken.\n{error.strip()}"
    for name in grader.assignment.graded:
        if name in grader.unsound_examples:
            continue
        candidate = _caller(grader.key, OwnFunction(grader.key, name)).candidate(name)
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
        student = _caller(grader.key, OwnFunction(grader.key, mistake.name))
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
            reference = OwnFunction(grader.key, name)
            grader.suite.run(case, _caller(grader.key, reference))
            inputs += [(case.item.nodeid, args) for args in reference.inputs]
        try:
            found = [
                f"{name}, {at}: {fault}" for at, args in inputs for fault in violations(name, args)
            ]
        except Exception as error:
            found = [f"hidden/rules.py cannot take the inputs of {name}: {describe_error(error)}"]
        yield from dict.fromkeys(found)


def release_holds_no_secret(grader: Grader) -> Iterator[str]:
    yield from check_release(grader.assignment)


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
