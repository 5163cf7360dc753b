"""Notes of a few sentences, through the whole job."""

import datetime

import pytest

WRITTEN = datetime.date(2024, 3, 13)


def last_named(document, word):
    return [event for event in document.events if word in event.text.lower()][-1]


@pytest.mark.parametrize(
    ("text", "word", "standing"),
    [
        ("Stress test 3/15.", "stress", "PLANNED"),
        ("Pain is controlled. Physical therapy this afternoon.", "therapy", "PLANNED"),
        ("Suture removal in 10 days.", "removal", "PLANNED"),
        ("She is overdue for a mammogram.", "mammogram", "PLANNED"),
        ("Circumcision before discharge.", "discharge", "PLANNED"),
        ("Nephrology to see.", "nephrology", "PLANNED"),
        ("She missed dialysis on Monday.", "dialysis", "NEG"),
        ("He did not show up for his echocardiogram.", "echo", "NEG"),
        ("She is discharged to home and will follow up in 2 weeks.", "discharged", "FACTUAL"),
        ("Plan: She is discharged to home with follow-up in one week.", "discharged", "FACTUAL"),
        ("I have stopped her aspirin and will recheck a CBC next week.", "aspirin", "FACTUAL"),
        ("FHx: CAD. Presents with chest pain since yesterday.", "pain", "FACTUAL"),
        ("Allergies: penicillin. Started azithromycin.", "azithromycin", "FACTUAL"),
    ],
)
def test_what_is_done_is_told_from_what_is_not(engine, text, word, standing):
    event = last_named(engine.annotate(text, WRITTEN), word)
    assert ("NEG" if event.polarity == "NEG" else event.modality) == standing


def test_a_step_after_the_date_that_heads_the_note_is_planned(engine):
    document = engine.annotate("Date: 3/13/2024\nColectomy on 3/10. Staple removal on 3/20.")
    colectomy, removal = last_named(document, "colectomy"), last_named(document, "removal")
    assert (colectomy.modality, colectomy.date) == ("FACTUAL", "2024-03-10")
    assert (removal.modality, removal.date, removal.earliest) == ("PLANNED", None, "2024-03-20")


@pytest.mark.parametrize(
    ("text", "word", "start", "end"),
    [
        ("Cefazolin started 3/10, switched to Keflex 3/12.", "cefazolin", "2024-03-10", "2024-03-12"),
        ("Vancomycin was started on 3/1. It was changed to cefazolin on 3/4.", "vanco", "2024-03-01", "2024-03-04"),
        ("The epidural was discontinued on 3/6 and the Foley on 3/7.", "foley", None, "2024-03-07"),
        ("The rash went away on Monday.", "rash", None, "2024-03-11"),
        ("POD 4 after lobectomy. Chest tube still in place.", "tube", None, None),
        ("Furosemide was increased today.", "furosemide", None, None),
        ("He fell last night. Aspirin held.", "aspirin", None, None),
    ],
)
def test_a_stop_or_a_change_is_no_start(engine, text, word, start, end):
    event = last_named(engine.annotate(text, WRITTEN), word)
    assert event.date == start
    assert end is None or event.end_date == end


def test_old_history_is_not_bounded_by_the_story(engine):
    text = "Back pain started after a car accident on 2/20. X-rays were normal. She had a laminectomy in the 1990s."
    event = last_named(engine.annotate(text, WRITTEN), "laminectomy")
    assert (event.date, event.earliest) == (None, None)


def test_a_glued_list_of_keywords_holds_no_events(engine):
    note = "She has no gout or fever. A knee x-ray was done on 3/4/2024."
    events = engine.annotate(note + "orthopedic, gout, fever, knee x-ray,").events
    assert [it.text for it in events] == [it.text for it in engine.annotate(note).events]
