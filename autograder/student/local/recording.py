"""All that a student's computer knows of the answer key: values on the public examples."""

import base64
import copy
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from autograder.checking import Hint, Question, Tolerance
from autograder.checking.caller import MarkScheme, QuestionTerms
from autograder.checking.reference import Evaluation, Mistake, Reference
from autograder.checking.values import Arguments, decode, encode


class NotRecorded(Exception):
    """A check asked for a value that only the grader can work out."""


@dataclass
class Task:
    points: float | None  # None when it is switched off
    terms: QuestionTerms
    parameters: list[str]
    inputs: list[str]  # each example's arguments
    hint: str

    def pin(self, question: Question) -> Question:
        """The question on its recorded inputs. Computed ones can differ in the last digit."""
        examples = [copy.copy(example) for example in question.examples]
        for example, text in zip(examples, self.inputs, strict=True):
            declared, example.args = example.args.raises, Arguments(_from_text(text))
            example.args.raises = declared
        return replace(question, examples=examples)


@dataclass
class Recording:
    title: str
    tasks: dict[str, Task]  # in teaching order
    mistakes: list[Mistake]
    evaluations: dict[str, str]  # those of a Reference
    notebooks: dict[str, dict[str, str]]  # those to hand in, with their answer cells as released

    def scheme(self, questions: Iterable[Question]) -> MarkScheme:
        tasks = self.tasks
        parameters = {name: task.parameters for name, task in tasks.items()}
        return MarkScheme(
            {q.id: tasks[q.id].pin(q) for q in questions if q.id in tasks},
            {name: task.terms for name, task in tasks.items()},
            Reference(self._look_up, parameters, self.mistakes),
        )

    def _look_up(self, name: str, args: Arguments) -> Evaluation:
        if (text := self.evaluations.get(f"{name}:{args.digest}")) is None:
            raise NotRecorded(name)
        return Evaluation(*_from_text(text))

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), separators=(",", ":")), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Recording":
        fields = json.loads(path.read_text(encoding="utf-8"))
        for name, task in fields["tasks"].items():
            terms = task["terms"] | {"tolerance": Tolerance(**task["terms"]["tolerance"])}
            fields["tasks"][name] = Task(**task | {"terms": QuestionTerms(**terms)})
        fields["mistakes"] = [
            Mistake(**m | {"hint": Hint(**m["hint"])}) for m in fields["mistakes"]
        ]
        return cls(**fields)


def as_text(value: tuple[Any, ...]) -> str:
    return base64.b64encode(encode(value, exact=True)).decode()


def _from_text(text: str) -> Any:
    return decode(base64.b64decode(text))
