"""The text of HTML, in the lines that a browser would show. Nothing that it refers to is loaded."""

import re

from lxml import etree

from tr_engine.errors import InputError

_UNSEEN = ("head", "title", "script", "style", "template", "xml", "del", "s", "strike")
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.I)
_KEEPS_SPACES = re.compile(r"white-space\s*:\s*(pre|break-spaces)", re.I)
_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ul", "ol", "dl", "dt", "dd", "table", "tr", "caption"),
    *("pre", "blockquote", "section", "article", "header", "footer", "hr", "center", "address", "fieldset", "legend"),
}


def text_of(source: str, where: str) -> str:
    """A line for each paragraph, list item and table row, with tabs between cells."""
    parser = etree.HTMLParser(target=_Lines(), encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[arg-type]
    try:
        return str(etree.fromstring(source.replace("\0", " ").encode(), parser))
    except etree.LxmlError:
        raise InputError(f"{where}: the HTML is damaged; save it as plain text") from None


class _Lines:
    """Takes the parser's events."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        #: What goes before the next text, if there is any more.
        self._gap = ""
        #: For each open element: whether it is hidden, whether its spaces count, and how many pieces came before it.
        self._open = [(False, False, 0)]
        #: For each open table row, the cells that it has so far.
        self._cells: list[int] = []
        #: The next text is a superscript.
        self._raised = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        hidden, spaced, _ = self._open[-1]
        style = attributes.get("style", "")
        hidden = hidden or tag in _UNSEEN or "hidden" in attributes or bool(_HIDDEN.search(style))
        self._open.append((hidden, spaced or tag == "pre" or bool(_KEEPS_SPACES.search(style)), len(self._pieces)))
        if hidden:
            return
        if tag == "br":
            self._gap = self._gap.strip(" ") + "\n"
        elif tag in ("td", "th") and self._cells:
            if self._cells[-1]:
                self._next_cell()
            self._cells[-1] += 1
        elif tag == "input" and attributes.get("type") in ("checkbox", "radio"):
            self.data("[x] " if "checked" in attributes else "[ ] ")
        elif tag in _BLOCKS:
            self._end_line(tag)
        self._raised = tag == "sup"
        if tag == "tr":
            self._cells.append(0)

    def end(self, tag: str) -> None:
        hidden, _, before = self._open.pop()
        if hidden:
            return
        if tag == "tr":
            self._cells.pop()
        if tag == "p" and before == len(self._pieces) and not self._cells:  # an empty paragraph is a blank line
            self._gap = "\n\n"
        elif tag in _BLOCKS:
            self._end_line(tag)

    def data(self, text: str) -> None:
        hidden, spaced, _ = self._open[-1]
        if hidden:
            return
        if self._raised and text[:1].isdigit() and not self._gap and "".join(self._pieces[-1:])[-1:].isdigit():
            text = f"^{text}"  # or a footnote's 1 would turn May 3 into May 31
        self._raised = False
        if not spaced:
            text = re.sub(r"[ \t\r\n\f]+", " ", text)
            self._gap = self._gap or " " * text.startswith(" ")
        if shown := text if spaced else text.strip(" "):
            self._pieces += [self._gap if self._pieces else "", shown]
            self._gap = " " * (not spaced and text.endswith(" "))

    def close(self) -> str:
        return "".join(self._pieces).replace("\xa0", " ").replace("\xad", "")

    def _end_line(self, tag: str) -> None:
        opens_cell = self._gap.endswith("\t") and tag != "tr"
        if not (opens_cell or self._gap.endswith("\n")):
            self._gap = self._gap.strip(" ") + "\n"

    def _next_cell(self) -> None:
        # A paragraph that ends a cell does not end its row, and an empty cell keeps its tab.
        row_is_empty = self._open[-2][2] == len(self._pieces)
        self._gap = (self._gap if row_is_empty else self._gap.strip(" \n")) + "\t"
