"""Hospital notes whose header or operation no word list names."""

import pytest

STAY = "Admit date: 5/4/2021\nDischarge date: 5/14/2021\n\n"

LAST_VALUE = {
    "an operation known only by its count": (STAY + "The femur was cabled on 5/6. She sat up on POD 2.", "2021-05-08"),
    "an operation cannot precede the stay": (
        STAY + "Pain began three days before admission. The gallbladder came out. He ate on POD 1.",
        "2021-05-05",
    ),
    "a count gives the day of writing": ("POD 3 colectomy (9/13/2010)\nVomited yesterday.", "2010-09-15"),
    "a summary opens with its admission": (
        "Discharge summary\n\nOn October 9, 2004 he collapsed. He woke on the second hospital day.",
        "2004-10-10",
    ),
    "a service between verb and date": (
        "He was admitted to the renal service on 3/2/2016. He was dialysed on hospital day 3.",
        "2016-03-04",
    ),
    "a stay in words settles a short date": (
        "Admitted: 06-Jun-2023\nDischarged: 15-Jun-2023\n\nThe drain came out on 9/6.",
        "2023-06-09",
    ),
    "old history lends today no year": ("Admitted 12/28. Gout in 2015. As of today, 1/7, he is better.", "XXXX-01-07"),
}


@pytest.mark.parametrize(("text", "value"), LAST_VALUE.values(), ids=LAST_VALUE)
def test_last_time(timer, text, value):
    assert timer.annotate(text).times[-1].value == value
