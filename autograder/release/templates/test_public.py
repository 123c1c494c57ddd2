"""The public tests, one for each question. Run them with: pytest

Their inputs, and how each result is judged, are in the _checker folder under `checks`.
"""

from collections.abc import Callable


def test(question: str, check: Callable[[str], None]) -> None:
    check(question)
