import datetime
from dataclasses import replace

import pytest

from tr_engine import Corpus, Document, Event, Link, Time
from tr_engine.locations import SHIPPED_CORPUS

STAY = """Admission date: 12/30/2018
Discharge date: 1/9/2019

History of present illness: She has a history of asthma. Her mother had breast cancer. She denies chest pain.
On admission a chest x-ray was obtained.

Hospital course: Vancomycin was started on 12/31. The next day she underwent a thoracotomy. A chest tube was placed.
Vancomycin was stopped on 1/6.

Follow-up: She will have a CT scan on 1/20. Return if fever develops.
"""


def named(document, word):
    return [event for event in document.events if word in event.text.lower()]


def dates_of(event):
    return event.date, event.end_date, event.earliest, event.latest


@pytest.fixture(scope="module")
def stay(engine):
    return engine.annotate(STAY)


@pytest.mark.parametrize(
    ("word", "day"),
    [("x-ray", "2018-12-30"), ("vancomycin", "2018-12-31"), ("thoracotomy", "2019-01-01"), ("tube", "2019-01-01")],
)
def test_an_event_takes_its_day_from_a_landmark_a_date_or_the_story(stay, word, day):
    assert {event.date or event.likely_date for event in named(stay, word)} == {day}


def test_a_treatment_that_stops_has_its_start_and_its_end_at_every_mention(stay):
    assert [dates_of(it) for it in named(stay, "vancomycin")] == [("2018-12-31", "2019-01-06", None, None)] * 2


def test_a_stop_date_is_no_start_date(engine):
    (drug,) = named(engine.annotate("Vancomycin was stopped on 3/9/2019."), "vancomycin")
    assert (drug.date, drug.end_date, drug.latest) == (None, "2019-03-09", "2019-03-09")


def test_complaints_of_some_days_began_that_long_before(engine):
    note = engine.annotate("Admission date: 3/4/2019\nShe presented with three days of RUQ pain and fevers.")
    complaints = [*named(note, "pain"), *named(note, "fevers")]
    assert [(it.date, it.day, it.date_kind) for it in complaints] == [("2019-03-01", -3, "onset")] * 2


def test_history_is_not_dated_to_the_admission(stay):
    assert [event.date for event in named(stay, "asthma")] == [None]


@pytest.mark.parametrize("word", ["cancer", "chest pain", "fever"])
def test_what_did_not_happen_to_the_patient_has_no_dates(stay, word):
    assert [dates_of(event) for event in named(stay, word)] == [(None,) * 4]


def test_a_planned_event_has_bounds_and_no_date(stay):
    assert [dates_of(event) for event in named(stay, "ct")] == [(None, None, "2019-01-20", "2019-01-20")]


def test_a_year_gives_bounds_and_no_date(engine):
    (event,) = named(engine.annotate("She had an appendectomy in 2011."), "appendectomy")
    assert dates_of(event) == (None, None, "2011-01-01", "2011-12-31")


def test_reasons_lead_from_the_event_to_its_time_and_name_who_decided(stay):
    reasons = named(stay, "vancomycin")[1].reasons
    assert [reason.split()[0] for reason in reasons[:3]] == ['"Vancomycin"', '"Vancomycin"', '"12/31"']
    assert "dating/days.tr:" in reasons[0]
    assert all(event.reasons for event in stay.events if any(dates_of(event)))


def test_a_note_with_no_year_gives_days_with_no_year(engine):
    document = engine.annotate("Heparin was started on December 30. Heparin was stopped on January 2.")
    assert dates_of(document.events[0])[:2] == ("XXXX-12-30", "XXXX-01-02")


def test_a_note_with_no_dates_gives_none(engine):
    document = engine.annotate("She was admitted with pneumonia. The next day a CT was done.")
    assert {dates_of(event) for event in document.events} == {(None,) * 4}


def test_one_date_does_not_spread_over_a_note_that_has_none_of_its_own(engine):
    text = "History: An ECG on 1/31/2019 showed bradycardia.\nProcedure: A pacemaker was implanted."
    assert [event.date for event in named(engine.annotate(text), "pacemaker")] == [None]


