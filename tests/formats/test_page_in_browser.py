import datetime
from itertools import pairwise

import pytest

from tr_engine import Document, Event
from tr_engine.formats.writing import stream_writer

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
    page.locator(".chart tr", has_text="extubated").locator("td").click()
    details = page.inner_text(".details")
    assert event.reasons and all(reason in details for reason in event.reasons)
    assert page.inner_text("mark.selected") == "extubated"
    page.locator(".details button", has_text="the next day").click()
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
    for key in ("Tab", "Enter", "ArrowRight"):
        page.keyboard.press(key)
    assert page.inner_text("mark.selected") == page.inner_text(":focus") == stay.mentions()[1].text
    page.keyboard.press("Escape")
    assert page.locator(".selected").count() == 0
    page.locator(".legend input").last.focus()
    for key in ("Tab", "End"):
        page.keyboard.press(key)
    assert page.inner_text("mark.selected") == stay.times[-1].text


def test_150_events_stay_readable(show):
    page = show(many_events())
    boxes = "items => items.map(item => item.getBoundingClientRect().toJSON())"
    labels = page.eval_on_selector_all(".axis .number", boxes)
    assert all(left["right"] < right["left"] for left, right in pairwise(labels))
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator("mark").last.click()
    for selector in (".axis", "tr .selected", ".details"):
        assert 0 <= page.locator(selector).first.bounding_box()["y"] < 720


def test_print_shows_the_whole_note(show):
    page = show(many_events())
    page.set_viewport_size({"width": 800, "height": 200})
    page.emulate_media(media="print")
    assert page.eval_on_selector(".note", "note => note.scrollHeight == note.clientHeight")
    assert page.locator(".chart tr.event:not(.ended):visible").count() == 150


def test_each_of_several_notes_has_its_own_details(show, stay):
    page = show(many_events(), stay)
    page.select_option("nav select", index=1)
    page.locator("article").last.locator("mark", has_text="extubated").click()
    assert ["extubated" in text for text in page.locator(".details").all_inner_texts()] == [False, True]


def test_a_notebook_shows_the_same_view(show, stay):
    frame = show(source=f"<meta charset=utf-8>{stay._repr_html_()}").frame_locator("iframe")
    frame.locator("mark", has_text="the next day").click()
    assert "Sun 31 Dec 2023" in frame.locator(".details").inner_text()
