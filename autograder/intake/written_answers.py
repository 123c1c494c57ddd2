"""Finds the written answers in notebooks that students have edited, split, copied or renamed."""

import base64
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import unquote

import msgspec

from autograder.files import content_hash
from autograder.release.lab_notebook import NO_ANSWER, Cell, role

MAX_ANSWER_CHARACTERS = 20_000
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
_PASTED = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")


class _Metadata(msgspec.Struct):
    nbgrader: Any = None


class _Cell(msgspec.Struct):
    cell_type: Any = None
    id: Any = None
    source: str | list[str] = ""
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)
    # Read only when wanted, so that a fault in them cannot hide an answer.
    attachments: msgspec.Raw = msgspec.Raw(b"null")
    outputs: msgspec.Raw = msgspec.Raw(b"null")


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


class CellOutput(NamedTuple):
    kind: str  # picture, html, markdown or text
    content: str  # a picture's is a data: address


class Experiment(NamedTuple):
    """A code cell, with what it showed when the student saved the notebook."""

    code: str
    outputs: list[CellOutput]


@dataclass
class WrittenAnswer:
    text: str = ""  # Markdown, in which a picture's address is made from its content
    typed: str = ""  # the same, with no fences around its code
    pictures: dict[str, str] = field(default_factory=dict)  # data: addresses, by those in the text
    outputs: list[CellOutput] = field(default_factory=list)  # of the code cells in the answer
    experiments: list[Experiment] = field(default_factory=list)  # since the question before
    whole: bool = True  # False if there may be more to it than we could read

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def plots(self) -> list[CellOutput]:
        return [out for cell in self.experiments for out in cell.outputs if out.kind == "picture"]

    @property
    def digest(self) -> str:
        """Equal words about different plots are different answers."""
        shown = [cell.outputs for cell in self.experiments] if self.text else []
        return content_hash(self.text, self.outputs, shown)


def read_answers(released: list[Cell], notebooks: Mapping[str, bytes]) -> dict[str, WrittenAnswer]:
    """For each answer cell of the released notebook, by grade id. An absent answer is false.

    Where cells or notebooks give different answers, all are kept for a person to read.
    """
    answers = {role(c)["grade_id"]: WrittenAnswer() for c in released if role(c).get("solution")}
    texts: dict[str, dict[str, str]] = {name: {} for name in answers}  # as typed, by Markdown
    for file, content in sorted(notebooks.items()):
        try:
            cells = _cells(content)
        except ValueError as error:
            for name, answer in answers.items():
                note = f"[{file} cannot be read as a notebook: {error}]"
                texts[name][note] = note
                answer.whole = False
            continue
        experiments: list[Experiment] = []
        for name, text, cell in _pieces(released, cells):
            if name:
                answers[name].experiments += experiments
                experiments = []
                if text:
                    texts[name][_take_piece(answers[name], text, cell)] = text
            elif cell.cell_type == "code":
                experiments.append(Experiment("".join(cell.source), _outputs(cell)))
    for name, answer in answers.items():
        text = "\n\n".join(texts[name])
        answer.text, answer.typed = _cut(text), _cut("\n\n".join(texts[name].values()))
        answer.whole &= answer.text == text
    return answers


def answer_pieces(released: list[Cell], notebook: bytes) -> list[tuple[str, str]]:
    """Each piece of an answer in one notebook, as typed, with its grade id. Raises ValueError."""
    return [(name, text) for name, text, _ in _pieces(released, _cells(notebook)) if name and text]


def _cells(notebook: bytes) -> list[_Cell]:
    try:
        return msgspec.json.decode(notebook.decode("utf-8-sig"), type=_Notebook).cells
    except (RecursionError, msgspec.MsgspecError) as error:
        raise ValueError(error) from error


def _pieces(released: list[Cell], cells: list[_Cell]) -> Iterator[tuple[str | None, str, _Cell]]:
    """Every cell, with the answer that it belongs to and what the student typed in it.

    An answer is its own cell, and any that the student added after it or after its prompt.
    """
    answer_of: dict[int, str] = {}
    for position, original in enumerate(released):
        if role(original).get("solution"):
            answer_of.setdefault(position - 1, role(original)["grade_id"])
            answer_of[position] = role(original)["grade_id"]
    originals = ["".join(original["source"]).strip() for original in released]
    by_grade_id = {role(c)["grade_id"]: at for at, c in enumerate(released) if role(c)}
    by_id = {c["id"]: at for at, c in enumerate(released) if "id" in c}
    by_text = {text: at for at, text in enumerate(originals) if originals.count(text) == 1}
    current = None
    for cell in cells:
        text, nbgrader = "".join(cell.source).strip(), cell.metadata.nbgrader
        grade_id = nbgrader.get("grade_id") if isinstance(nbgrader, dict) else None
        known = by_grade_id.get(str(grade_id), by_id.get(str(cell.id), by_text.get(text)))
        if known is not None:
            current = answer_of.get(known)
            text = text.replace(originals[known], "")  # some type their answer under the prompt
        yield current, text.replace(NO_ANSWER, "").strip(), cell


def _take_piece(answer: WrittenAnswer, text: str, cell: _Cell) -> str:
    """Add a cell's pictures and outputs to the answer, and return its text as Markdown."""
    if cell.cell_type in ("code", "raw"):
        answer.outputs += _outputs(cell)
        fence = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
        return f"{fence}\n{text}\n{fence}"

    def address(picture: str) -> str:
        name = f"attachment:{content_hash(picture)[:24]}"
        answer.pictures[name] = picture
        return name

    # Jupyter calls every pasted picture image.png, so the name says nothing.
    pictures = {
        name: _picture(bundle) for name, bundle in _mapping(_json(cell.attachments)).items()
    }
    attached = {name: address(picture) for name, picture in pictures.items() if name and picture}

    def renamed(found: re.Match[str]) -> str:
        return attached.get(found[1]) or attached.get(unquote(found[1]), found[0])

    names = [*map(re.escape, sorted(attached, key=len, reverse=True)[:100]), r"""[^\s)"'>]+"""]
    text = re.sub(f"attachment:({'|'.join(names)})", renamed, text)
    return _PASTED.sub(lambda found: address(found[0]), text)


def _outputs(cell: _Cell) -> list[CellOutput]:
    shown, outputs = [], _json(cell.outputs)
    for output in map(_mapping, outputs if isinstance(outputs, list) else []):
        data = _mapping(output.get("data"))
        error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
        forms = [
            ("picture", _picture(data)),
            ("html", _joined(data.get("text/html"))),
            ("markdown", _joined(data.get("text/markdown") or data.get("text/latex"))),
            ("text", _joined(data.get("text/plain") or output.get("text") or error)),
        ]
        for kind, content in [form for form in forms if form[1]][:1]:
            shown.append(CellOutput(kind, content if kind == "picture" else _cut(content)))
    return shown


def _picture(bundle: Any) -> str:
    for kind in PICTURE_TYPES:
        if content := _joined(_mapping(bundle).get(kind)):
            if "<" in content:  # SVG is often held as text
                content = base64.b64encode(content.encode()).decode()
            return f"data:{kind};base64," + content.replace("\n", "")
    return ""


def _json(raw: msgspec.Raw) -> Any:
    try:
        return msgspec.json.decode(raw)
    except (RecursionError, ValueError, msgspec.MsgspecError):
        return None


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _joined(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str))


def _cut(text: str) -> str:
    if len(text) <= MAX_ANSWER_CHARACTERS:
        return text
    return f"{text[:MAX_ANSWER_CHARACTERS]}\n[Cut here. The rest is in the student's notebook.]"
