"""Fills a handout in from assignment.toml, and makes a page of it that any browser opens.

In handout.md, each of these stands on a line of its own:

    <!-- start -->               the first steps
    <!-- tasks -->               the table of tasks and points, and the limits
    <!-- checking -->            how to check and hand in work, and the rules for every task
    <!-- task module.name -->    the heading of one task, with its points
    <!-- folder only -->         keeps its section out of the single notebook

When they are missing, the first is added below the title and the next two at the end. A hint is a
<details> block whose summary is "Hint for module.name".
"""

import html
import re
from collections.abc import Iterator
from string import Template

from autograder.checking import Hint, Tolerance
from autograder.course import Assignment
from autograder.course.answer_key import AnswerKey
from autograder.errors import UserError
from autograder.release.handout_page import anchor, heading_lines, headings, page_body
from autograder.release.lab_notebook import NOTEBOOK, TEMPLATES
from autograder.release.lab_source import written_questions
from autograder.student.local.plotting import PLOTS

FOLDER_ONLY = "folder only"
MARKER = re.compile(
    rf"^<!-- *(start|tasks|checking|{FOLDER_ONLY}|task +(\S+)) *--> *$", re.MULTILINE
)
_HINT = re.compile(r"<summary>Hint for (\S+?)</summary>(.*?)</details>", re.DOTALL)
_SECTIONS = {"tasks": "The tasks", "checking": "Checking and handing in"}


class Handout:
    def __init__(self, key: AnswerKey) -> None:
        self._key, self._assignment = key, key.assignment
        self.title, self.folder = key.assignment.settings.title, key.assignment.public
        self._path = self.folder / "handout.md"
        try:
            source = self._path.read_text(encoding="utf-8-sig")
        except (OSError, ValueError) as error:
            raise UserError(f"{self._path} cannot be read as UTF-8 text: {error}") from error
        present = {marker[0] for marker in MARKER.findall(source)}
        for marker, heading in _SECTIONS.items():
            source += "" if marker in present else f"\n\n## {heading}\n\n<!-- {marker} -->\n"
        if "start" not in present:
            lines = source.split("\n")
            titles = [at for _, at in heading_lines(source) if lines[at].startswith("# ")]
            lines.insert(titles[0] + 1 if titles else 0, "\n<!-- start -->\n")
            source = "\n".join(lines)
        self.headings = [text for _, text in headings(source)]
        self.hints = {self._known(name): text.strip() for name, text in _HINT.findall(source)}
        self.source = source
        self.markdown = self.filled(source)

    def filled(self, source: str, in_notebook: bool = False) -> str:
        return MARKER.sub(lambda marker: self._fill(marker, in_notebook), source)

    def page(self) -> str:
        body = page_body(self.markdown, self.folder)
        return template("handout.html", title=html.escape(self.title), body=body)

    def missing_topics(self) -> list[str]:
        """Headings that feedback sends students to, and that the handout does not have."""
        questions = [self._key.questions[name] for name in self._assignment.graded]
        hints = [mistake.hint for mistake in self._key.reference.mistakes]
        for question in questions:
            hints += [example.edge for example in question.examples if example.edge]
            for check in question.checks:
                hints += [
                    v for v in getattr(check, "__globals__", {}).values() if isinstance(v, Hint)
                ]
        topics = {question.topic for question in questions} | {h.topic for h in hints if h.topic}
        return sorted(topics - set(self.headings))

    def _known(self, question: str) -> str:
        if question not in self._assignment.questions:
            raise UserError(f"{self._path} names {question}, which assignment.toml does not list.")
        return question

    def _fill(self, marker: re.Match[str], in_notebook: bool) -> str:
        if marker[2]:
            return _task_heading(self._assignment, self._known(marker[2]))
        if marker[1] == "tasks":
            return "\n".join([*self._task_table(in_notebook), "", *self._limits()])
        if in_notebook or marker[1] == FOLDER_ONLY:
            return ""
        question = next(iter(self._assignment.graded))
        if marker[1] == "start":
            first = "[Task 1](#task-1)" if f"task {question}" in self.source else f"`{question}`"
            above = re.split("<!-- *checking", self.source)[0]
            checking = anchor([("", ""), *headings(above)][-1][1])
            module = question.partition(".")[0]
            return template("start.md", first=first, module=module, checking=checking)
        plots = "| draw pictures of your own work, into `plots/` | `python check.py plot` |\n"
        commands = template(
            "checking.md",
            question=question,
            module=question.partition(".")[0],
            plots=plots if (self._assignment.public / PLOTS).is_file() else "",
        )
        return f"{commands}\n{template('rules.md')}".rstrip()

    def _task_table(self, in_notebook: bool) -> Iterator[str]:
        graded = self._assignment.graded
        yield "| Task | Function | Points | Read |\n|--:|---|--:|---|"
        for number, (name, settings) in enumerate(graded.items(), 1):
            topic = self._key.questions[name].topic
            link = f"[{topic}](#{anchor(topic)})" if topic in self.headings else topic
            yield f"| {number} | `{name}` | {settings.points:g} | {link} |"
        points = [settings.points for settings in graded.values()]
        if written := [question.points for question in written_questions(self._assignment)]:
            what = f"{len(written)} written question{'' if len(written) == 1 else 's'}"
            yield f"| | All functions | {sum(points):g} | |"
            where = "" if in_notebook else f"`{NOTEBOOK}`"
            yield f"| | {what}, marked by the staff | {sum(written):g} | {where} |"
        yield f"| | Total | {sum(points + written):g} | |"
        if off := [f"`{name}`" for name in self._assignment.questions if name not in graded]:
            yield f"\nNot graded this time: {', '.join(off)}."

    def _limits(self) -> Iterator[str]:
        assignment, settings = self._assignment, self._assignment.settings
        usual = Tolerance(settings.tolerance.relative, settings.tolerance.absolute)
        yield f"A number is right when it is within {_allowance(usual)}."
        for name in assignment.graded:
            if (tolerance := self._key.tolerance(name)) != usual:
                yield f"For `{name}`, that is {_allowance(tolerance)}."
        limits = settings.limits
        yield f"Your code may use {limits.memory_mb} MB of memory."
        yield f"One call may take {limits.seconds:g} s."
        for name in assignment.graded:
            if assignment.seconds(name) != limits.seconds:
                yield f"`{name}` may take {assignment.seconds(name):g} s."


def _task_heading(assignment: Assignment, question: str) -> str:
    if question not in assignment.graded:
        return f"> **`{question}`: not graded this time.** Write it if your other answers call it."
    number, points = list(assignment.graded).index(question) + 1, assignment.graded[question].points
    return f"> **Task {number}: `{question}`, {points:g} point{'' if points == 1 else 's'}.**"


def _allowance(tolerance: Tolerance) -> str:
    return f"`{tolerance.absolute:g} + {tolerance.relative:g} * |expected|` of the expected one"


def template(name: str, **values: str) -> str:
    return Template((TEMPLATES / name).read_text(encoding="utf-8")).substitute(values)
