"""The unit of comparison: a function, a written answer or a wrong output, as a set of traits."""

import re
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from autograder.grading.results import Finding
from autograder.text import squash

Kind = Literal["code", "answer", "output", "pitfall"]
WORD = re.compile(r"\w+")
PHRASE_WORDS = 3


@dataclass(eq=False)
class Passage:
    kind: Kind
    title: str
    file: str  # empty if there is no code to show
    lines: Sequence[int]  # of that file
    traits: NDArray[np.int64]  # hashes, which may repeat
    places: NDArray[np.int32]  # each trait's line, or in an answer its first word


def new_passage(
    kind: Kind,
    title: str,
    traits: Iterable[tuple[int, int]],
    file: str = "",
    lines: Sequence[int] = (),
) -> Passage:
    """`traits` holds each trait with its place."""
    table = np.array(list(traits), np.int64).reshape(-1, 2)
    return Passage(kind, title, file, lines, table[:, 0].copy(), table[:, 1].astype(np.int32))


def code_of(text: str) -> int:
    """Unlike hash(text), this is the same in every process, and so are hashes of tuples of it."""
    return zlib.crc32(text.encode(errors="replace"))


def answer_passage(question: str, text: str) -> Passage:
    """Its traits are its short phrases, whatever their case and punctuation."""
    words = [code_of(squash(word)) for word in WORD.findall(text)]
    starts = range(len(words) - PHRASE_WORDS + 1)
    phrases = ((hash(tuple(words[at : at + PHRASE_WORDS])), at) for at in starts)
    return new_passage("answer", question, phrases)


def output_passage(finding: Finding, function: Passage | None) -> Passage:
    """Its one trait is all the outputs on the shown examples. Its lines are those of `function`."""
    kind: Kind = "pitfall" if finding.pitfall else "output"
    trait = hash((code_of(finding.question), code_of(finding.fingerprint)))
    where = (function.file, function.lines) if function else ()
    return new_passage(kind, finding.question, [(trait, 0)], *where)
