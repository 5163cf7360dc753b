"""What holds of the days of any note, and the network against a solver that tries every day."""

import datetime
import itertools
import json
import re
from math import inf

from hypothesis import given, settings
from hypothesis import strategies as st

from tr_engine.dating.network import Edge, Network

OPENINGS = [
    "She was admitted with a five-day history of cough.",
    "Admission date: 3/10/1991\nHospital course: She had a fever.",
    "On 3/10/1991 she presented with a headache.",
]
SENTENCES = [
    "On examination she had a rash.",
    "A CT showed an abscess.",
    "Two days later she had a seizure.",
    "She had fallen a week earlier.",
    "Heparin was started on 3/12/1991.",
    "She subsequently underwent a colectomy.",
    "On POD 3 she was extubated.",
    "On hospital day 4 she began a 7-day course of ceftriaxone.",
    "An MRI three months later was normal.",
    "Heparin was stopped the next day.",
]
notes = st.builds(
    lambda first, rest: " ".join([first, *rest]),
    st.sampled_from(OPENINGS),
    st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=5, unique=True),
)
WRITTEN = datetime.date(1992, 6, 1)
quick = settings(max_examples=40, deadline=None, derandomize=True)


def days(document):
    return {(it.start, it.end): it.day for it in document.events if it.day is not None}


def check_days_against_dates(document):
    for event in document.events:
        if event.date and event.day is not None and document.origin.date and "X" not in event.date:
            date, origin = map(datetime.date.fromisoformat, (event.date, document.origin.date))
            assert (date - origin).days == event.day


def check_bounds(document):
    for event in document.events:
        if event.likely_day is not None:
            first, last = event.earliest_day, event.latest_day
            assert (-inf if first is None else first) <= event.likely_day <= (inf if last is None else last)
        if event.likely_date and "X" not in event.likely_date:
            assert (event.earliest or "") <= event.likely_date <= (event.latest or "9999")


@quick
@given(notes)
def test_a_date_for_an_undated_note_changes_no_day_that_it_had(engine, text):
    assert days(engine.annotate(text)).items() <= days(engine.annotate(text, WRITTEN)).items()


@quick
@given(notes)
def test_a_shift_of_28_years_changes_no_day(engine, text):
    later = engine.annotate(text.replace("1991", "2019"), WRITTEN.replace(year=2020))
    assert days(engine.annotate(text, WRITTEN)) == days(later)


@quick
@given(notes)
def test_days_agree_with_dates_and_guesses_lie_within_their_bounds(engine, text):
    document = engine.annotate(text, WRITTEN)
    check_days_against_dates(document)
    check_bounds(document)


def test_the_same_holds_of_real_reports(engine, shared_data):
    with (shared_data / "vaers-train.jsonl").open() as lines:
        reports = [json.loads(line)["notes"][0] for line in itertools.islice(lines, 40)]
    for report in reports:
        text, written = report["text"], datetime.date.fromisoformat(report["date"])
        document = engine.annotate(text, written)
        check_days_against_dates(document)
        check_bounds(document)
        if not re.search(r"[/.-]\d\d?[/.-]\d\d\b", text):  # short years are not shifted here
            shifted = re.sub(r"20(20|21)\b", lambda year: str(int(year[0]) + 28), text)
            assert days(document) == days(engine.annotate(shifted, written.replace(year=written.year + 28)))


nodes = st.integers(0, 3)
edges = st.builds(
    lambda a, b, lo, width: Edge(a, b, lo, lo + width), nodes, nodes, st.integers(-3, 3), st.integers(0, 3)
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(edges.filter(lambda it: it.source != it.target), max_size=7))
def test_the_network_accepts_and_bounds_as_a_search_of_all_days_does(added):
    network, solutions = Network(), [(0, *rest) for rest in itertools.product(range(-4, 5), repeat=3)]
    for node in (1, 2, 3):
        network.add(Edge(0, node, -4, 4))
    for edge in added:
        left = [it for it in solutions if edge.lo <= it[edge.target] - it[edge.source] <= edge.hi]
        assert network.add(edge) == bool(left)
        solutions = left or solutions
    for way, extreme in ((-1, min), (1, max)):
        limits = network.limits(0, way)
        assert [limits[node].days for node in range(4)] == list(map(extreme, zip(*solutions, strict=True)))
