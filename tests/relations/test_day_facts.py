"""What links know of the days, concepts and layout of their ends."""

import pytest

from tr_engine.formats.markup import parse_note
from tr_engine.relations.link_tasks import RELATION

COURSE = (
    "He had [heparin](e1 TREATMENT) from [3/4/2021](DATE) to [3/9/2021](DATE). A [CT](e2 TEST) was done on [{}](DATE)."
)
UNDATED = "She had an [appendectomy](e1 TREATMENT). [Three days later](DATE) she had a [CT](e2 TEST)."
DENIAL = "[ECG](e1 TEST) on [3/4/2021](DATE). On [3/6/2021](DATE) a [CT](TEST) showed no [clot](e2 PROBLEM NEG)."
TABLE = "Drug | Start | Stop\n[Cefazolin](e1 TREATMENT) | 3/4/2021 | {}\n[Heparin]({}TREATMENT) | 3/5/2021 | 3/8/2021"


@pytest.mark.parametrize(
    ("markup", "name", "expected"),
    [
        (COURSE.format("3/6/2021"), "sure_days_apart", 2),
        (COURSE.format("3/1/2021"), "days_apart", -3),
        (COURSE.format("3/6/2021"), "days_after_end(e1, e2)", -3),
        (COURSE.format("3/6/2021"), "e1.category", "drug"),
        (UNDATED, "days_apart", 3),
        (DENIAL, "days_apart", 2),
        (DENIAL, "sure_days_apart", None),
        ("A [CT](TEST) was done on [3/6/2021](DATE).", "gives_day(e2, e1)", True),
        ("A [CT](TEST) was done on [3/6/2021](DATE).", "gives_day(e1, e2)", False),
        ("We [stopped](OCCURRENCE) the [heparin](TREATMENT).", "tells_of(e1, e2)", True),
        ("We gave [Lasix](TREATMENT). He is on [furosemide](TREATMENT).", "concepts", "same"),
        ("He has [knee pain](PROBLEM). The [pain](PROBLEM) is dull.", "concepts", "within"),
        ("He has [knee pain](PROBLEM). The [cough](PROBLEM) is dry.", "layout", None),
        (TABLE.format("[3/9/2021](e2 DATE)", ""), "layout", "same_row"),
        (TABLE.format("3/9/2021", "e2 "), "layout", "other_row"),
    ],
)
def test_fact_values(fact_value, markup, name, expected):
    assert fact_value(markup, name) == expected


def test_training_sees_predicted_days_and_never_the_labelled_ones(untrained):
    source = "A [CT](e1 TEST {}) was done. An [MRI](e2 TEST {}) was done.\n-> e1 BEFORE e2\n"

    def facts(*labels):
        note = untrained.runtime.note(parse_note(source.format(*labels), "n"))
        [cases] = RELATION.cases(untrained.runtime, note)
        return {fact.name: cases.batch.column(fact) for fact in RELATION.facts if fact.group == "days"}

    assert facts("2020-03-04 day=0 HISTORICAL", "2020-06-04 day=92") == facts("", "")


def test_links_follow_the_days_against_the_order_of_telling(untrained):
    source = "[CT](e1 TEST) on [{}](t1 DATE) was clear. [MRI](e2 TEST) on [3/9/2021](t2 DATE) was clear.\n-> e1 ? e2"
    answers = [untrained.annotate(parse_note(source.format(day), "n")).links[0] for day in ("3/2/2021", "4/2/2021")]
    assert [link.type for link in answers] == ["BEFORE", "AFTER"]
