"""Renders a handout as one page that needs no other file and no network."""

import base64
import html
import mimetypes
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

from autograder.errors import UserError

WORDY_ROW = 80  # characters: on a phone, a table with longer rows is shown row by row
_markdown = MarkdownIt("commonmark").enable("table")
_FORMULA = re.compile(
    r'<pre><code class="language-math">(.*?)</code></pre>|\$<code>([^<]+)</code>\$', re.DOTALL
)


def page_body(markdown: str, folder: Path) -> str:
    tokens = _markdown.parse(markdown)
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor(tokens[at + 1].content))
        elif token.type == "table_open":
            _label_cells(tokens[at:])
    body = _markdown.renderer.render(tokens, _markdown.options, {})
    body = _FORMULA.sub(_typeset, body)
    body = re.sub(
        r'(<img [^>]*?src=")([^"]+)',
        lambda image: image[1] + as_data_uri(folder, image[2]),
        body,
    )
    body = re.sub(r"<blockquote>(?=\s*<p><strong>Task (\d+):)", r'<blockquote id="task-\1">', body)
    links = "".join(
        f'<a href="#{anchor(text)}">{_markdown.renderInline(text)}</a>'
        for tag, text in headings(markdown)
        if tag == "h2"
    )
    contents = f'<details class="contents"><summary>Contents</summary><nav>{links}</nav></details>'
    return body.replace("<h2", f"{contents}\n<h2", 1)


def as_data_uri(folder: Path, address: str) -> str:
    """A picture of the assignment's own, as text. Any other address is left as it is."""
    path = folder / unquote(html.unescape(address))
    kind = mimetypes.guess_type(path.name)[0] or ""
    if ":" in address or not kind.startswith("image/"):
        return address
    if not (path.is_file() and path.resolve().is_relative_to(folder.resolve())):
        return address
    return f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"


def headings(source: str) -> Iterator[tuple[str, str]]:
    tokens = _markdown.parse(source)
    for opening, inline in zip(tokens, tokens[1:], strict=False):
        if opening.type == "heading_open":
            yield opening.tag, inline.content


def heading_lines(source: str) -> list[tuple[int, int]]:
    """Each heading's level, and its line counted from 0."""
    opening = (token for token in _markdown.parse(source) if token.type == "heading_open")
    return [(int(token.tag[1]), token.map[0]) for token in opening if token.map]


def anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _label_cells(tokens: list[Token]) -> None:
    """Give each cell of the first table its column's name, for screens too narrow for columns."""
    table = tokens[: next(at for at, token in enumerate(tokens) if token.type == "table_close")]
    texts = [(cell, text.content) for cell, text in zip(table, table[1:], strict=False)]
    names = [text.strip("*`") for cell, text in texts if cell.type == "th_open"]
    cells = [(cell, text) for cell, text in texts if cell.type == "td_open"]
    for at, (cell, _) in enumerate(cells):
        cell.attrSet("data-column", names[at % len(names)])
    length = sum(len(text) for _, text in cells) * len(names)
    if len(names) > 2 and length > WORDY_ROW * len(cells):
        table[0].attrSet("class", "wordy")


def _typeset(found: re.Match[str]) -> str:
    """As MathML, which browsers draw by themselves. A block may have several rows."""
    if found[2]:
        return _mathml(found[2], "inline")
    rows = "".join(_mathml(row, "block") for row in (found[1] or "").split("\\\\\n") if row.strip())
    return f'<div class="formulas">{rows}</div>'


def _mathml(escaped: str, display: str) -> str:
    from latex2mathml.converter import convert

    latex = html.unescape(escaped).strip()
    try:
        return convert(latex, display=display)
    except Exception as error:  # the library's errors have no common class
        raise UserError(
            f"handout.md has a formula that cannot be typeset ({type(error).__name__}): {latex}"
        ) from error
