import pytest

from tr_engine.document import Document, Event


def history(engine, text, date=None):
    return {it.text: it.historical for it in engine.annotate(text, date).events if it.concept}


def test_what_follows_history_of_is_historical_until_the_present_illness(events_engine):
    text = "A 70-year-old man with a history of asthma and gout, s/p CABG, presents with fever."
    found = history(events_engine, text)
    assert found == {"asthma": True, "gout": True, "CABG": True, "presents": False, "fever": False}


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("She has a 3-day history of cough.", "cough", False),
        ("HISTORY OF PRESENT ILLNESS: She has a cough.", "cough", False),
        ("PAST MEDICAL HISTORY: Asthma.", "Asthma", True),
        ("THE PATIENT IS STATUS POST APPENDECTOMY.", "APPENDECTOMY", True),
        ("POD 2 s/p appendectomy.", "appendectomy", False),
        ("He has had seizures in the past.", "seizures", True),
        ("He has had seizures in the past two days.", "seizures", False),
        ("There is an old infarct.", "infarct", True),
        ("She had a stroke ten years ago.", "stroke", True),
        ("We will arrange a colonoscopy.", "colonoscopy", False),
    ],
)
def test_a_given_mention_in_a_lone_sentence_is_judged(events_engine, text, word, expected):
    start = text.index(word)
    (event,) = events_engine.annotate(Document("n", text, events=[Event("e", start, start + len(word), word)])).events
    assert event.historical is expected
    assert event.historical_source


def test_a_date_long_before_the_admission_is_history_and_a_long_stay_is_not(events_engine):
    text = "Admission date: 1/5/2020\nDischarge date: 4/20/2020\nColectomy on 3/2/2016. Laparotomy on 1/6/2020."
    assert history(events_engine, text, "2020-04-20") == {"Colectomy": True, "Laparotomy": False}


def test_a_given_answer_is_kept(events_engine):
    document = Document("n", "History of gout.", events=[Event("e", 11, 15, "gout", historical=False)])
    (event,) = events_engine.annotate(document).events
    assert (event.historical, event.historical_source) == (False, None)
