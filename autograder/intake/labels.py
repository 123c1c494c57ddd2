"""Tells the names of people from the names of versions, in what files and folders are called."""

import contextlib
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from autograder.intake.archives import Node, Refused, walk
from autograder.intake.selection import MAX_MODULE_BYTES
from autograder.intake.wanted import Wanted, module_key

MOST_BACKUPS = 4
_COMMON_WORD = re.compile(
    r"(?:assignment|attempt|backup|bak|class|code|copy|download|draft|final|fixed|homework|hw|lab"
    r"|late|mended|my|new|notebook|of|old|project|resubmission|section|scratch|solution|src"
    r"|submission|test|untitled|v|version|week|work|作业|补交)?s?\d{0,2}"
)


def person_in(label: str, wanted: Wanted) -> str:
    """What is left of a name without the words that anyone might use, such as `hw1` and `old`."""
    own = wanted.assignment.lower().split("_")
    words = re.findall(r"[^\W_]+", label.lower())
    return " ".join(word for word in words if word not in own and not _is_common(word))


def _is_common(word: str) -> bool:
    return bool(_COMMON_WORD.fullmatch(word)) and not re.fullmatch(r"s\d*", word)


def around_module(file_name: str, wanted: Wanted) -> tuple[str, str, str] | None:
    """Splits `ann_cost_2.py` into `ann_`, the answer module `cost`, and `_2`."""
    stem = file_name.rpartition(".")[0]
    for module in sorted(wanted.functions, key=len, reverse=True) if module_key(file_name) else []:
        if found := re.search(rf"(?i)(?<![a-z]){re.escape(module)}(?![a-z])", stem):
            return stem[: found.start()], module, stem[found.end() :]
    return None


class Crowd(NamedTuple):
    """Signs that some files are several people's work."""

    files: list[str]  # one of each person's
    certain: bool  # no one student's spare copies look like this


def crowd_in(nodes: list[Node], wanted: Wanted) -> Crowd | None:
    everything: list[tuple[str, Node]] = []
    with contextlib.suppress(Refused):  # it is held for that, when it is opened
        everything = walk(nodes)
    files = [(path, node) for path, node in everything if module_key(node.name)]
    named = [(path.rpartition("/")[0], m) for path, node in files if (m := wanted.module(node))]
    own = _is_most({module for _, module in named}, wanted)
    by_person, renamed = defaultdict[str, dict[str, str]](dict), Counter[str]()
    for path, node in files:
        label, module = _owner_and_module(node, wanted, read=not own)
        renamed[module] += bool(module)
        if module and (person := person_in(label, wanted)):
            by_person[person][module] = path
    examples = [min(paths.values()) for paths in by_person.values()]
    copies = Counter(module for modules in by_person.values() for module in modules)
    most = max(copies.values(), default=0)
    full_sets = sum(len(m) > 1 and _is_most(set(m), wanted) for m in by_person.values())
    certain = most > MOST_BACKUPS or full_sets > 1
    if certain or (most > 1 and not own):
        return Crowd(examples, certain)
    # Numbers may stand for people too: cost (1).py, cost (2).py, or 1_cost.py, 2_cost.py.
    numbered = max(Counter(named).values(), default=0) > MOST_BACKUPS + 1
    if numbered or (not own and max(renamed.values(), default=0) > 2):
        return Crowd([path for path, _ in files], certain=False)
    return None if own else _crowd_of_notebooks(everything, wanted)


def _crowd_of_notebooks(files: list[tuple[str, Node]], wanted: Wanted) -> Crowd | None:
    by_person: dict[str, str] = {}
    with contextlib.suppress(Refused):
        for path, node in files:
            if node.is_notebook and (person := person_in(node.stem, wanted)):
                by_person |= {person: path} if wanted.in_notebook(node) else {}
    many = len(by_person) > MOST_BACKUPS
    return Crowd(list(by_person.values()), certain=many) if len(by_person) > 1 else None


def _is_most(modules: set[str], wanted: Wanted) -> bool:
    return len(modules) * 2 > len(wanted.functions)


def _owner_and_module(node: Node, wanted: Wanted, read: bool) -> tuple[str, str]:
    """For an answer that has more than its module's name. With `read`, its content may tell."""
    if wanted.module(node):
        return "", ""
    if parts := around_module(node.name, wanted):
        return f"{parts[0]} {parts[2]}", parts[1]
    with contextlib.suppress(Refused):
        source = node.read() if read and node.size <= MAX_MODULE_BYTES else b""
        for module, functions in wanted.functions.items():
            if wanted.defined(module, source) * 2 > len(functions):
                return node.name.rpartition(".")[0], module
    return "", ""
