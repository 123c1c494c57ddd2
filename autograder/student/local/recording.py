"""All that a student's computer knows of the answer key: values on the public examples."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from autograder.checking import Example, Hint, Question, Tolerance
from autograder.checking.reference import Mistake, Reference
from autograder.checking.values import Opaque, Raises

_DTYPES = {"f": "float64", "i": "int64", "u": "uint64", "b": "bool"}


class NotRecorded(Exception):
    """A check asked for a value that only the grader can work out."""


@dataclass
class Task:
    """One question's settings."""

    points: float | None  # None when it is switched off
    seconds: float
    tolerance: list[float]
    parameters: list[str]
    inputs: list[Any]  # each example's arguments, packed
    hint: str

    def pin(self, question: Question) -> Question:
        """The question on its recorded inputs. Computed ones can differ in the last digit."""
        pairs = zip(self.inputs, question.examples, strict=True)
        examples = [Example(*unpack(args), edge=example.edge) for args, example in pairs]
        return replace(question, examples=examples)


@dataclass
class Recording:
    title: str
    tasks: dict[str, Task]  # in teaching order
    mistakes: list[Mistake]
    answers: dict[str, Any]  # Reference.answers, packed
    notebooks: dict[str, dict[str, str]]  # those to hand in, with their answer cells as released

    def reference(self) -> Reference:
        parameters = {name: task.parameters for name, task in self.tasks.items()}
        reference = Reference(_not_recorded, parameters, self.mistakes)
        reference.answers = {key: unpack(value) for key, value in self.answers.items()}
        return reference

    def tolerance(self, question: str) -> Tolerance:
        return Tolerance(*self.tasks[question].tolerance)

    def write(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), separators=(",", ":")), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Recording":
        fields = json.loads(path.read_text(encoding="utf-8"))
        fields["tasks"] = {name: Task(**task) for name, task in fields["tasks"].items()}
        fields["mistakes"] = [
            Mistake(mistake["name"], mistake["question"], Hint(**mistake["hint"]))
            for mistake in fields["mistakes"]
        ]
        return cls(**fields)


def _not_recorded(name: str, args: Sequence[Any]) -> Any:
    raise NotRecorded(name)


def pack(value: Any) -> Any:
    """A plain value in JSON's types."""
    if isinstance(value, np.ndarray):
        return {"array": [value.dtype.kind, list(value.shape), value.ravel().tolist()]}
    if isinstance(value, dict):
        return {"dict": {key: pack(part) for key, part in value.items()}}
    if isinstance(value, tuple):
        return {"tuple": list(map(pack, value))}
    if isinstance(value, Raises | Opaque):
        return {type(value).__name__: value.type_name}
    return list(map(pack, value)) if isinstance(value, list) else value


def unpack(value: Any) -> Any:
    match value:
        case list():
            return list(map(unpack, value))
        case {"array": [kind, shape, numbers]}:
            return np.array(numbers, _DTYPES[kind]).reshape(shape)
        case {"dict": entries}:
            return {key: unpack(part) for key, part in entries.items()}
        case {"tuple": parts}:
            return tuple(map(unpack, parts))
        case {"Raises": name}:
            return Raises(name)
        case {"Opaque": name}:
            return Opaque(name)
    return value
