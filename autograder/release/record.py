"""Records what the reference and the known mistakes return on the public examples."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from typing import Any

from autograder.checking.diagnose import diagnose
from autograder.checking.failure import Raised
from autograder.checking.reference import Reference
from autograder.checking.trial import Answer, Candidate
from autograder.checking.values import Raises, plain
from autograder.course.answer_key import AnswerKey
from autograder.student.local.recording import Recording, Task, pack


def record(
    key: AnswerKey, hints: Mapping[str, str], notebooks: Mapping[str, dict[str, str]]
) -> Recording:
    assignment = key.assignment
    # A mistake's name says what its code does, so it goes by a number.
    real_names = {f"mistake{n}": mistake for n, mistake in enumerate(key.reference.mistakes)}
    mistakes = [
        replace(mistake, name=name)
        for name, mistake in real_names.items()
        if not key.questions[mistake.question].many_answers  # never matched by their outputs
    ]

    def evaluate(name: str, args: Sequence[Any]) -> Any:
        return key.reference(real_names[name].name if name in real_names else name, *args)

    def answer(name: str, args: Sequence[Any]) -> Answer:
        if isinstance(value := evaluate(name, args), Raises):
            raise Raised([value.type_name], value.type_name, ())
        return Answer(value)

    # A memo of its own holds only what the examples ask for, whatever else the key has answered.
    recorder = Reference(evaluate, key.reference.parameters, mistakes)
    tasks = {}
    for name, settings in assignment.questions.items():
        tasks[name] = Task(
            points=settings.points if settings.enabled else None,
            seconds=assignment.seconds(name),
            tolerance=list(astuple(key.tolerance(name))),
            parameters=list(key.reference.parameters[name]),
            inputs=[pack(plain(example.args)) for example in key.questions[name].examples],
            hint=hints.get(name, ""),
        )
        question = tasks[name].pin(key.questions[name])
        for mistake in mistakes:
            for example in question.examples if mistake.question == name else ():
                recorder(mistake.name, *example.args)
        for function in name, *(n for n, m in real_names.items() if m.question == name):
            # Checks look up more, and some of it only when an answer is wrong.
            call = functools.partial(answer, function)
            diagnose(question, Candidate(name, call, recorder, key.tolerance(name)))
    answers = {name: pack(value) for name, value in recorder.answers.items()}
    return Recording(assignment.settings.title, tasks, mistakes, answers, dict(notebooks))
