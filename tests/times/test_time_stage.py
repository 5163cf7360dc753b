import datetime
import json
import shutil
from dataclasses import replace

import pytest

from tr_engine import Engine
from tr_engine.document import Document, Time
from tr_engine.errors import TrEngineError
from tr_engine.times.key_days import key_days

STAY = "Admit date: 3/4/2020\nDischarge date: 3/9/2020\nCourse: She underwent colectomy the next day. Ate on POD 2."
SMALL_PACK = """
words Unit
  day = "day" | "days"
words Way
  before = "ago" | "before"
  after = "later"
time offset -> DATE
  match amount:Number unit:Unit direction:Way
  match "the" ("next" | "following") unit:Unit -> amount=1, direction=after
time numeric_date -> DATE
  match month:1..12 "/" day:1..31 ("/" year:Number)?
time odd -> DATE
  match "odd" month:Word year:Word unit:Word amount:Word hour:Word
anchor story_moves_on -> previous
  when t.direction is after
  yes Bypass 4/26/2017. Weaned [the next day]. -> 2017-04-27
direction counting_up -> after
  when t.since is surgery
"""


def marked(text, *spans, written=None):
    times = [
        Time(f"m{number}", text.index(words), text.index(words) + len(words), words, kind, value=value)
        for number, (words, kind, value) in enumerate(spans)
    ]
    return Document("given", text, written, times, layers={"times"})


def test_each_value_says_why(timer):
    admission, _, next_day, count = timer.annotate(STAY).times
    assert (admission.kind, admission.anchor, admission.source.split()[1]) == ("absolute", None, "digit_date")
    assert (next_day.kind, next_day.anchor_id, next_day.direction) == ("relative", admission.id, "after")
    assert (count.anchor, count.anchor_id, count.value) == ("surgery", next_day.id, "2020-03-07")
    assert count.anchor_source.startswith("rule named_landmark (times/anchors.tr:")
    assert count.direction_source.startswith("rule ")


def test_the_date_of_writing_is_named_dct(timer):
    (time,) = timer.annotate("She fell on 2/27.", datetime.date(2024, 3, 1)).times
    assert (time.kind, time.anchor_id, time.direction) == ("incomplete", "DCT", "before")


def test_given_times_are_kept_and_filled_in(timer):
    text = "Seen on the feast day, 4/26/2017 being a guess. Two days later, 4/5, whenever. Also 1/1/2020."
    spans = [("the feast day", "DATE", "2017-06-24"), ("Two days later", "DATE", None), ("whenever", "DATE", None)]
    times = timer.annotate(marked(text, *spans)).times
    assert [(time.id, time.value) for time in times] == [
        ("m0", "2017-06-24"),
        ("m1", "2017-06-26"),
        ("m2", "XXXX-XX-XX"),
    ]


def test_a_given_type_settles_the_reading(timer):
    written = datetime.date(2024, 3, 1)
    text = "Return in two weeks."
    assert timer.annotate(marked(text, ("two weeks", "DURATION", None), written=written)).times[0].value == "P2W"
    assert timer.annotate(marked(text, ("two weeks", None, None), written=written)).times[0].value == "2024-03-15"


def test_a_given_span_is_read_with_the_words_after_it(timer):
    text = "Admit date: 3/4/2020\nDischarge date: 3/9/2020\nCourse: Walked the day before discharge."
    spans = [(words, "DATE", None) for words in ("3/4/2020", "3/9/2020", "the day before")]
    assert timer.annotate(marked(text, *spans)).times[-1].value == "2020-03-08"


def test_an_empty_layer_stays_empty(timer):
    assert timer.annotate(marked("Seen 4/26/2017.")).times == []


def test_only_times_gives_the_values_of_a_whole_run(timer, engine):
    whole_run = [replace(time, day=None, offset=None, key_day=None) for time in engine.annotate(STAY).times]
    assert timer.annotate(STAY).times == whole_run


def test_key_days(timer):
    days = key_days(timer.runtime.note(timer.annotate(STAY)))
    assert (str(days.admission.date), str(days.discharge.date), days.writing) == ("2020-03-04", "2020-03-09", None)
    assert ("surgery", "2020-03-05") in [(day.kind, str(day.date)) for day in days.landmarks]


def test_a_new_rule_and_a_new_kind_of_landmark_work_at_once(root, tmp_path, values):
    rules = shutil.copytree(root / "rules", tmp_path / "rules")
    (rules / "mine.tr").write_text(
        'landmark first_harvest -> harvest\n  match "harvested"\n'
        'time harvest_day -> DATE\n  match "crop day" amount:Number -> unit=day, since=harvest\n'
        'time sennight -> DATE\n  match "a sennight hence" -> amount=7, unit=day, direction=after\n'
    )
    text = "Cells were harvested on 3/4/2020. Seen 3/5/2020. Counted on crop day 3. Review a sennight hence."
    found = values(text, engine=Engine.load(rules, only="times"))
    assert (found["crop day 3"], found["a sennight hence"]) == ("2020-03-07", "2020-03-14")


def test_a_pack_of_a_few_rules(tmp_path, command, values):
    (tmp_path / "small.tr").write_text(SMALL_PACK)
    assert command("test", tmp_path).returncode == 0
    found = values("Bypass 4/26/2017. Weaned the next day, odd a b c d e.", engine=Engine.load(tmp_path, only="times"))
    assert list(found.values()) == ["2017-04-26", "2017-04-27", "XXXX-XX-XX"]


def test_the_command_needs_no_parser(command):
    result = command(
        "annotate", "-", "--only", "times", "--format", "jsonl", "--date", "2024-03-01", stdin="Fell yesterday."
    )
    assert json.loads(result.stdout)["times"][0]["value"] == "2024-02-29"


@pytest.fixture(scope="module")
def few_notes(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    for path in sorted((root / "corpus").glob("medicine-*.note"))[:20]:
        shutil.copy(path, folder)
    return folder


def test_the_papers_classifiers(timer, few_notes):
    settings = {"time-features": "B,D1,D2", "time-chi-square": "paper", "time-anchors": "paper"}
    trained = timer.train(few_notes, architecture="features", settings=settings)
    designs = [trained.runtime.model.parts[f"{task}.clinical"].design for task in ("anchor", "direction")]
    assert [(it.feature_groups, it.chi_square) for it in designs] == [
        (("B", "D1", "D2"), 7.88),
        (("B", "D1", "D2"), 9.58),
    ]
    relative = trained.annotate(STAY).times[2:]
    assert {time.anchor for time in relative} <= {"admission", "discharge", "previous", "previous_absolute"}
    assert {time.anchor_source for time in relative} == {"svm anchor"}


@pytest.mark.parametrize(
    ("name", "value"),
    [("time-features", "B,F"), ("time-chi-square", "3"), ("time-anchors", "some"), ("time-feature", "B")],
)
def test_a_wrong_setting_is_refused(timer, few_notes, name, value):
    with pytest.raises(TrEngineError, match="time-"):
        timer.train(few_notes, settings={name: value})
