"""The names of handed-in files, as text that is safe to show and to compare."""

import re
import unicodedata
from collections.abc import Sequence

from autograder.text import decode_surely

_STRAY_BYTE = re.compile("%DC[89A-F][0-9A-F]")  # as `printable` writes one


def printable(name: str) -> str:
    """`name` without control characters or stray bytes, and with accents joined to letters.

    macOS stores an accent apart from its letter, which would make two names of one.
    """
    name = unicodedata.normalize("NFC", name)
    if name.isprintable():
        return name
    return "".join(c if c.isprintable() else " " if c.isspace() else f"%{ord(c):X}" for c in name)


def spell(names: Sequence[bytes], western: str = "cp1252") -> list[str]:
    """Names that one computer wrote in an encoding that it did not declare.

    They are read together, since one name is often too short to tell by. `western` is the
    encoding that a Western Windows uses for such names. Names that cannot be read are garbled.
    """
    joined = b"\0".join(names)
    if joined.isascii():
        return [name.decode() for name in names]
    try:
        text, encoding = decode_surely(joined)
    except ValueError:
        return [name.decode(errors="surrogateescape") for name in names]
    return (joined.decode(western) if encoding == "windows-1252" else text).split("\0")


def is_garbled(name: str) -> bool:
    """Whether a printable name holds bytes that could not be read as text."""
    return bool(_STRAY_BYTE.search(name))
