"""`explain --want`: each draft, saved in a site's pack, makes `annotate` give the answer."""

import re

import pytest

from tr_engine import Engine
from tr_engine.cascade.examples import marked_document
from tr_engine.errors import TrEngineError
from tr_engine.pack import Pack
from tr_engine.workbench.answers import answers_at
from tr_engine.workbench.drafting import draft

STAY = "Admitted on 3/4/2020. Colectomy on 3/6/2020. "


@pytest.mark.parametrize(
    ("text", "want", "key", "value"),
    [
        (r"Date: 3/14/2024\nWe will see her [Friday].", "2024-03-08", "value", "2024-03-08"),
        (STAY + "Drain out on [knife day 2].", "2020-03-08", "value", "2020-03-08"),
        ("She had a [zorb] today.", "TEST", "type", "TEST"),
        ("She had a [fever] today.", "NONE", "type", None),
        ("She denies any [fever].", "POS", "polarity", "POS"),
        (STAY + "The next day she had a [seizure].", "2020-03-04", "date", "2020-03-04"),
        (STAY + "She got [heparin] and went home on 3/9/2020.", "end_date=2020-03-09", "end_date", "2020-03-09"),
        ("She had a [fever] and a [rash].", "BEFORE", "type", "BEFORE"),
        ("She has [gout].", "concept=podagra of kings", "concept", "podagra of kings"),
    ],
)
def test_a_draft_gives_the_answer(engine, write_pack, text, want, key, value):
    document, marks = marked_document(text)
    folder = write_pack(written := draft(engine, document, marks, want), "format: 2\nextends: shipped")
    runtime = engine.runtime.with_pack(Pack.load(folder))
    (site := Engine(runtime)).measure_edits()
    assert answers_at(site.annotate(document), marks).get(key) == value
    assert key == "concept" or "\n  yes  " in written


@pytest.mark.parametrize(
    ("text", "want", "message"),
    [
        ("She has a fever.", "NEG", "put it in [brackets]"),
        ("She has a [fever].", "NEGG", "did you mean NEG?"),
        ("She has a [fever].", "dat=2020-01-01", "did you mean date?"),
        ("The [table] is oak.", "NEG", 'no time or event is found at "table"'),
        ("She had a [fever] on 3/4/2020.", "1999-01-01", "mend the time, landmark or origin"),
    ],
)
def test_a_wish_that_cannot_be_met_says_why(engine, text, want, message):
    with pytest.raises(TrEngineError, match=re.escape(message)):
        draft(engine, *marked_document(text), want)


def test_an_answer_that_is_there_needs_no_rule(cli):
    assert cli("explain", "She denies [fever].", "--want", "NEG").out == "# The answer is NEG already.\n"
