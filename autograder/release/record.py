"""Records what the reference and the known mistakes return on the public examples."""

from collections.abc import Mapping
from dataclasses import replace

from autograder.checking.caller import Caller, CallRules
from autograder.checking.diagnose import diagnose
from autograder.checking.reference import Evaluation, Reference
from autograder.checking.values import Arguments
from autograder.course.answer_key import AnswerKey, OwnFunction
from autograder.student.local.recording import Recording, Task, as_text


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

    def evaluate(name: str, args: Arguments) -> Evaluation:
        return key.reference.evaluation(real_names[name].name if name in real_names else name, args)

    # A memo of its own holds only what the examples ask for, whatever else the key has answered.
    recorder = Reference(evaluate, key.reference.parameters, mistakes)
    scheme, tasks = replace(key.scheme, reference=recorder), {}
    for name, settings in assignment.questions.items():
        tasks[name] = Task(
            points=settings.points if settings.enabled else None,
            terms=scheme.terms[name],
            parameters=list(recorder.parameters[name]),
            inputs=[as_text(tuple(example.args)) for example in key.questions[name].examples],
            hint=hints.get(name, ""),
        )
        question = tasks[name].pin(key.questions[name])
        for mistake in mistakes:
            for example in question.examples if mistake.question == name else ():
                recorder.evaluation(mistake.name, example.args)
        for function in name, *(m.name for m in real_names.values() if m.question == name):
            # Checks look up more, and some of it only when an answer is wrong.
            caller = Caller(scheme, OwnFunction(key, function), CallRules(0))
            diagnose(question, caller.candidate(name))
    # The description of a crash could quote the reference, so it is left out.
    evaluations = {name: as_text(made[:3]) for name, made in recorder.evaluations.items()}
    return Recording(assignment.settings.title, tasks, mistakes, evaluations, dict(notebooks))
