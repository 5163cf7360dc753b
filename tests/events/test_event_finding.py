import shutil
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine import Engine
from tr_engine.document import Document, Event, Time
from tr_engine.events.stage import EventStage


def found(engine, text):
    return [(event.text, event.type) for event in engine.annotate(text).events]


def with_rules(root, tmp_path, rules):
    shutil.copytree(root / "rules", tmp_path / "rules")
    (tmp_path / "rules" / "mine.tr").write_text(rules)
    return Engine.load(tmp_path / "rules", only="events", measure=False)


def test_each_of_the_six_types_is_found_as_a_whole_phrase(events_engine):
    text = "She was admitted to the medical ward. A chest CT showed a small pleural effusion, and we gave furosemide."
    assert found(events_engine, text) == [
        ("admitted", "OCCURRENCE"),
        ("medical ward", "CLINICAL_DEPT"),
        ("chest CT", "TEST"),
        ("showed", "EVIDENTIAL"),
        ("small pleural effusion", "PROBLEM"),
        ("furosemide", "TREATMENT"),
    ]


def test_the_tagger_knows_unlisted_words_by_their_endings(events_engine):
    events = events_engine.annotate("He underwent a stapedectomy for labyrinthitis and was given zorbimycin.").events
    assert [(event.text, event.type, event.source) for event in events] == [
        ("stapedectomy", "TREATMENT", "svm event-tagger"),
        ("labyrinthitis", "PROBLEM", "svm event-tagger"),
        ("zorbimycin", "TREATMENT", "svm event-tagger"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Admission Date: 3/4/2019\nDISCHARGE MEDICATIONS:\nComplications: none.",
        "Blood pressure is 118/68. Both bases are clear to auscultation.",
        "The gentleman parked his car by the road.",
        "The right femur and the hypoglossal nerve were intact.",
        "",
    ],
)
def test_labels_everyday_things_and_body_parts_are_no_events(events_engine, text):
    assert [event for event in found(events_engine, text) if event[1] != "OCCURRENCE"] == []


def test_capitals_give_the_same_events(events_engine):
    text = "He was admitted with pneumonia and treated with ceftriaxone."
    assert [(it.lower(), kind) for it, kind in found(events_engine, text.upper())] == found(events_engine, text)


def test_a_new_rule_decides_its_exact_span_before_the_tagger(root, tmp_path):
    engine = with_rules(root, tmp_path, 'event glow -> TEST\n  match "pneumonia" "glow"\n')
    (event,) = [it for it in engine.annotate("He had a severe pneumonia glow.").events if "glow" in it.text]
    assert (event.text, event.type) == ("pneumonia glow", "TEST")
    assert "mine.tr" in event.source


def test_a_blocker_stops_rules_and_tagger_alike(root, tmp_path):
    engine = with_rules(root, tmp_path, 'event hush -> NONE\n  match "pneumonia" | "labyrinthitis"\n')
    assert found(engine, "He had pneumonia, labyrinthitis and asthma.") == [("asthma", "PROBLEM")]


def test_a_pack_without_event_rules_still_tags_and_warns_of_negation(tmp_path, caplog):
    (tmp_path / "pack.yaml").write_text("format: 1\n")
    (tmp_path / "one.tr").write_text('time noon -> TIME\n  match "noon"\n')
    engine = Engine.load(tmp_path, only="events", measure=False)
    assert found(engine, "He had pneumonia and took aspirin.") == [("pneumonia", "PROBLEM"), ("aspirin", "TREATMENT")]
    assert "no polarity rules" in caplog.text


def test_events_keep_out_of_given_times_and_their_ids(events_engine):
    document = Document("n", "Seen on the day of surgery for fever.", times=[Time("e1", 8, 26, "the day of surgery")])
    events = events_engine.annotate(document).events
    assert "fever" in [event.text for event in events]
    assert all((event.end <= 8 or event.start >= 26) and event.id != "e1" for event in events)


def test_given_events_keep_their_fields_and_no_others_are_found(events_engine):
    given_events = [Event("a", 3, 8, "fever"), Event("b", 12, 17, "cough", "TEST", polarity="POS", modality="FAMILY")]
    fever, cough = events_engine.annotate(Document("n", "No fever or cough. Has asthma.", events=given_events)).events
    assert (fever.type, fever.polarity, fever.modality) == (None, "NEG", "FACTUAL")
    assert "polarity.tr" in fever.polarity_source
    assert fever.modality_source
    assert (cough.type, cough.polarity, cough.modality, cough.polarity_source) == ("TEST", "POS", "FAMILY", None)


