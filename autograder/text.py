"""Text as people type and save it."""

import re
import unicodedata

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits, not the one that looks best


def tidy(text: str) -> str:
    """`text` without wide letters, invisible marks or odd spaces."""
    text = re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", text))
    return " ".join(text.split())


def squash(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def decode(content: bytes) -> tuple[str, str]:
    """The text and the encoding of a file as Windows, macOS or an LMS saves it."""
    from charset_normalizer import from_bytes

    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=9)
    found = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    if found is None:
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252")
    marked = found.bom and found.encoding == "utf_8"
    return str(found), "utf-8-sig" if marked else found.encoding
