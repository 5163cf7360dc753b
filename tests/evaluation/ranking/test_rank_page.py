"""The page of `rank --format html`, in a browser."""

import pytest

pytestmark = pytest.mark.usefixtures("own_tasks")


@pytest.fixture
def open_page(browser, rank, tmp_path):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))

    def opened(pack, *arguments, **options):
        file = tmp_path / "report.html"
        file.write_text(rank(pack, "--format", "html", *arguments, **options).out, encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert faults == []


def names(page):
    return page.locator("#rules tbody td:first-child").all_inner_texts()


def test_the_table_sorts_and_searches(open_page, mood_pack):
    page = open_page(mood_pack)
    assert len(names(page)) == 13
    page.get_by_role("button", name="Accuracy").click()
    page.get_by_role("button", name="Accuracy").click()
    assert names(page)[:3] == ["stubborn", "tired", "quiet"]
    assert names(page)[-1] == "in_news"
    page.fill("#search", "SORE passes")
    assert names(page) == ["sore_a", "sore_b"]
    assert page.locator(".dot[data-rule]").count() == 2
    page.fill("#search", "nothing has this")
    assert page.inner_text("#count") == "0 rules"


def test_a_row_a_dot_and_the_summary_lead_to_cases(open_page, mood_pack):
    page = open_page(mood_pack)
    page.locator("#rules").get_by_role("button", name="calm").click()
    assert page.locator("#details .wrong mark").all_inner_texts() == ["calm alert"] * 2
    assert page.locator("#details .right").count() == 8
    page.locator(".dot", has_text="tired").click()
    assert page.inner_text("#details h2") == "tired"
    page.locator("#concerns summary").get_by_role("button", name="sore_b").click()
    assert "sore_a decides 9 of its cases" in page.inner_text("#details")
    page.keyboard.press("Escape")
    assert page.is_hidden("#details")


def test_moving_the_gate_shows_what_a_pack_with_that_gate_would_do(open_page, rank, mood_pack, write_pack):
    page = open_page(mood_pack)
    before = page.locator(".dot.active[data-rule]").count()
    page.locator("#gate").fill("10")
    moved = rank(write_pack((mood_pack / "my.tr").read_text(), "gate: {accuracy: 0.5}"), "--format", "json").report
    active, decided = sum(row["active"] for row in moved["rules"]), moved["tasks"][0]["decided"]
    assert f"At 50%, {active} rules would be active, deciding {decided} cases." in page.inner_text("#gate-effect")
    assert page.locator(".dot.active[data-rule]").count() == before + 1
    assert "NaN" not in page.inner_html("#curve")


def test_the_table_follows_the_gate(open_page, mood_pack):
    page = open_page(mood_pack)
    row = page.locator("#rules tr", has_text="tired")
    assert "below gate" in row.inner_text()
    page.locator("#gate").fill("10")
    assert ("passes" in row.inner_text(), row.get_attribute("class")) == (True, "")


def test_the_chosen_rule_is_in_the_address_and_a_conflict_leads_to_its_cases(open_page, mood_pack):
    page = open_page(mood_pack)
    page.fill("#search", "(my.tr:2)")
    assert names(page) == ["tired"]
    page.fill("#search", "")
    page.locator("#rules").get_by_role("button", name="alert").click()
    page.reload()
    assert (page.url.endswith("#mood/alert"), page.inner_text(":focus")) == (True, "alert")
    page.locator("#details").get_by_role("button", name="2 cases").click()
    assert page.locator("#details .case mark").all_inner_texts() == ["calm alert"] * 2
    page.go_back()
    assert page.inner_text("#details h2") == "alert"


def test_every_wrong_case_can_be_reached_and_gives_the_right_answer(open_page, write_pack, write_moods, mood_rule):
    page = open_page(write_pack(mood_rule("calm", "GOOD", "calm")), corpus=write_moods({"calm": (1, 45)}))
    page.locator("#rules").get_by_role("button", name="calm").click()
    page.get_by_role("button", name="Show all 45").click()
    assert page.locator("#details .wrong", has_text="the right answer is BAD").count() == 45


def test_notes_and_rules_stay_text(open_page, write_pack, write_moods, mood_rule):
    text = "calm </script><b id=bold>x</b> <!-- & {{ 7 }}"
    pack = write_pack("# <i id=slanted>y</i>\n" + mood_rule("calm", "GOOD", "calm"))
    page = open_page(pack, corpus=write_moods({text: (4, 0)}))
    page.locator("#rules").get_by_role("button", name="calm").click()
    assert page.locator("#details mark").first.inner_text() == text
    assert page.locator("#bold, #slanted").count() == 0


def test_changes_and_a_corpus_without_labels(open_page, write_pack, mood_rule, mood_pack, tmp_path):
    page = open_page(mood_pack, "--against", write_pack(mood_rule("calm", "GOOD", "calm")))
    assert "Broken: 12" in page.inner_text("#changes")
    (tmp_path / "plain.txt").write_text("Nothing is marked.")
    page = open_page(mood_pack, corpus=tmp_path / "plain.txt")
    assert "no labels" in page.inner_text("#summary")
