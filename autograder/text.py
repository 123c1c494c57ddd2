"""Text as people type and save it."""

import re
import unicodedata

# Short Chinese or Western text can pass for Korean, Russian or Polish, but was never seen to pass
# for each other. So these are the only readings in which a name may be shown.
TRUSTED_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252", "gb18030")
_CONTROL = re.compile(r"\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def tidy(text: str) -> str:
    """`text` without wide letters, invisible marks or odd spaces."""
    text = re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFKC", text))
    return " ".join(text.split())


def squash(text: str) -> str:
    """Only the letters and digits, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def inert(text: str) -> str:
    """`text` with its control characters spelt out, so that no terminal obeys them."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def decode(content: bytes) -> tuple[str, str]:
    """The likeliest reading of a file, as a browser makes it, and the name of its encoding."""
    import chardetng_py
    import webencodings

    try:
        guess = chardetng_py.detect(content, allow_utf8=True)
        text, encoding = webencodings.decode(content, guess, errors="strict")
    except (LookupError, UnicodeError) as error:
        raise ValueError("it is not text in any known encoding") from error
    return text, encoding.name


def decode_surely(content: bytes) -> tuple[str, str]:
    """As `decode`, for names and comments, where a wrong reading is worse than none."""
    text, encoding = decode(content)
    if encoding not in TRUSTED_ENCODINGS:
        raise ValueError("it is not clear which encoding its text is in")
    return text, encoding
