"""The check's results as plain text."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence

from autograder.checking.blame import Verdict
from autograder.checking.diagnose import Diagnosis
from autograder.student.local.left_in_cells import left_in_notebooks
from autograder.student.local.verdicts import PASSED, TO_DO, TO_FIX, WAITING, Checker, state

INDENT = "    "
PRINTED_LINES = 12
NO_RECORDING = (
    "Your answer takes a route for which this check holds no values, so only the grader can "
    "judge it. That is no sign of a mistake."
)


def wrap(text: str, indent: str = "", hanging: str | None = None) -> str:
    width = max(40, min(shutil.get_terminal_size().columns - 1, 99))
    return textwrap.fill(
        text,
        width,
        initial_indent=indent,
        subsequent_indent=indent if hanging is None else hanging,
        break_long_words=False,
        break_on_hyphens=False,
    )


def report(checker: Checker, verdicts: Sequence[Verdict]) -> str:
    """A list of all questions, each fault once, and the one thing to do next."""
    open_roots = {
        root.question: root
        for verdict in verdicts
        for root in checker.roots(verdict)
        if state(root) != PASSED
    }
    roots = [open_roots[name] for name in checker.folder.tasks if name in open_roots]
    notes = [*checker.runner.code.notes(), *(left.note for left in left_in_notebooks(checker))]
    # A missing file gives the same story for each of its questions.
    stories: dict[str, list[Verdict]] = {}
    for root in roots:
        if state(root) != TO_DO:
            stories.setdefault(explanation(checker, root), []).append(root)
    sections = [
        f"{checker.folder.recording.title}: public tests",
        table(checker, verdicts),
        *(f"{wrap(', '.join(v.question for v in same))}\n{text}" for text, same in stories.items()),
        "\n".join(wrap(f"Note: {note}", "", INDENT) for note in notes),
        "\n".join(_closing(checker, verdicts, roots)),
    ]
    return "\n\n".join(filter(None, sections))


def table(checker: Checker, verdicts: Sequence[Verdict]) -> str:
    width = max(len(verdict.question) for verdict in verdicts)
    return "\n".join(
        f"  {state(v):<9}{v.question:<{width}}  {_remark(checker, v)}".rstrip() for v in verdicts
    )


def explanation(checker: Checker, verdict: Verdict) -> str:
    """Why one question does not pass."""
    if state(verdict) == WAITING:
        text = f"This waits {_remark(checker, verdict)}, which it calls. Get that to pass first."
    elif state(verdict) == TO_DO:
        text = (
            f"{verdict.diagnoses[0].message.diagnosis} {_where_to_read(checker, verdict.question)}"
        )
    elif state(verdict) == TO_FIX:
        return "\n\n".join("\n".join(_lines(checker, found)) for found in verdict.diagnoses)
    else:
        text = NO_RECORDING
    return wrap(text, INDENT)


def hint(checker: Checker, question: str) -> str:
    task = checker.folder.tasks[question]
    worth = "not graded this time" if task.points is None else f"{task.points:g} points"
    verdict = checker.verdict(question)
    lines = [f"{question}({', '.join(task.parameters)}), {worth}"]
    lines += [wrap(paragraph, INDENT) for paragraph in task.hint.split("\n\n") if paragraph]
    if state(verdict) != TO_DO:
        lines.append(wrap(_where_to_read(checker, question), INDENT))
    if state(verdict) == PASSED:
        return "\n".join([*lines, "", "Your answer passes its public tests."])
    now = ["", "Your answer so far:"] if state(verdict) != TO_DO else []
    return "\n".join([*lines, *now, explanation(checker, verdict)])


def _remark(checker: Checker, verdict: Verdict) -> str:
    if verdict.waits_for:
        return "for " + ", ".join(root.question for root in checker.roots(verdict))
    return " ".join(f"[{found.pitfall}]" for found in verdict.diagnoses if found.pitfall)


def _lines(checker: Checker, found: Diagnosis) -> Iterator[str]:
    evidence = found.evidence
    for line in evidence.lines(checker.runner.code.texts()):
        yield INDENT + line if line.startswith(" ") else wrap(line, INDENT, 2 * INDENT)
    if printed := evidence.printed.splitlines():
        yield f"{INDENT}Your code printed:"
        yield from (2 * INDENT + line for line in printed[:PRINTED_LINES])
        if len(printed) > PRINTED_LINES:
            yield 2 * INDENT + "... (to see it all: pytest -s)"
    yield wrap(
        f"[{found.pitfall}] {found.message}" if found.pitfall else str(found.message), INDENT
    )


def _closing(checker: Checker, verdicts: Sequence[Verdict], roots: list[Verdict]) -> Iterator[str]:
    folder = checker.folder
    passed = sum(state(verdict) == PASSED for verdict in verdicts)
    unchecked = len(set(folder.graded) - {verdict.question for verdict in verdicts})
    rest = f" Not checked this time: {unchecked} more." if unchecked else ""
    yield f"Public tests passed: {passed} of {len(verdicts)}.{rest}"
    points = sum(task.points or 0 for task in folder.tasks.values())
    yield wrap(f"Hidden tests remain: they try other inputs and set the code's {points:g} points.")
    # Finish what is begun before starting something new.
    begun = [root for root in roots if state(root) == TO_FIX]
    if first := next(iter(begun or (root for root in roots if state(root) == TO_DO)), None):
        name, line = first.question, checker.runner.line_of(first.question)
        place = f"{name.partition('.')[0]}.py" + (f", line {line}" if line else "")
        if (found := first.diagnoses[0]).kind == "missing" and found.evidence.frames:
            place = "{}, line {}".format(*found.evidence.frames[-1])  # that of a syntax error
        yield ""
        yield f"Next: {'fix' if begun else 'write'} {name} ({place})."
        if name not in folder.graded:
            yield "It is not graded this time, but your other answers call it."
        if not begun:
            yield wrap(_where_to_read(checker, name))
        yield f"For a hint: python check.py hint {name}"
        if begun and line:
            yield f"To step through it: python check.py debug {name}"
    elif not roots and not unchecked:
        yield "\nNext: python check.py pack makes the zip to hand in."


def _where_to_read(checker: Checker, question: str) -> str:
    return f'Read "{checker.folder.scheme.questions[question].topic}" in {checker.folder.handout}.'
