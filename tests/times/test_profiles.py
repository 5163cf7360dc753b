import datetime

import pytest

from tr_engine import Corpus, Document, Engine, Time

WEDNESDAY = datetime.date(2011, 5, 4)


@pytest.fixture(scope="module")
def values():
    engines = {name: Engine.load(profile=name, only="times") for name in ("clinical", "news", "narrative")}
    return lambda profile, text: [time.value for time in engines[profile].annotate(text, WEDNESDAY).times]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The board met on Monday and will vote on Friday.", ["2011-05-02", "2011-05-06"]),
        ("Founded in 1990, it lost money last year and is now for sale.", ["1990", "2010", "PRESENT_REF"]),
        ("Sales rose in the third quarter of last year, the best since the 1980s.", ["2010-Q3", "198"]),
        ("A mill burned on Monday. It fell at 4 a.m.", ["2011-05-02", "2011-05-02T04:00"]),
        ("The 1960 U.S. census beat 1951's count.", ["1960", "1951"]),
        ("It closed three years after it opened.", ["P3Y"]),
        ("Nurses work 12 hours a day, and will for two to three years.", ["PT12H", "P1D", "P2Y", "P3Y"]),
        ("The mine shut at 6 p.m. on Monday.", ["2011-05-02T18:00", "2011-05-02"]),
        ("It has been shut for weeks and will stay shut until Tuesday.", ["PXW", "2011-05-10"]),
        ("Pilots voted on a strike for June, as they did in June.", ["2011-06", "2010-06"]),
        ("The firm showed on Tuesday the first model.", ["2011-05-03"]),
        ("She told the Sunday Times and USA Today that the Russell 2000 would fall.", []),
        ("The ferry runs every Friday.", ["XXXX-WXX-5"]),
    ],
)
def test_news_counts_from_the_day_of_writing(values, text, expected):
    assert values("news", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They sailed on 30 December 1641. Land was seen three days later.", ["1641-12-30", "1642-01-02"]),
        ("The siege began in November 1870. It ended in January.", ["1870-11", "1871-01"]),
        ("The army marched in 480 BC. It was beaten the following year.", ["BC0480", "BC0479"]),
        ("He was born in 1 BC and died two years later.", ["BC0001", "0002"]),
        (
            "In March 1936 the troops broke the pact signed in 1919. In July they left. In 1937 all was calm.",
            ["1936-03", "1919", "1936-07", "1937"],
        ),
        (
            "They met on 3 May 1700. The duke, who was crowned in 1697, left on 4 June.",
            ["1700-05-03", "1697", "1700-06-04"],
        ),
        (
            "War came in May 1741. They met on 2 June 1742. Guns fired at 7 p.m. The fort fell in July.",
            ["1741-05", "1742-06-02", "1742-06-02T19:00", "1742-07"],
        ),
        ("They landed in August 1807 and marched in April. Peace came in 1809.", ["1807-08", "1808-04", "1809"]),
        (
            "They landed in August 1807. Plans dated from April. It ended in October 1807.",
            ["1807-08", "1807-04", "1807-10"],
        ),
        ("The peace held for two centuries.", ["P2CE"]),
        ("Two days later the town fell.", ["XXXX-XX-XX"]),
    ],
)
def test_a_history_counts_from_its_own_dates(values, text, expected):
    assert values("narrative", text) == expected


LATER_DAYS = " They fought on 3 May, and again on 9 June."


@pytest.mark.parametrize(
    ("text", "last"),
    [
        # A section goes back before the years that the lead has summed up.
        ("The war ended on 5 May 1871.\n\nCauses\n\nThe quarrel began in March 1866." + LATER_DAYS, "1866-06-09"),
        # A look ahead does not move the story.
        ("On 2 April 1911 they rose. A vote was put off until December." + LATER_DAYS, "1911-06-09"),
        ("On 2 April 1911 they rose. Their chief would die in 1950." + LATER_DAYS, "1911-06-09"),
        # Nor does a look back.
        ("On 2 April 1911 they rose, against a law in force since 1880." + LATER_DAYS, "1911-06-09"),
        # A weekday settles the year.
        ("They met on 20 October 1981. They rose on Saturday 3 July.", "1982-07-03"),
        ("They met on 20 October 1981. They rose on Friday 3 July.", "1981-07-03"),
    ],
)
def test_a_history_is_dated_as_a_whole(values, text, last):
    assert values("narrative", text)[-1] == last


def test_a_section_that_goes_back_does_not_stop_the_year_from_turning(values):
    text = "It froze on 14 November 1854. They marched on 2 March.\n\nAt sea\n\nIn June 1854 it was calm."
    assert values("narrative", text) == ["1854-11-14", "1855-03-02", "1854-06"]


@pytest.mark.parametrize("opening", ["She ate bad fish", "Café meal", "Cafe\u0301 meal"])
def test_a_dated_note_goes_on_from_a_look_back_in_its_first_sentence(values, opening):
    assert values("clinical", f"{opening} yesterday. Two hours later she vomited.") == ["2011-05-03", "2011-05-03"]


def test_now_is_no_time_in_a_clinical_note(values):
    assert values("clinical", "She is now well.") == []


def test_the_tagger_finds_a_wording_that_no_rule_covers(tmp_path):
    def note(number):
        text = f"Note {number}. She slept until cockcrow and then ate."
        start = text.index("cockcrow")
        return Document(str(number), text, times=[Time("t1", start, start + 8, "cockcrow", "TIME")])

    shipped, text = Engine.load(only="times"), "Seen 3/14/2019. He slept until cockcrow and then left."
    shipped.train(Corpus("dawn", [note(it) for it in range(40)]), settings={"time-tagger": "on"}).save(tmp_path)
    tagged = Engine.load(model=tmp_path, only="times").annotate(text).times
    assert [(it.text, it.type, it.value) for it in tagged] == [
        ("3/14/2019", "DATE", "2019-03-14"),
        ("cockcrow", "TIME", "XXXX-XX-XXTXX:XX"),
    ]
    assert [it.text for it in shipped.annotate(text).times] == ["3/14/2019"]