def test_nothing_is_dated_after_the_day_of_writing(engine):
    document = engine.annotate("Biopsy 3/20/2024.", date=datetime.date(2024, 3, 1))
    assert [event.date for event in document.events] == [None]


def given(links, **dates):
    text = "Fever, then a scan, then a biopsy. Seen 3/4/2019 and 3/9/2019."
    events = [
        Event(word, text.lower().index(word), text.lower().index(word) + len(word), "", date=dates.get(word))
        for word in ("fever", "scan", "biopsy")
    ]
    times = [Time("t1", 40, 48, "3/4/2019", "DATE"), Time("t2", 53, 61, "3/9/2019", "DATE")]
    events = [replace(event, text=text[event.start : event.end]) for event in events]
    return Document("note", text, times=times, events=events, links=[Link(*link) for link in links])


def test_given_links_date_events_and_bound_them(engine):
    document = engine.annotate(given([("scan", "t2", "DURING"), ("fever", "t1", "BEFORE")]))
    fever, scan, _ = document.events
    assert (scan.date, fever.date, fever.latest) == ("2019-03-09", None, "2019-03-03")


def test_given_links_are_all_kept_even_in_a_cycle(engine):
    cycle = [("fever", "scan", "BEFORE"), ("scan", "biopsy", "BEFORE"), ("biopsy", "fever", "BEFORE"), ("t2", "scan")]
    links = engine.annotate(given(cycle)).links
    assert [link.type for link in links[:3]] == ["BEFORE"] * 3
    assert len(links) == 4
    assert links[3].type


def test_a_given_date_is_kept_and_passed_on(engine):
    document = engine.annotate(given([("scan", "biopsy", "SIMULTANEOUS")], scan="2020-01-01"))
    assert [event.date for event in document.events[1:]] == ["2020-01-01"] * 2


def test_a_corpus_with_no_days_trains_no_day_part(engine):
    documents = [document.copy() for document in Corpus.load(SHIPPED_CORPUS).documents[:4]]
    trained = engine.train(Corpus("dated", documents), stages=["timeline"])
    assert [it.name for it in trained.runtime.model.parts["day"].corpora] == ["dated"]
    for event in (event for document in documents for event in document.events):
        event.date = event.end_date = event.day = event.likely_day = None
    trained = engine.train(Corpus("undated", documents), stages=["events", "timeline"])
    assert trained.runtime.model.parts["day"] == engine.runtime.model.parts["day"]


@pytest.mark.parametrize(
    "text",
    [
        "Ceftriaxone 3/4/2019 - 3/8/2019.",
        "Ceftriaxone was started on 3/4/2019 and stopped on 3/8/2019.",
        "Ceftriaxone was started on 3/4/2019. It was discontinued on 3/8/2019.",
    ],
)
def test_a_course_has_both_its_days(engine, text):
    assert dates_of(engine.annotate(text).events[0]) == ("2019-03-04", "2019-03-08", None, None)


def test_the_end_of_one_drug_is_not_that_of_another(engine):
    document = engine.annotate("Heparin was started on 3/5/2019 and aspirin was stopped on 3/7/2019.")
    assert [named(document, word)[0].end_date for word in ("heparin", "aspirin")] == [None, "2019-03-07"]


@pytest.mark.parametrize("given", ["found", "typed", "untyped"])
@pytest.mark.parametrize(
    ("text", "word", "kind"),
    [
        ("Biopsy on 2019-03-14.", "Biopsy", "TEST"),
        ("We started heparin on 3/14/2019.", "heparin", "TREATMENT"),
        ("She had a fever, and a biopsy on 3/14/2019.", "biopsy", "TEST"),
    ],
)
def test_an_event_takes_the_date_that_directly_follows_it(engine, text, word, kind, given):
    event = Event("e1", text.index(word), text.index(word) + len(word), word, kind if given == "typed" else None)
    document = engine.annotate(Document("note", text, events=[] if given == "found" else [event]))
    assert [it.date for it in named(document, word.lower())] == ["2019-03-14"]


