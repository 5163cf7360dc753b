"""One self-contained web page: the drawn timeline of each note or patient, beside the highlighted notes."""

import html
from functools import cache

from jinja2 import Template

from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.patients.history import STATUSES
from tr_engine.support.display import harmless
from tr_engine.views import wording
from tr_engine.views.chronology import Subject
from tr_engine.views.page import frame, labels
from tr_engine.views.page.lanes import shapes_of
from tr_engine.views.page.view import View

_FOOTER = "</main>\n" + frame.CLOSING
_SCRIPTS = ("chart.js", "review.js", "page.js")


def writer(_: Shape) -> StreamWriter:
    """The page's writer. Its style and script come first, so a page that was cut short still works."""
    return StreamWriter(render, _header(), _FOOTER)


def render(subject: Subject) -> str:
    """One note's or patient's part of the page."""
    return harmless(_template().render(view=View(subject)))


def notebook_view(subject: Subject) -> str:
    """The page in a frame, which keeps it and the notebook apart."""
    page = html.escape(_header() + render(subject) + _FOOTER)
    sandbox = "allow-scripts allow-forms allow-downloads"
    return f'<iframe title="Timeline" sandbox="{sandbox}" width="100%" height="680" srcdoc="{page}"></iframe>'


@cache
def _header() -> str:
    return frame.opening("Timeline", frame.FOLDER / "page.css", [frame.FOLDER / it for it in _SCRIPTS]) + "<main>\n"


@cache
def _template() -> Template:
    environment = frame.templates(frame.FOLDER)
    environment.globals |= {"wording": wording, "shapes_of": shapes_of, "statuses": STATUSES}
    environment.filters |= {
        "spoken": wording.spoken,
        "label": labels.label,
        "relation": labels.relation,
        "colour": labels.colour,
        "short": labels.short,
    }
    return environment.get_template("article.html")
