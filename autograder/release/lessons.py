"""Cuts a handout into the text that leads up to each task, as Markdown for a notebook."""

import re

from autograder.release.handout import FOLDER_ONLY, MARKER, Handout, template
from autograder.release.handout_page import as_data_uri, heading_lines

# Code comes first, so that nothing inside it is changed.
_NEEDS_CHANGE = re.compile(
    r"^```math\n(?P<block>.*?)\n```|\$`(?P<inline>[^`]+)`\$|^```.*?^```|`[^`\n]+`"
    r"|(?P<picture>!\[[^\]]*\]\()(?P<path>[^)\s]+)|\[(?P<link>[^\]]+)\]\(#[^)]*\)|(?P<dollar>\$)",
    re.MULTILINE | re.DOTALL,
)


class Lessons:
    """`opening` comes before the first task's section, and `closing` after the last task's."""

    def __init__(self, handout: Handout) -> None:
        self._handout, self._tasks = handout, dict[str, list[str]]()
        self.title, self.opening = f"# {handout.title}", list[str]()
        waiting: list[str] = []
        for section in self._sections():
            starts = [marker for marker in MARKER.finditer(section) if marker[2]]
            if not starts:
                waiting.append(self._for_notebook(section))
                continue
            if not self._tasks:
                self.opening, waiting = waiting, []
            cuts = [0, *(marker.start() for marker in starts[1:]), len(section)]
            for marker, start, end in zip(starts, cuts, cuts[1:], strict=False):
                self._tasks[marker[2]] = [*waiting, self._for_notebook(section[start:end])]
                waiting = []
        self.opening, self.closing = (self.opening, waiting) if self._tasks else (waiting, [])
        self.opening = [text for text in self.opening if text.strip()]

    def of(self, question: str) -> list[str]:
        return self._tasks.get(question) or [self._handout.filled(f"<!-- task {question} -->")]

    def _sections(self) -> list[str]:
        """Each with its heading one level down, below the lab's. The title is left out."""
        lines, sections, start = self._handout.source.split("\n"), [], 0
        for level, line in heading_lines(self._handout.source):
            if level <= 2:
                sections.append("\n".join(lines[start:line]))
                start = line
            is_title = level == 1 and not "".join(lines[:line]).strip()
            lines[line] = "" if is_title else re.sub("^#", "##", lines[line])
        sections.append("\n".join(lines[start:]))
        kept = []
        for section in sections:
            markers = {marker[1] for marker in MARKER.finditer(section)}
            has_task = any(marker.startswith("task ") for marker in markers)
            if "checking" in markers:
                kept.append(f"### The rules\n\n{template('rules.md')}")
            if has_task or not markers & {"checking", FOLDER_ONLY}:
                kept.append(section)
        return kept

    def _for_notebook(self, section: str) -> str:
        return _NEEDS_CHANGE.sub(self._changed, self._handout.filled(section, in_notebook=True))

    def _changed(self, found: re.Match[str]) -> str:
        if found["block"]:
            return "\n\n".join(f"$${row.strip()}$$" for row in found["block"].split("\\\\\n"))
        if found["inline"]:
            return f"${found['inline']}$"
        if found["picture"]:
            return found["picture"] + as_data_uri(self._handout.folder, found["path"])
        # Jupyter and Colab name headings in ways of their own, and both take $ for a formula.
        return found["link"] or (r"\$" if found["dollar"] else found[0])