@pytest.mark.parametrize(
    "rest",
    [
        " and subsequently had a CT scan.",
        ". Over the following days she worsened. A CT scan was done.",
        ". She did well. Eventually she had a CT scan.",
        ". A CT scan was done later.",
    ],
)
def test_words_that_move_on_leave_the_date_behind(engine, rest):
    document = engine.annotate(f"Admission date: 3/1/2019\nShe had a colectomy on 3/4/2019{rest}")
    assert [it.date for word in ("colectomy", "scan") for it in named(document, word)] == ["2019-03-04", None]


def test_a_sentence_keeps_its_own_date_though_it_says_eventually(engine):
    document = engine.annotate("She fell on 3/1/2019. On 3/9/2019 she eventually had a CT scan.")
    assert [it.date for it in named(document, "scan")] == ["2019-03-09"]


def test_an_item_of_the_history_is_not_bounded_by_its_neighbour(engine):
    (illness,) = named(engine.annotate("A woman with hypertension and a cholecystectomy in 2015."), "hypertension")
    assert dates_of(illness) == (None,) * 4


def test_an_operation_takes_no_day_from_the_history_that_led_to_it(engine):
    document = engine.annotate(
        "History: She presented on 7/23/2003. A drain was placed on 8/8/2003.\n"
        "Procedure: She was brought to the operating room awake and given cefazolin."
    )
    assert [it.date for word in ("brought", "cefazolin") for it in named(document, word)] == [None, None]


def test_the_day_of_an_order_is_not_the_day_on_which_the_test_is_due(engine):
    (test,) = named(engine.annotate("An echocardiogram was ordered on 3/2/2020 and has not been done yet."), "echo")
    assert (test.modality, *dates_of(test)) == ("PLANNED", None, None, None, None)


def test_a_date_does_not_hold_for_an_event_some_sentences_on(engine):
    document = engine.annotate(
        "Admission date: 3/1/2019\nDischarge date: 3/20/2019\nHospital course: She had a colectomy on 3/4/2019. "
        "She did well. Her family visited. A CT scan was done. She went home on 3/20/2019."
    )
    assert [it.date for word in ("colectomy", "scan") for it in named(document, word)] == ["2019-03-04", None]


def test_a_date_that_heads_an_entry_holds_for_all_of_it(engine):
    document = engine.annotate("3/4/2019: Slept well. Ate well. Family visited. CT scan done.\n3/9/2019: Went home.")
    assert [it.date for it in named(document, "scan")] == ["2019-03-04"]


@pytest.mark.parametrize(
    ("rest", "day"),
    [("was done.", "2019-03-04"), ("was done on 3/6/2019.", "2019-03-06"), ("was done late.", None)],
)
def test_a_booked_step_is_dated_to_when_it_was_done(engine, rest, day):
    (biopsy,) = named(engine.annotate(f"The biopsy scheduled for 3/4/2019 {rest}"), "biopsy")
    assert (biopsy.happened, biopsy.date) == (True, day)


def test_a_drug_that_is_restarted_begins_a_new_course(engine):
    document = engine.annotate("Heparin was started on 3/4/2019. Heparin was restarted on 3/9/2019.")
    assert [it.date for it in named(document, "heparin")] == ["2019-03-04", "2019-03-09"]


@pytest.mark.parametrize(
    ("text", "word", "day"),
    [
        ("Two days before admission she fell. On arrival she was drowsy. A head CT was normal.", "ct", "2019-03-10"),
        ("Six days prior to admission she fell.", "fell", "2019-03-04"),
        ("She has been on heparin since admission.", "heparin", "2019-03-10"),
        ("She once had nifedipine for palpitations; she fell on 3/8/2019.", "nifedipine", None),
    ],
)
def test_the_history_of_a_stay_is_dated_by_its_own_words(engine, text, word, day):
    document = engine.annotate(f"Admission date: 3/10/2019\nDischarge date: 3/20/2019\nHistory: {text}")
    assert [it.date for it in named(document, word)] == [day]


def test_a_pain_in_another_place_is_another_pain(engine):
    document = engine.annotate("On 3/1/2019 she developed chest pain. On 3/5/2019 she complained of back pain.")
    assert named(document, "back pain")[0].date != "2019-03-01"


def test_a_list_of_medications_is_not_dated_to_the_visit(engine):
    document = engine.annotate("Medications: glyburide, aspirin.", date=datetime.date(2024, 3, 1))
    assert [it.date for it in document.events] == [None, None]


