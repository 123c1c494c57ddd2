"""What a submission prints, up to a limit."""

import io
import sys
from typing import Any

import numpy as np

MAX_TEXT = 1000  # characters that are kept of prints, and of an exception's text
_print = print


class CappedOutput(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self) -> None:
        self.text = ""
        self.buffer = io.FileIO(1, "w", closefd=False)

    @property
    def full(self) -> bool:
        return len(self.text) > MAX_TEXT

    def write(self, text: str) -> int:
        if not self.full:
            self.text += text[: MAX_TEXT + 1]
        return len(text)

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **settings: Any) -> None:
        pass

    def close(self) -> None:
        pass

    def take(self) -> str:
        text = self.text[:MAX_TEXT] + ("\n... (cut)" if self.full else "")
        self.text = ""
        return text.encode(errors="replace").decode()

    def print(self, *values: Any, **options: Any) -> None:
        # Formatting arrays is slow, and printing must not use up a student's time.
        if not (self.full and (options.get("file") or sys.stdout) is self):
            _print(*values, **options)

    def for_printing(self, value: Any) -> Any:
        """Formatting a collection is slow too, when it happens before `print` is called."""
        unread = self.full and sys.stdout is self
        return "" if unread and isinstance(value, np.ndarray | list | tuple | dict) else value
