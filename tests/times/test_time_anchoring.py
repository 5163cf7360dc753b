import pytest

from tr_engine import Engine

HEADERS = [
    "Admission Date :\n03/04/2021\nDischarge Date :\n03/09/2021",
    "DISCHARGE DATE: 2021-03-09\nADMISSION DATE: 2021-03-04",
    "ADMIT DT 03/04/21   DISCH DT 03/09/21",
    "ADMISSION DATE :\n20210304\nDISCHARGE DATE :\n20210309",
    "Admitted    Discharged    Service\n03/04/21    03/09/21      Medicine",
    "| Admitted | Discharged |\n|---|---|\n| 3/4/2021 | 3/9/2021 |",
    "Admission/Discharge: 3/4/2021 / 3/9/2021",
    "Admission Date: [**2021-3-4**] Discharge Date: [**2021-3-9**]",
    "DATE OF ADMISSION:,  03/04/2021,DATE OF DISCHARGE: , 03/09/2021,",
    "Stay: 4-9 March 2021",
    "In: Thu 3/4/21  Out: Tue 3/9",
    "Check-in 3/4/21, check-out 3/9/21",
    "Date admitted ..... 04.03.2021\nDate released ..... 09.03.2021",
    "Date of admission: 04/03/2021\nDate of discharge: 09/03/2021",
    "Discharge summary\nShe was admitted on March 4, 2021 and went home on March 9.",
]
BODY = "\n\nHPI: She fell two days ago.\nHospital course: She walked on hospital day 2. Follow up in two weeks."


@pytest.mark.parametrize("header", HEADERS)
def test_the_stay_is_read_from_any_header(values, header):
    assert list(values(header + BODY).values())[-3:] == ["2021-03-02", "2021-03-05", "2021-03-23"]


def test_a_stay_crosses_new_year(values):
    found = values(
        "Admitted 12/29/2023. Colectomy was done on 12/30. She was extubated the next day, "
        "and the drain came out on postoperative day 3."
    )
    assert list(found.values())[1:] == ["2023-12-30", "2023-12-31", "2024-01-02"]


def test_a_stay_with_no_discharge_lends_its_year_near_new_year(values):
    found = values("Admission Date: 12/29/2023\nHOSPITAL COURSE:\nColectomy on 12/30.")
    assert found["12/30"] == "2023-12-30"


@pytest.mark.parametrize("placeholder", ["9999-12-31", "0001-01-01"])
def test_a_placeholder_for_an_unknown_date_dates_nothing(timer, placeholder):
    note = timer.annotate("She fell yesterday. X-ray on 3/14/21.", placeholder)
    assert [time.value for time in note.times] == ["XXXX-XX-XX", "2021-03-14"]


def test_a_second_operation_restarts_the_count(values):
    found = values(
        "He underwent CABG on 3/2/2020. On POD 2 he bled and returned to the operating room. Extubated on POD 1."
    )
    assert (found["POD 2"], found["POD 1"]) == ("2020-03-04", "2020-03-05")


def test_a_dated_count_corrects_the_convention(values):
    found = values("Born 6/8/2023. Bilirubin peaked on DOL 2 (6/10). Home on DOL 4.")
    assert found["DOL 4"] == "2023-06-12"
    assert values("Born 6/8/2023. Home on DOL 4.")["DOL 4"] == "2023-06-11"


def test_a_dated_count_dates_its_landmark_backwards(values):
    found = values("She had a colectomy that night. Fever on POD 1. On POD 3 (12/9/2007) she ate.")
    assert (found["that night"], found["POD 1"]) == ("2007-12-06TNI", "2007-12-07")


def test_a_restated_offset_dates_the_one_before(values):
    found = values("Two days later he bled. Six days later (March 22, 2013) he came to us.")
    assert found["Two days later"] == "2013-03-16"


def test_the_count_in_a_daily_note_is_today(values):
    assert (
        values("Surgery note\nPOD 4, doing well.\nThe drain came out on POD 2.", "2024-03-01")["POD 2"] == "2024-02-28"
    )


@pytest.mark.parametrize(
    ("text", "wording", "value"),
    [
        ("She delivered on 7/1/1996. Fever on postpartum day 2.", "postpartum day 2", "1996-07-03"),
        ("Stem cells were infused on 10/5/2021. Fever on day +7.", "day +7", "2021-10-12"),
        ("Cycle 1 began 8/10/2022. Cycle 2 began 9/7/2022. Rash on C2D8.", "C2D8", "2022-09-14"),
        ("He fell on 11/22/2007. Seen 11/30/2007. Dizzy two days before the fall.", "two days before", "2007-11-20"),
        (
            "Cefazolin was started on 8/22/2011. Seen 8/23/2011. Rash on day 4 of cefazolin.",
            "day 4",
            "2011-08-25",
        ),
    ],
)
def test_landmarks(values, text, wording, value):
    assert values(text)[wording] == value


def test_the_story_resumes_after_an_aside(values):
    found = values("She was admitted on 3 May 2016. She had had a stroke in 2009. A rash appeared two days later.")
    assert found["two days later"] != "2009-XX-XX"
    found = values("Admit date: 3/4/2020\nDischarge date: 3/9/2020\nHPI: A stent in 2015. A Holter on 2/14 was normal.")
    assert found["2/14"] == "2020-02-14"


@pytest.mark.parametrize(
    "history", ["DOB: 2/3/1950.", "PMH: CABG on 3/4/1998.\nHPI:", "History of a stent on 3/4/1998."]
)
@pytest.mark.parametrize(
    "wording", ["yesterday", "two days ago", "last Friday", "hospital day 3", "three days prior to admission", "3/14"]
)
def test_an_undated_note_borrows_no_date(values, history, wording):
    *_, value = values(f"{history} She is well. A cough began on {wording}.").values()
    assert value.startswith("XXXX")


def test_a_month_gives_no_day(values):
    assert values("In March 2012 he was admitted. Two days later he fell.")["Two days later"] == "2012-XX-XX"


def test_a_yearless_note_counts_all_the_same(values):
    found = values("Adm 12/30   D/C 1/6\nCourse: Appendectomy was done the next day. She ate on POD 2.")
    assert (found["the next day"], found["POD 2"]) == ("XXXX-12-31", "XXXX-01-02")


def test_a_log_crosses_midnight(values):
    assert values("ED record 07/04/96\n2330 X-ray.\n0015 Splinted.")["0015"] == "1996-07-05T00:15"


@pytest.mark.parametrize("sentence", ["He was better the next day. ", "the next day "])
def test_a_chain_of_five_thousand(timer, sentence):
    times = timer.annotate("Seen on 2001-01-01. " + sentence * 5000).times
    assert (len(times), times[-1].value) == (5001, "2014-09-10")


@pytest.mark.parametrize(("setting", "value"), [(None, "2021-03-04"), (True, "2021-04-03"), (False, "2021-03-04")])
def test_day_first_by_setting(values, setting, value):
    engine = Engine.load(only="times", day_first=setting)
    assert values("Seen 03/04/2021 and 3/25/2021.", engine=engine) == {"03/04/2021": value, "3/25/2021": "2021-03-25"}