@pytest.mark.parametrize(
    ("text", "word", "day"),
    [
        ("I saw her today, two weeks after her ablation.", "ablation", "2024-02-16"),
        ("A man with hypertension had sudden headache on 2/20.", "hypertension", None),
        ("She had a colectomy and will have a scan on 2/28.", "colectomy", None),
    ],
)
def test_a_date_that_belongs_to_a_neighbour_is_not_taken(engine, text, word, day):
    assert [it.date for it in named(engine.annotate(text, date=datetime.date(2024, 3, 1)), word)] == [day]


def test_a_reading_does_not_take_the_date_of_the_one_that_it_is_set_against(engine):
    (test,) = named(engine.annotate("Hemoglobin 8.4 (9.6 on 2/28).", date=datetime.date(2024, 3, 1)), "hemoglobin")
    assert (test.date or test.likely_date) == "2024-03-01"


def test_the_date_of_a_plan_is_not_that_of_the_next_sentence(engine):
    document = engine.annotate("She is being evaluated for a hysterectomy on 7/20/2007. An MRI was obtained.")
    assert [it.date for it in named(document, "mri")] == [None]


def test_a_drug_may_begin_again_in_the_last_words_of_a_note(engine):
    document = engine.annotate("Heparin was started on 3/4/2019. On 3/9/2019 we restarted heparin")
    assert [it.date for it in named(document, "heparin")] == ["2019-03-04", "2019-03-09"]


@pytest.mark.parametrize("name", ["nasogastric tube", "radiation therapy"])
def test_a_full_name_is_no_reference_to_an_earlier_treatment(engine, name):
    document = engine.annotate(f"She had a colectomy on 3/4/2019.\n\nShe disliked the {name}.")
    assert [it.date for it in named(document, name)] == [None]


def test_the_admission_film_is_of_the_day_of_admission(engine):
    document = engine.annotate("Admission date: 3/1/2019\nHospital course: The admission chest x-ray was clear.")
    assert [it.date for it in named(document, "x-ray")] == ["2019-03-01"]


def test_a_summary_that_opens_in_the_present_tense_does_not_end_on_its_first_day(engine):
    document = engine.annotate(
        "History: She presents for repair of a hernia.\nHospital course: She was admitted and had a repair. "
        "She vomited and was given fluids. Eventually a CT was done. She was discharged on postoperative day 6."
    )
    assert [it.day for it in named(document, "ct")] == [None]
    assert [it.offset.days for it in named(document, "discharged")] == [6]
    assert named(document, "discharged")[0].day != 0


def test_a_count_keeps_its_offset_though_the_note_names_no_operation(engine):
    (removed,) = named(engine.annotate("The drain was removed on POD 4."), "removed")
    assert (removed.offset.kind, removed.offset.days, removed.day) == ("surgery", 4, None)


@pytest.mark.parametrize(
    ("text", "word", "day"),
    [
        (
            "Admit date: 8/12/2025\n67 yo F, s/p R TKA 2019, presents with a 4-day history of fever.",
            "fever",
            "2025-08-08",
        ),
        ("Admit date: 8/12/2025\n80F h/o stroke (2018) admitted for 5 days of confusion.", "confusion", "2025-08-07"),
        ("71 yo man with colon cancer, resected in 3/2021, here with two days of vomiting.", "vomiting", "2025-08-18"),
    ],
)
def test_the_history_that_introduces_a_patient_does_not_date_her_complaint(engine, text, word, day):
    (complaint,) = named(engine.annotate(text, date="2025-08-20"), word)
    assert (complaint.date or complaint.likely_date, complaint.historical) == (day, False)


@pytest.mark.parametrize(
    ("told", "counted_from"),
    [
        ("He had a CABG ten years ago.", "admission"),
        ("Four years earlier, he had undergone a thyroidectomy.", "admission"),
        ("He has a history of appendectomy.", "admission"),
        ("He underwent a resection two weeks later.", "surgery"),
    ],
)
def test_a_bare_day_is_not_counted_from_an_old_operation(engine, told, counted_from):
    document = engine.annotate(f"A man was admitted with dyspnea. {told} On day 4, he developed a rash.")
    assert document.times[-1].offset.kind == counted_from
