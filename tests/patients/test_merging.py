"""What a patient's notes come to, taken together."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tr_engine import Document, TrEngineError
from tr_engine.patients.records import to_record


@pytest.fixture
def merged(engine):
    def merge(*notes, **options):
        records = [{"id": f"n{at}", "date": it[:10], "text": it[11:]} for at, it in enumerate(notes, 1)]
        [timeline] = engine.timeline(records, patient="p", **options)
        return timeline

    return merge


def days(timeline, concept):
    return [(it.date, it.end_date) for it in timeline.find(concept)]


def test_many_names_are_one_operation(merged):
    timeline = merged(
        "2024-03-04 She had a lap chole today.",
        "2024-03-20 She has done well since her surgery.",
        "2024-09-02 Past surgical history: cholecystectomy.",
    )
    [entry] = timeline.find("cholecystectomy")
    assert (entry.date, [it.note for it in entry.mentions]) == ("2024-03-04", ["n1", "n2", "n3"])


def test_two_scans_two_courses_and_two_cycles_stay_apart(merged):
    timeline = merged(
        "2024-03-04 A chest CT today was clear. Prednisone was started on 2/20 and stopped today.",
        "2024-06-20 A chest CT on 6/18 was clear. Prednisone was restarted on 6/10.",
        "2024-08-30 Treatment history\n7/2/2024 cisplatin cycle 1\n7/23/2024 cisplatin cycle 2",
    )
    assert days(timeline, "tomography") == [("2024-03-04", None), ("2024-06-18", None)]
    assert days(timeline, "prednisone") == [("2024-02-20", "2024-03-04"), ("2024-06-10", None)]
    assert days(timeline, "cisplatin") == [("2024-07-02", None), ("2024-07-23", None)]


def test_one_note_dates_the_counts_of_another_in_either_order(merged):
    counts = "She is recovering from a colectomy. Heparin was started on POD 3."
    for notes in (
        ("2024-03-04 Procedure: colectomy.", f"2024-03-20 {counts}"),
        (f"2024-03-20 {counts}", "2024-06-03 She had a colectomy on 3/4/2024."),
    ):
        [heparin] = merged(*notes).find("heparin")
        assert (heparin.date, heparin.offset.kind, heparin.offset.days) == ("2024-03-07", "surgery", 3)


def test_a_course_has_its_start_its_stop_and_its_last_sighting(merged):
    notes = ["2024-03-08 Afebrile on day 5 of cefepime. Today is day 5 of cefepime.", "2024-03-10 Continue cefepime."]
    [going] = merged(notes[0].replace("Afebrile on day 5 of cefepime. ", ""), notes[1]).find("cefepime")
    assert (going.date, going.end_date, going.last_seen) == ("2024-03-04", None, "2024-03-10")
    assert days(merged(*notes, "2024-03-20 She completed 10 days of cefepime."), "cefepime") == [
        ("2024-03-04", "2024-03-13")
    ]


def test_a_plan_is_done_cancelled_or_still_due(merged):
    plan = "2024-03-04 A colonoscopy is scheduled for 3/12."
    [due] = merged(plan).entries
    assert (due.status, due.date, due.earliest) == ("planned", None, "2024-03-12")
    [done] = merged(plan, "2024-04-01 She underwent colonoscopy on 3/19.").entries
    assert (done.status, done.date, done.conflicts) == ("happened", "2024-03-19", [])
    [never] = merged(plan, "2024-04-01 The colonoscopy was cancelled.").entries
    assert (never.status, never.date) == ("cancelled", None)


def test_the_day_of_a_plan_is_no_fact(merged):
    timeline = merged("2024-03-04 A colectomy is scheduled for 3/12.", "2024-04-01 She is well s/p colectomy.")
    [entry] = timeline.find("colectomy")
    assert (entry.date, entry.likely_date) == (None, "2024-03-12")


def test_pasted_text_counts_from_its_first_note(merged):
    text = "The heparin drip was stopped yesterday for bleeding."
    [entry] = merged(f"2024-03-04 {text}", f"2024-03-09 Doing well. {text}").find("heparin")
    assert (entry.end_date, entry.conflicts) == ("2024-03-03", [])
    assert [it.copied_from for it in entry.mentions] == [None, "n1"]


def test_a_procedure_of_every_visit_is_no_copy(merged):
    text = "Procedure: paracentesis was performed today without any complication."
    timeline = merged(f"2024-03-04 {text}", f"2024-04-01 {text}")
    assert days(timeline, "paracentesis") == [("2024-03-04", None), ("2024-04-01", None)]


def test_an_order_is_a_start_only_if_it_runs_from_today(merged):
    [begun] = merged("2024-03-04 We will start warfarin today.").find("warfarin")
    assert (begun.status, begun.date) == ("happened", "2024-03-04")
    for order in ("We will start warfarin.", "We will start warfarin today if the scan is clear."):
        assert not any(it.happened for it in merged(f"2024-03-04 {order}").entries if it.concept == "warfarin")


def test_a_class_of_drug_stands_for_the_one_that_was_named(merged):
    timeline = merged(
        "2024-03-04 Cephalexin and prednisone were started today.", "2024-03-20 She finished the antibiotic on 3/10."
    )
    assert days(timeline, "cephalexin") == [("2024-03-04", "2024-03-10")]
    assert days(timeline, "prednisone") == [("2024-03-04", None)]


def test_a_time_counts_from_the_kind_of_note_that_it_names(merged):
    timeline = merged(
        "2024-03-04 Telephone encounter. She has a cough.",
        "2024-03-08 Clinic visit. She is no better.",
        "2024-06-20 A chest CT was done exactly two months after her phone call.",
    )
    assert days(timeline, "tomography") == [("2024-05-04", None)]


def test_a_record_beats_a_recollection_and_both_are_listed(merged):
    timeline = merged("2024-03-05 Colectomy yesterday.", "2024-09-10 He thinks that his colectomy was on March 14.")
    [entry] = timeline.find("colectomy")
    [conflict] = entry.conflicts
    told = [(it.value, it.source.note) for it in (conflict.kept, conflict.rejected)]
    assert (entry.date, told) == ("2024-03-04", [("2024-03-04", "n1"), ("2024-03-14", "n2")])
    assert timeline.for_review()[0] is entry


def test_a_date_that_is_told_twice_is_one_entry_and_a_conflict(merged):
    timeline = merged(
        "2024-03-04 Procedure: appendectomy. Warfarin was started today.",
        "2024-09-10 She had an appendectomy on 3/14/2024. Warfarin was started on 3/12/2024.",
    )
    found = [(it.concept, it.date, [each.rejected.value for each in it.conflicts]) for it in timeline.entries]
    assert found == [("appendectomy", "2024-03-04", ["2024-03-14"]), ("warfarin", "2024-03-04", ["2024-03-12"])]


def test_other_notes_show_that_the_day_comes_first(merged):
    timeline = merged("2023-10-25 Colonoscopy on 23/10/2023.", "2023-12-20 Gliclazide was started on 01/12.")
    assert days(timeline, "gliclazide") == [("2023-12-01", None)]


def test_undated_notes_keep_their_days_and_gain_no_dates(engine):
    note = Document("n", "She was admitted with a fever. Two days later a chest CT was done.", patient="p")
    [scan] = engine.timeline([note])[0].find("tomography")
    assert (scan.date, scan.likely_date, scan.day) == (None, None, 2)


def test_a_correction_moves_what_is_counted_from_it(merged, tmp_path):
    notes = "2024-03-04 Procedure: colectomy.", "2024-03-20 Heparin was started on POD 3. It was stopped on 3/15."
    table = tmp_path / "reviewed.csv"
    table.write_text("patient,item,date\np,Colectomy,2024-03-02\np,hip replacement,2019\n")
    timeline = merged(*notes, corrections=table)
    [operation], [added] = timeline.find("colectomy"), timeline.find("hip")
    assert (operation.date, operation.reviewed, operation.conflicts[0].rejected.value) == (
        *("2024-03-02", True, "2024-03-04"),
    )
    assert days(timeline, "heparin") == [("2024-03-05", "2024-03-15")]
    assert (added.earliest, added.latest, added.mentions) == ("2019-01-01", "2019-12-31", [])


def test_notes_with_no_patient_are_never_merged_by_guess(engine):
    with pytest.raises(TrEngineError, match="the columns are ward"):
        engine.timeline([{"text": "Well.", "ward": "4"}])


SENTENCES = (
    "Colectomy today.",
    "Heparin was started on POD 2.",
    "The heparin drip was stopped yesterday for bleeding.",
    "A CT on 3/2 showed an abscess.",
    "Day 3 of vancomycin.",
    "A colonoscopy is scheduled for 25/3/2024.",
    "She thinks that her colectomy was on 2/1.",
)


@pytest.fixture(scope="module")
def pool(engine):
    dates = (datetime.date(2024, 3, day) for day in (4, 9, 20))
    return [engine.annotate(Document(f"n{at}", text), date) for date in dates for at, text in enumerate(SENTENCES)]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(data=st.data())
def test_two_patients_never_touch_and_order_does_not_matter(engine, pool, data):
    def notes_of(patient):
        notes = [it.copy() for it in data.draw(st.lists(st.sampled_from(pool), min_size=1, max_size=6))]
        for note in notes:
            note.patient = patient
        return notes

    ours, theirs = notes_of("7"), notes_of("07")
    together = engine.timeline(data.draw(st.permutations(ours + theirs)))
    assert list(map(to_record, together)) == [to_record(engine.timeline(it)[0]) for it in (theirs, ours)]
    for entry in (it for timeline in together for it in timeline.entries):
        assert not (entry.date and entry.end_date) or entry.date <= entry.end_date
