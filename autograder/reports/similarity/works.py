"""Reads what is compared: the submissions in an output folder, the reference, and given text."""

import heapq
import importlib.util
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from markdown_it import MarkdownIt

from autograder.course import Assignment
from autograder.course.stubs import BEGIN, make_stubs
from autograder.gradebook.book import Gradebook
from autograder.gradebook.course_texts import read_guide
from autograder.grading.results import Result, notebook_folder
from autograder.intake.written_answers import MAX_ANSWER_CHARACTERS, answer_pieces
from autograder.release.lab_notebook import TEMPLATES, answer_id, lab_cells
from autograder.release.lab_source import written_questions
from autograder.reports.similarity.code_traits import code_passages
from autograder.reports.similarity.parsing import parse_leniently
from autograder.reports.similarity.passages import Passage, answer_passage, output_passage

REFERENCE = "(reference)"
MAX_FILE_CHARACTERS = 60_000
MAX_CHARACTERS = 240_000  # of one submission
MAX_PASSAGES = 200  # of code in one submission, since each is compared with the whole class
# A shorter function is a placeholder such as `return 0`, and those agree by chance.
MIN_TRAITS_OF_AN_ATTEMPT = 7
_DOCTEST = re.compile(r"(?m)^ *>>> (.*)")


@dataclass(eq=False)
class ComparedWork:
    id: str  # as the table calls it
    name: str
    team: Hashable  # equal for declared partners
    sources: dict[str, str] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    passages: list[Passage] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # what could not be compared, and why
    fenced: bool = False  # it holds the line that opens a solution in the reference


class WorkReader:
    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._functions = {question.partition(".")[2] for question in assignment.questions}
        self._modules = {*assignment.modules, *(p.stem for p in assignment.public.glob("*"))}
        self._modules |= {"datasets", "labkit"}
        self._written = [question.id for question in written_questions(assignment)]
        self._cells = lab_cells(assignment)

    def students(self, book: Gradebook, term: str = "") -> Iterator[ComparedWork]:
        """`term` is put before the ids and names of an earlier class."""
        for student in book.students:
            if student.entry is None or student.left_out:
                continue
            team = term, book.team(student)[0].id
            work = ComparedWork(term + student.id, term + student.name, team)
            if result := book.result(student):
                self.add_code(work, result.sources)
                work.passages += _wrong_outputs(result, work.passages)
            else:
                work.unread.append("It has no up-to-date result, so its code was not read.")
            self._add_answers(work, self._answers_in(work, notebook_folder(book.out, student.work)))
            yield work

    def reference(self) -> ComparedWork:
        """The marking guide stands for its written answers."""
        work = ComparedWork(REFERENCE, "the reference", REFERENCE)
        sources = self.assignment.reference_sources()
        self.add_code(work, {name: importlib.util.decode_source(s) for name, s in sources.items()})
        guide = read_guide(self.assignment)
        self._add_answers(work, {name: guide.get(name, "") for name in self._written})
        return work

    def given(self) -> Iterator[Passage]:
        """All that every student was handed: stubs, helpers, the handout and the lab."""
        public, datasets = self.assignment.public, self.assignment.root / "datasets"
        prose, stubs = [_text(p) for p in public.glob("*.md")], make_stubs(self.assignment).values()
        code = [_text(p) for folder in (public, datasets, TEMPLATES) for p in folder.rglob("*.py")]
        code += ["\n".join([stub, *_DOCTEST.findall(stub)]) for stub in stubs]
        for text in prose:
            blocks = [t.content for t in MarkdownIt().parse(text) if t.info.startswith("py")]
            code += [*blocks, "".join(blocks)]  # pasted together, they feed each other
        for text in code:
            yield from code_passages("", parse_leniently(text)[0], self._functions, self._modules)
        for text in (*prose, *stubs):
            yield answer_passage("", text)

    def add_code(self, work: ComparedWork, sources: Mapping[str, str]) -> None:
        modules = self._modules | {file.partition("/")[0].removesuffix(".py") for file in sources}
        room, too_long = MAX_CHARACTERS, []
        # The answer modules go first, so that a large helper cannot crowd them out.
        for file in sorted(sources, key=lambda n: (n[:-3] not in self.assignment.modules, n)):
            text = work.sources[file] = sources[file][: min(room, MAX_FILE_CHARACTERS)]
            room -= len(text)
            statements, lost = parse_leniently(text)
            work.passages += code_passages(file, statements, self._functions, modules)
            work.fenced |= BEGIN in sources[file]
            if text != sources[file]:
                too_long.append(file)
            elif lost:
                work.unread.append(f"Part of {file} cannot be read as Python.")
        if len(work.passages) > MAX_PASSAGES:
            work.passages = heapq.nlargest(MAX_PASSAGES, work.passages, lambda p: len(p.traits))
            work.unread.append(f"Only its {MAX_PASSAGES} longest definitions were compared.")
        if too_long:
            others = f" and {len(too_long) - 1} more" if too_long[1:] else ""
            work.unread.append(f"It is too long to read to the end: {too_long[0]}{others}.")

    def _answers_in(self, work: ComparedWork, folder: Path) -> dict[str, str]:
        found: dict[str, list[str]] = defaultdict(list)
        for path in sorted(filter(Path.is_file, folder.rglob("*"))) if self._written else []:
            try:
                for cell, text in answer_pieces(self._cells, path.read_bytes()):
                    found[cell].append(text)
            except ValueError:
                work.unread.append("A notebook cannot be read.")
        texts = {name: "\n\n".join(dict.fromkeys(found[answer_id(name)])) for name in self._written}
        return {name: text[:MAX_ANSWER_CHARACTERS] for name, text in texts.items()}

    def _add_answers(self, work: ComparedWork, answers: dict[str, str]) -> None:
        work.answers = {name: text for name, text in answers.items() if text}
        work.passages += [answer_passage(name, text) for name, text in work.answers.items()]


def _wrong_outputs(result: Result, code: list[Passage]) -> list[Passage]:
    """Exceptions are left out, since their fingerprint holds only their type."""
    functions = {f"{passage.file[:-3]}.{passage.title}": passage for passage in code}
    outputs: dict[str, Passage] = {}
    for finding in result.findings:
        function = functions.get(finding.question)
        attempted = not function or len(set(function.traits)) >= MIN_TRAITS_OF_AN_ATTEMPT
        if finding.kind == "wrong" and finding.fingerprint and attempted:
            outputs.setdefault(finding.question, output_passage(finding, function))
    return list(outputs.values())


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
