import datetime
import io
from dataclasses import replace
from itertools import pairwise

import pytest

from tr_engine import Document, Event
from tr_engine.patients.corrections import read_corrections
from tr_engine.views.note_formats import stream_writer

HOSTILE = '<script>window.ran = 1</script> <img src="x" onerror="window.ran = 1"> </div></article> &amp; -->'


@pytest.fixture(scope="module")
def stay(engine, root):
    return engine.annotate((root / "examples/note.txt").read_text())


@pytest.fixture
def show(browser, tmp_path):
    """Open a page of documents. It must log no error, and ask for nothing but itself."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.endswith("/page.html") or faults.append(request.url))

    def open_page(*documents, source=None):
        writer, path = stream_writer("html"), tmp_path / "page.html"
        path.write_text(source or writer.header + "".join(map(writer.render, documents)) + writer.footer)
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def many_events():
    days = [str(datetime.date(2023, 12, 1) + datetime.timedelta(number // 3)) for number in range(160)]
    events = [
        Event(f"e{at}", 10 * at, 10 * at + 9, f"event {at:03}", "TEST", date=days[at], end_date=days[at + at % 2 * 9])
        for at in range(150)
    ]
    return Document("long", " ".join(event.text for event in events), events=events)


def test_a_date_shows_its_anchor_and_rule(show, stay):
    page = show(stay)
    page.locator("mark", has_text="the next day").click()
    time = next(time for time in stay.times if time.text == "the next day")
    details = page.inner_text(".details")
    assert all(part in details for part in ("Sun 31 Dec 2023", time.source, time.anchor_source, "12/30"))
    assert page.locator("mark.related", has_text="12/30").count() == 1


def test_an_event_shows_its_reasons_and_links(show, stay):
    page = show(stay)
    event = next(event for event in stay.events if event.text == "extubated")
    page.locator(".chart tr", has_text="extubated").locator(".track").click()
    details = page.inner_text(".details")
    assert "She was extubated the next day." in details and '"the next day" is 31 Dec 2023.' in details
    page.locator(".details summary").click()
    assert event.source not in details and event.source in page.inner_text(".details")
    assert page.inner_text("mark.selected") == "extubated"
    page.locator(".details [data-item]", has_text="the next day").click()
    assert page.inner_text("mark.selected") == "the next day"


def test_what_did_not_happen_is_not_drawn(show, stay):
    page = show(stay)
    for words in ("chest pain", "colon cancer", "Colonoscopy", "bleeding"):
        assert words in page.inner_text(".set-apart") and words not in page.inner_text(".chart")


def test_markup_in_a_note_stays_text(show, stay):
    event = Event(HOSTILE, 0, len(HOSTILE), HOSTILE, HOSTILE, HOSTILE, date=HOSTILE, reasons=[HOSTILE])
    page = show(Document(HOSTILE, HOSTILE, events=[event]), stay)
    page.locator("mark").first.click()
    assert page.locator(".text").all_text_contents() == [HOSTILE, stay.text]
    assert HOSTILE in page.locator(".details").first.inner_text()
    assert (page.evaluate("window.ran"), page.locator("script").count(), page.locator("img").count()) == (None, 1, 0)
    policy = page.get_attribute("meta[http-equiv]", "content")
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_the_keyboard_reaches_everything(show, stay):
    page = show(stay)
    page.locator("[data-zoom]").last.focus()
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("mark.selected") == "cholecystectomy"
    for key in ("Tab", "Tab", "Home", "ArrowRight"):
        page.keyboard.press(key)
    assert page.inner_text("mark.selected") == page.inner_text(":focus") == stay.mentions()[1].text
    page.keyboard.press("Escape")
    assert page.locator(".selected").count() == 0


def test_150_events_stay_readable(show):
    page = show(many_events())
    boxes = "items => items.map(item => item.getBoundingClientRect().toJSON())"
    labels = page.eval_on_selector_all(".ticks span", boxes)
    assert len(labels) > 3 and all(left["right"] < right["left"] for left, right in pairwise(labels))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator("mark").last.click()
    for selector in (".axis", "tr button.selected", ".details"):
        assert 0 <= page.locator(selector).first.bounding_box()["y"] < 720


def test_every_printed_sheet_names_its_note_or_patient(show, patient):
    pypdf = pytest.importorskip("pypdf")
    printed = show(replace(many_events(), id="ward-7"), patient).pdf()
    *notes, last = (" ".join(it.extract_text().split()) for it in pypdf.PdfReader(io.BytesIO(printed)).pages)
    assert len(notes) > 2 and all("ward-7" in it for it in notes) and "Patient p1" in last and "ward-7" not in last
    assert " ".join(notes).count("event 149") == 2


def lane(page, name):
    return page.locator("tr.event", has_text=name)


def test_a_guess_is_drawn_differently_and_the_marks_have_a_key(show, patient):
    page = show(patient)
    fill = "shape => getComputedStyle(shape).backgroundColor"
    guess, fact = (lane(page, name).locator(".shape").evaluate(fill) for name in ("tomography", "biopsy"))
    assert guess == "rgb(255, 255, 255)" != fact
    assert [page.locator(f".axis .{kind}:visible").count() for kind in ("admission", "discharge", "writing")] == [
        1,
        1,
        2,
    ]
    assert all(words in page.inner_text(".key") for words in ("a guess", "admission", "discharge", "day of writing"))
    left, mark = (
        lane(page, "biopsy").locator(".shape").bounding_box(),
        page.locator(".axis .writing").last.bounding_box(),
    )
    assert abs(left["x"] + left["width"] / 2 - mark["x"] - mark["width"] / 2) < 1


def test_the_chart_zooms_from_years_to_days(show, patient):
    page = show(patient)
    assert lane(page, "hip").locator(".off-left").count() == 1
    page.click("[data-zoom=all]")
    assert page.locator(".chart .off-left").count() == 0 and "2020" in page.locator(".ticks span").all_inner_texts()
    lane(page, "biopsy").locator("button").click()
    page.click("[data-zoom=days]")
    assert "Apr 2023" in page.inner_text(".ticks") and "8" in page.locator(".ticks span").all_inner_texts()


def test_an_entry_opens_its_sentences_and_focus_follows_the_note(show, patient):
    page = show(patient)
    lane(page, "piperacillin").locator("button").click()
    page.locator(".details .quote", has_text="was stopped on 4/7").first.click()
    assert page.inner_text(":focus") == "Zosyn" and page.inner_text(".note:visible") == patient.notes[1].text
    page.select_option(".notes", index=0)
    assert page.inner_text(":focus") == patient.notes[0].text


def test_a_reviewer_saves_corrections(show, patient, tmp_path):
    patient.patient = "=p1"
    page = show(patient)
    page.click("[data-action=next]")
    assert "computed tomography" in page.inner_text(".details h2")
    page.keyboard.press("Enter")
    page.click("[data-action=next]")
    for typed in ("2023-02-30", "2023-04-09", "2023-04-03"):
        assert page.inner_text("[role=status]") == "2 of 9 reviewed"
        page.fill(".details [name=date]", typed)
        page.keyboard.press("Enter")
    with page.expect_download() as download:
        page.click("[data-action=save]")
    download.value.save_as(tmp_path / "corrections.csv")
    assert [(it.name, it.date, it.end_date) for it in read_corrections(tmp_path / "corrections.csv")["=p1"]] == [
        ("biopsy", "2023-04-08", None),
        ("computed tomography", "2023-03-31", None),
        ("piperacillin-tazobactam", "2023-04-03", "2023-04-07"),
    ]


def test_markup_in_a_patients_record_stays_text(show, patient):
    entry = patient.entries[2]
    patient.patient = patient.notes[0].id = entry.key = entry.concept = entry.mentions[0].sentence = HOSTILE
    page = show(patient)
    page.locator(".disputed button").click()
    assert HOSTILE in page.inner_text(".details .quote")
    assert (page.evaluate("window.ran"), page.locator("script").count(), page.locator("img").count()) == (None, 1, 0)


def test_each_of_several_notes_has_its_own_details(show, stay):
    page = show(many_events(), stay)
    page.select_option("nav select", index=1)
    assert page.evaluate("document.activeElement === document.querySelectorAll('article')[1]")
    page.locator("article").last.locator("mark", has_text="extubated").click()
    assert ["extubated" in text for text in page.locator(".details").all_inner_texts()] == [False, True]


def test_a_notebook_shows_the_same_view(show, stay):
    frame = show(source=f"<meta charset=utf-8>{stay._repr_html_()}").frame_locator("iframe")
    frame.locator("mark", has_text="the next day").click()
    assert "Sun 31 Dec 2023" in frame.locator(".details").inner_text()
