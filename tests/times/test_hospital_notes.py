"""Hospital notes whose header or operation no word list names."""

import pytest

STAY = "Admit date: 5/4/2021\nDischarge date: 5/14/2021\n\n"

LAST_VALUE = {
    "an operation known only by its count": (STAY + "The femur was cabled on 5/6. She sat up on POD 2.", "2021-05-08"),
    "an operation cannot precede the stay": (
        STAY + "Pain began three days before admission. The gallbladder came out. He ate on POD 1.",
        "2021-05-05",
    ),
    "a count that would precede the stay runs from its first day": (
        STAY + "A mole was biopsied on 4/20. The flank was tidied up. He ate on POD 1.",
        "2021-05-05",
    ),
    "a count cannot pass the day of its report": (
        "Procedure date: 6/10/2021\nIndications: A rod was put in on May 20. It broke on postoperative day 9.",
        "2021-05-29",
    ),
    "a plain verb tells of the operation": (
        STAY + "The cyst was taken out on 5/6. She walked on 5/7. She ate on POD 2.",
        "2021-05-08",
    ),
    "listed operations start from the first": (
        STAY + "Ops: 5/5 colectomy; 5/10 washout\n\nHe was slow to wake and needed oxygen. He bled on POD 2.",
        "2021-05-07",
    ),
    "naming a listed operation reaches it": (
        STAY + "Ops: 5/5 colectomy; 5/10 washout\n\nHe bled on POD 2. The washout went well. He ate on POD 2.",
        "2021-05-12",
    ),
    "a daily note names only its operation's day": ("Date: 5/9/2021\n\nNew liver 5/4. He ate on POD 2.", "2021-05-06"),
    "a count with nothing done stays unknown": ("Seen on 3/4/2020 for a cough. He ate on POD 2.", "XXXX-XX-XX"),
    "a range runs into the next month": (STAY + "He had a rash from April 24 to the 3rd.", "2021-05-03"),
    "a stay of two months is read as written": ("Admit date: 1/4/2021\nDischarge date: 3/4/2021", "2021-03-04"),
    "but not in a British note": ("Admit date: 1/4/2021\nDischarge date: 3/4/2021\nGP to check.", "2021-04-03"),
    "a story goes on past the day of a visit": (
        "Seen on 3/4/2021 for pain that began two days earlier. The next day it was gone.",
        "2021-03-05",
    ),
    "a look back dates no later admission": (
        "Date: 5/9/2021\nHe fell a year ago. He was admitted for a repair. He ate on hospital day 2.",
        "XXXX-XX-XX",
    ),
    "operations jotted in the course follow one another": (
        STAY + "Course: Lobectomy on 5/5. Washout on 5/9. He ate on POD 2.",
        "2021-05-11",
    ),
    "a row of unknown fields": ("Opened 5/4/2021. Closed 5/14/2021.\n\nHe ate on hospital day 3.", "2021-05-06"),
    "a visitor's arrival is no admission": (
        STAY + "Course: He bled on 5/8. Surgery was consulted. He was scoped the next day.",
        "2021-05-09",
    ),
    "a new paragraph ends the history": (
        STAY + "Radiation ended on March 3.\n\nA stent was the plan, done the same day.",
        "2021-05-04",
    ),
    "a transfer before the rehabilitation stay": (
        STAY + "He had a fusion on 4/20. He had a fever on POD 3 and a clot two days before transfer.\n\n"
        "On our unit he worked hard with the therapists, and learned to dress, wash and climb a flight of stairs.",
        "2021-05-02",
    ),
    "a title lends its year": ("Warfarin log 2019\nMar 4 INR 3.1. Held it yesterday.\nMar 8 INR 2.2.", "2019-03-08"),
    "a summary within a progress note": (
        "Date: 5/9/2021\nAdmit date: 5/4/2021\nInterval: He fell yesterday.\nSummary: Pneumonia.",
        "2021-05-08",
    ),
    "a weekday jotted after the discharge": (
        "Born 5/4/2021 at term and fed well from the start. No jaundice.\nDischarged 5/7/2021. Midwife Monday.",
        "2021-05-10",
    ),
    "a count that drops starts from what was done": (
        STAY + "Colectomy on 5/5. He bled on POD 3. A pump was implanted on 5/10. He ate on POD 1.",
        "2021-05-11",
    ),
    "an operation on two days": (STAY + "He was debrided on 5/5 and 5/7. He ate on POD 2.", "2021-05-09"),
    "intensive care starts only its own count": (
        "Admit date: 5/4/2021\nICU admit date: 5/8/2021\nDischarge date: 5/14/2021\n\nHe ate on hospital day 2.",
        "2021-05-05",
    ),
    "a log of time stamps": ("5/4/2021 2300 Resting well.\n5/5/2021 0615 He fell yesterday.", "2021-05-04"),
    "a past date is not months ahead": ("Date: 8/6/2021\n\nAdmitted 7/27. Thin since April 4.", "2021-04-04"),
    "a count gives the day of writing": ("POD 3 colectomy (9/13/2010)\nVomited yesterday.", "2010-09-15"),
    "an opening date is not taken for the admission": (
        "Discharge summary\n\nOn October 9, 2004 he collapsed. He woke on the second hospital day.",
        "XXXX-XX-XX",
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
    "an operation of the history does not displace the header's": (
        "Procedure date: 3/10/2020\nHe underwent a hernia repair on 11/20. He ate on POD 2.",
        "2020-03-12",
    ),
    "a transplant keeps its count through a reoperation": (
        STAY
        + "She underwent a liver transplant on 5/5 and a washout on 5/8. A scan on post-transplant day 7 was good.",
        "2021-05-12",
    ),
    "the first night is that of the operation": (
        STAY + "He had a colectomy on 5/6. Sick on the first night.",
        "2021-05-06TNI",
    ),
    "dates that wait on one another take the year of the stay": (
        "Stroke summary. She was admitted on July 7, 2020. On hospital day 3 she walked. A line was put in on 7/19. "
        "She left on the 24th.",
        "2020-07-24",
    ),
    "a running record takes the year of its admission": (
        "He was admitted on 8/6/2023 with gout.\n8/8: slept badly last night.\n8/9: no pain. Home Friday.",
        "2023-08-11",
    ),
    "a label that says today": ("Admit date: 1/26/2020. Today's date: 2/3/2020.\nScan tomorrow.", "2020-02-04"),
    "a past stay is not the note's": ("Clinic 3/27/2025\nWas inpatient 3/9 to 3/12. Fell Tuesday.", "2025-03-25"),
    "small hours follow a late one": (
        "Night note 2/28/2023\nCalled at 23:40. CT was done at 00:35.",
        "2023-03-01T00:35",
    ),
    "a pluperfect does not move the story": (
        "She was admitted on July 7, 2020. She had had a fit on July 4. A drain was placed that evening.",
        "2020-07-07TEV",
    ),
    "a range of two months": (STAY + "He took steroids March 19-April 30.", "2021-04-30"),
}


@pytest.mark.parametrize(("text", "value"), LAST_VALUE.values(), ids=LAST_VALUE)
def test_last_time(timer, text, value):
    assert timer.annotate(text).times[-1].value == value
