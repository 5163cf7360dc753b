import datetime
import re

import pytest

from tr_engine import Document, Event
from tr_engine.formats.writing import Shape
from tr_engine.patients.history import Citation, Conflict, Entry, PatientTimeline, Statement, Stay
from tr_engine.views import patient_formats

TEXTS = (
    "Hip replacement in 2015. Gout. Zosyn was started on 4/2. A CT found an abscess. No fever. Biopsy is planned.",
    "Zosyn, begun on 4/3, was stopped on 4/7. The biopsy was done today. Drainage was cancelled. Mother had a stroke.",
)


@pytest.fixture
def patient():
    """A timeline with an entry of each sort that the views tell apart."""
    dates = datetime.date(2023, 4, 3), datetime.date(2023, 4, 8)
    notes = [Document(str(101 + at), text, dates[at], patient="p1") for at, text in enumerate(TEXTS)]

    def cite(number, words, status="happened"):
        note = notes[number]
        sentence = next(it for it in re.finditer(r"\S[^.]*\.", note.text) if words in it[0])
        start, name = sentence.start() + sentence[0].index(words), f"e{len(note.events)}"
        note.events.append(Event(name, start, start + len(words), words, polarity="NEG" if words == "fever" else "POS"))
        place = note.id, start, start + len(words), words, number, str(note.date)
        return Citation(*place, sentence[0], sentence.start(), name, status)

    def entry(concept, event_type, *mentions, **known):
        return Entry(f"{mentions[0].note}:{mentions[0].start}", concept, event_type, mentions=list(mentions), **known)

    zosyn = cite(0, "Zosyn"), cite(1, "Zosyn")
    differ = Conflict("date", Statement("2023-04-02", zosyn[0]), Statement("2023-04-03", zosyn[1]))
    course = {"date": "2023-04-02", "end_date": "2023-04-07", "codes": {"RxNorm": "74169"}, "conflicts": [differ]}
    old = {"earliest": "2015-01-01", "latest": "2015-12-31", "historical": True}
    entries = [
        entry("hip replacement", "TREATMENT", cite(0, "Hip replacement"), kind="procedure", **old),
        entry("computed tomography", "TEST", cite(0, "CT"), likely_date="2023-03-31", confidence=0.3),
        entry("piperacillin-tazobactam", "TREATMENT", *zosyn, kind="drug", confidence=0.6, **course),
        entry("abscess", "PROBLEM", cite(0, "abscess"), date="2023-04-02", date_kind="found"),
        entry("biopsy", "TEST", cite(0, "Biopsy", "planned"), cite(1, "biopsy"), date="2023-04-08", reviewed=True),
        entry("gout", "PROBLEM", cite(0, "Gout")),
        entry("fever", "PROBLEM", cite(0, "fever", "negated"), status="negated"),
        entry("drainage", "TREATMENT", cite(1, "Drainage", "negated"), status="cancelled"),
        entry("stroke", "PROBLEM", cite(1, "stroke", "family"), status="family"),
    ]
    return PatientTimeline("p1", entries, [Stay("2023-04-01", "2023-04-09")], "2023-04-01", notes)


@pytest.fixture
def written():
    """The whole output of some patients' timelines in a format."""

    def write(name, *timelines, **shape):
        writer = patient_formats.writer(name, Shape(**shape))
        return writer.header + "".join(map(writer.render, timelines)) + writer.footer

    return write
