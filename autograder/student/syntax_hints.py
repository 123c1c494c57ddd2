"""Common syntax errors, in a beginner's words."""

import re
import sys
import unicodedata

STRAIGHT = str.maketrans("“”„‘’−–—×÷。、【】", '"""\'\'---*/.,[]')
_TAB = "It is indented with a tab, and other lines with spaces. Use four spaces for each level."
_MEANINGS = {
    r"expected an indented block": "The lines under a def, if, for or while must be indented by "
    "four more spaces.",
    r"unexpected indent": "It is indented further than it should be. Line it up with its block.",
    r"unindent": "Its indentation matches no line above it. Line it up with its block.",
    r"'return' outside": "This return is not indented, so it stands outside the function.",
    r"expected ':'": "A colon is missing. A def, if, else, for or while line ends with one.",
    r"'(.)' was never closed": "The bracket {0} is opened and never closed.",
    r"unmatched '(.)'": "The bracket {0} closes nothing. Remove it, or add the one that it closes.",
    r"parenthesis '(.)' does not match .* '(.)'": "The bracket {1} is closed by {0}. Count the "
    "brackets.",
    r"unterminated triple": 'A docstring starts with """ and never ends.',
    r"unterminated (?:f-)?string": "A quotation mark is opened and never closed.",
    r"call to 'print'": "print needs brackets, as in print(x).",
    r"meant '=='": "One = sets a name, and two compare. Did you mean ==?",
    r"forgot a comma": "A comma, an operator or a closing bracket is missing.",
    r"invalid decimal literal": "A number runs into a name. A product is written 2 * m.",
}
_OPENS_BLOCK = re.compile(r"\s*(def|class|if|elif|else|for|while|try|except|with)\b[^:]*$")


def explain_syntax(error: Exception, lines: list[str], place: int) -> str:
    """What to change. `lines` are a statement's, and the error is on `lines[place]`."""
    said = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
    if code := re.search(r"character.*U\+([0-9A-F]+)", said):
        return _odd_character(chr(int(code[1], 16)))
    above = [line for line in lines[:place] if line.strip()][-1:]
    tabs = {"\t" in line[: len(line) - len(line.lstrip())] for line in [*above, lines[place]]}
    if isinstance(error, TabError) or isinstance(error, IndentationError) and len(tabs) > 1:
        return _TAB
    if "\n".join(lines).count('"""') % 2:  # Python blames whatever follows the quotes
        said = "unterminated triple"
    elif said == "invalid syntax" and _OPENS_BLOCK.match(lines[place]):
        said = "expected ':'"
    for pattern, meaning in _MEANINGS.items():
        if found := re.search(pattern, said):
            return meaning.format(*found.groups())
    return "Python {}.{} says: {}.".format(*sys.version_info[:2], said.rstrip("."))


def _odd_character(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character).translate(STRAIGHT)
    name = unicodedata.name(character, "a control character").lower()
    if plain in "\"'":
        return f"It has the curly quote {character}. Type straight quotes, {plain}, in its place."
    if not character.isprintable() or character.isspace():
        return f"It has an invisible character ({name}). Delete the line and type it again."
    if plain.isascii() and not plain.isalnum():
        name = name.replace("fullwidth", "full-width")
        return f"It has the {name} {character} where Python needs a plain {plain} instead."
    return f"It has the character {character} ({name}), which means nothing in Python."
