"""In a note with no year, early January comes after late December."""

from tr_engine import Document, Link, Time


def test_what_will_be_done_in_january_is_planned(engine):
    document = engine.annotate("Admitted 12/28. She had a CT on 12/30. She will have a colonoscopy on 1/15.")
    assert [(event.text, event.happened) for event in document.events[1:]] == [("CT", True), ("colonoscopy", False)]


def test_the_admission_comes_before_the_discharge(engine):
    text = "Admission Date: 12/28\nDischarge Date: 1/3\nShe fell."
    assert engine.annotate(Document("n", text, links=[Link("ADMISSION", "DISCHARGE")])).links[0].type == "BEFORE"


def test_two_dates_are_linked_in_their_order(engine):
    times = [Time("t1", 5, 10, ""), Time("t2", 23, 26, "")]
    given = Document("n", "Seen 12/28. Seen again 1/3.", times=times, links=[Link("t1", "t2")])
    assert engine.annotate(given).links[0].type == "BEFORE"