def test_an_empty_layer_of_events_stays_empty(events_engine):
    assert events_engine.annotate(Document("n", "Has asthma.", layers={"events"})).events == []


def test_the_parsers_own_entities_become_events(events_engine):
    note = events_engine.runtime.note(Document("n", "He got the blue thing for asthma in Paris."))
    note.parse.entities = [(7, 21, "TREATMENT"), (36, 41, "GPE")]
    EventStage(events_engine.runtime).annotate(note)
    events = note.document.events
    assert [(it.text, it.type) for it in events] == [("the blue thing", "TREATMENT"), ("asthma", "PROBLEM")]
    assert events[0].source == "the parser's recogniser"


PIECES = ["no", "not", "fever", "pain-free", "CT/MRI", "heparin", "3/14", "POD#2", "if", "was", "ruled out", "left"]
PIECES += ["hospital day 2", "mother", "or", ",", ".", ":", "-", "?", "\n", "PLAN:", "5 mg", "İ", "\u00a0", "ICU"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25), st.sampled_from([" ", ""]))
def test_events_lie_on_the_text_and_overlap_nothing(events_engine, pieces, gap):
    document = events_engine.annotate(gap.join(pieces))
    for event in document.events:
        assert event.text == document.text[event.start : event.end] == event.text.strip() != ""
        assert all([event.type, event.source, event.polarity, event.modality])
    assert all(one.end <= other.start for one, other in pairwise(document.mentions()))


def test_a_tagger_of_other_types_than_the_packs_says_so(write_pack, caplog):
    pack = write_pack('event walk -> ACT\n  match "walked"', "event_types: [ACT]")
    assert found(Engine.load(pack, only="events", measure=False), "She walked with a fever.") == [("walked", "ACT")]
    assert "event tagger leaves out PROBLEM" in caplog.text


def test_the_instruments_and_routine_steps_of_an_operation_are_no_treatments(events_engine):
    text = (
        "She was prepped and draped, and cefazolin was given. Sharp dissection and Bovie cautery were used. "
        "An appendectomy was performed. The incision was irrigated, then closed with nylon sutures."
    )
    events = events_engine.annotate(text).events
    assert [it.text for it in events if it.type == "TREATMENT"] == ["cefazolin", "appendectomy"]


@pytest.mark.parametrize(
    ("text", "events"),
    [
        ("The scope passed the ascending colon.", []),
        ("She is on the unit, and is out.", []),
        ("He has a heart murmur. he is well.", ["heart murmur"]),
        ("Drug      Problem\nAspirin     gout\nHeparin     fever", ["Aspirin", "gout", "Heparin", "fever"]),
        ("She has gout.\nKeywords: gout, fever", ["gout"]),
    ],
)
def test_an_event_is_a_whole_phrase_and_no_more(events_engine, text, events):
    assert [it.text for it in events_engine.annotate(text).events] == events


def test_a_story_tells_of_tests_where_a_list_of_vital_signs_does_not(events_engine):
    def tests(text):
        return [it.text for it in events_engine.annotate(text).events if it.type == "TEST"]

    assert tests("On arrival his blood pressure was 70/40.") == ["blood pressure"]
    assert tests("VITAL SIGNS: Blood pressure 118/68, pulse 70.") == []


def test_a_slip_of_the_pen_hides_no_problem(events_engine):
    assert [it.text for it in events_engine.annotate("He has pnuemonia.").events] == ["pnuemonia"]


def test_a_list_that_a_pack_disables_stays_empty(write_pack):
    engine = Engine.load(write_pack("disable DrugClassSynonym", "extends: shipped"), only="events", measure=False)
    assert [it.concept for it in engine.annotate("She is on chemo.").events] == ["chemo"]


def test_a_combination_is_not_named_as_one_of_its_drugs(events_engine):
    concepts = [it.concept for it in events_engine.annotate("She uses Tobradex and Vicks.").events]
    assert concepts == ["tobramycin-dexamethasone", "vicks"]
