"""Markdown, formulas and notebook outputs as HTML that can run nothing and fetch nothing.

Formulas become MathML, which browsers draw themselves. Whatever comes out passes through nh3.
"""

import functools
import html
import re
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote
from xml.etree import ElementTree

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.intake.written_answers import CellOutput, WrittenAnswer

MAX_FORMULA_CHARACTERS = 3000
MAX_OUTPUTS = 100
# No links, ids, classes or styles: an answer must not lead away, or pose as a part of our page.
_TAGS = {
    *("p", "br", "hr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "code", "div"),
    *("em", "strong", "b", "i", "u", "s", "del", "ins", "sub", "sup", "mark", "small", "img"),
    *("ul", "ol", "li", "dl", "dt", "dd", "details", "summary"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
}
_MATH_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "msub", "msup", "msubsup", "mfrac"),
    *("msqrt", "mroot", "mover", "munder", "munderover", "mtable", "mtr", "mtd", "mstyle"),
    *("mpadded", "mphantom", "menclose"),
}
_MATH_ATTRIBUTES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "width"),
    *("movablelimits", "linethickness", "columnalign", "notation"),
}
_ATTRIBUTES = dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES) | {
    "img": {"src", "alt", "width"},
    "ol": {"start"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,")
_NOT_SHOWN = "data:image/svg+xml," + quote(
    '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="24" font-size="14">'
    '<text y="18">[a picture that cannot be shown here]</text></svg>'
)
# A few nested macros, or one large repeat count, expand to more than any machine can hold.
_EXPANDS = re.compile(
    r"\\(def|let|(re)?newcommand|(re)?newenvironment|DeclareMath)|\*\s*\{\s*\d{3}"
)


def markdown_html(text: str, pictures: Mapping[str, str] | None = None) -> Markup:
    return _cleaned(_markdown().render(text), pictures or {})


@functools.lru_cache(maxsize=512)
def staff_html(text: str) -> Markup:
    """For a prompt or a part of the handout, which many pages repeat."""
    return markdown_html(text)


def answer_html(answer: WrittenAnswer) -> Markup:
    return markdown_html(answer.text, answer.pictures) + outputs_html(answer.outputs)


def outputs_html(outputs: Sequence[CellOutput]) -> Markup:
    cut = [CellOutput("text", "[The rest is in the notebook.]")] * (len(outputs) > MAX_OUTPUTS)
    return Markup().join(map(_output_html, [*outputs[:MAX_OUTPUTS], *cut]))


def with_code(text: str) -> Markup:
    """Plain text, in which `this` is set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def sections(markdown: str) -> dict[str, str]:
    """The text under each heading, up to the next one. Its figures are in other files."""
    markdown = re.sub(r"!\[[^\]]*\]\([^)]*\)", "*(The handout has a figure here.)*", markdown)
    tokens, lines = _markdown().parse(markdown), markdown.split("\n")
    pairs = zip(tokens, tokens[1:], strict=False)
    found = [(text.content, t.map) for t, text in pairs if t.type == "heading_open" and t.map]
    ends = [*(span[0] for _, span in found[1:]), len(lines)]
    return {
        name: "\n".join(lines[at[1] : end]) for (name, at), end in zip(found, ends, strict=False)
    }


def _output_html(output: CellOutput) -> Markup:
    if output.kind == "picture":  # as an image, SVG can neither run nor fetch
        return Markup('<p><img src="{}" alt="A plot"></p>').format(output.content)
    if output.kind == "text":
        return Markup("<pre>{}</pre>").format(output.content)
    return _cleaned(output.content, {}) if output.kind == "html" else markdown_html(output.content)


def _cleaned(unsafe: str, pictures: Mapping[str, str]) -> Markup:
    unused = dict(pictures)  # each is shown once, or a short answer could make a vast page

    def allowed(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            value = unused.pop(value, value)
            return value if _PICTURE.match(value) else _NOT_SHOWN
        return value

    schemes = {"data", "attachment", "http", "https", "file"}  # `allowed` lets only data through
    tags = _TAGS | _MATH_TAGS
    return Markup(
        nh3.clean(unsafe, tags, None, _ATTRIBUTES, attribute_filter=allowed, url_schemes=schemes)
    )


def _formula(latex: str, options: dict[str, Any]) -> str:
    as_typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > MAX_FORMULA_CHARACTERS or _EXPANDS.search(latex):
        return as_typed
    try:
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
        for element in math.iter():  # it leaves character references in its text
            element.text = element.text and html.unescape(element.text)
        return ElementTree.tostring(math, encoding="unicode", short_empty_elements=False)
    except Exception:  # a faulty formula raises errors of many kinds
        return as_typed


@functools.cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_formula)
    return markdown.use(amsmath_plugin, renderer=lambda tex: _formula(tex, {"display_mode": True}))
