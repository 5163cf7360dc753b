"""One self-contained web page: each note, highlighted, beside its drawn timeline."""

import base64
import hashlib
import html
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from tr_engine.document import Document
from tr_engine.formats import chronology
from tr_engine.formats.page import wording
from tr_engine.formats.page.view import View
from tr_engine.formats.writing import Shape, StreamWriter

_FOLDER = Path(__file__).parent
_FOOTER = "</main>\n</body>\n</html>\n"


def writer(_: Shape) -> StreamWriter:
    """The page's writer. Its style and script come first, so a page that was cut short still works."""
    return StreamWriter(render, _header(), _FOOTER)


def render(document: Document) -> str:
    """One note's part of the page."""
    return chronology.harmless(_template("note.html").render(document=document, view=View(document)))


def notebook_view(document: Document) -> str:
    """The page in a frame, which keeps it and the notebook apart."""
    page = html.escape(_header() + render(document) + _FOOTER)
    return f'<iframe title="Timeline" sandbox="allow-scripts" width="100%" height="680" srcdoc="{page}"></iframe>'


@cache
def _header() -> str:
    style, script = ((_FOLDER / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    return _template("head.html").render(style=style, script=script, hashed=policy_hash)


def policy_hash(source: str) -> str:
    """The hash by which a content security policy allows an inline style or script."""
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


@cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "date": wording.spoken_date,
        "dates": wording.spoken_dates,
        "extent": wording.spoken_extent,
        "label": wording.label,
        "relation": wording.relation,
        "kind": wording.kind,
        "short": wording.short,
        "negated": chronology.is_negated,
    }
    return environment.get_template(name)
