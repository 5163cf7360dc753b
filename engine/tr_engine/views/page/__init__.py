"""One self-contained web page: each note, highlighted, beside its drawn timeline."""

import html
from functools import cache

from jinja2 import Template

from tr_engine.document import Document
from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.support.display import harmless
from tr_engine.views.chronology import is_negated
from tr_engine.views.page import frame, wording
from tr_engine.views.page.view import View

_FOOTER = "</main>\n" + frame.CLOSING


def writer(_: Shape) -> StreamWriter:
    """The page's writer. Its style and script come first, so a page that was cut short still works."""
    return StreamWriter(render, _header(), _FOOTER)


def render(document: Document) -> str:
    """One note's part of the page."""
    return harmless(_note_template().render(document=document, view=View(document)))


def notebook_view(document: Document) -> str:
    """The page in a frame, which keeps it and the notebook apart."""
    page = html.escape(_header() + render(document) + _FOOTER)
    return f'<iframe title="Timeline" sandbox="allow-scripts" width="100%" height="680" srcdoc="{page}"></iframe>'


@cache
def _header() -> str:
    return frame.opening("Timeline", frame.FOLDER / "page.css", [frame.FOLDER / "page.js"]) + "<main>\n"


@cache
def _note_template() -> Template:
    environment = frame.templates(frame.FOLDER)
    environment.filters |= {
        "date": wording.spoken_date,
        "dates": wording.spoken_dates,
        "extent": wording.spoken_extent,
        "label": wording.label,
        "relation": wording.relation,
        "kind": wording.kind,
        "short": wording.short,
        "negated": is_negated,
    }
    return environment.get_template("note.html")
