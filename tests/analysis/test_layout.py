import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.analysis.note import Note
from tr_engine.analysis.ranges import Range
from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.document import Document

AS_SAVED = pytest.mark.parametrize("saved", [str, lambda text: text.replace("\n", "\r\n")], ids=["lf", "crlf"])


@pytest.fixture(scope="module")
def laid_out(pack):
    return lambda text: Note(Document("note", text), pack)


def place(note, words):
    start = note.document.text.index(words)
    return Range(*note.tokens.covering(start, start + len(words)))


def fact(note, name, words):
    return SPAN_FACTS.find(name).compute(note, place(note, words))


def written(note, tokens):
    return tokens and note.tokens.written(tokens.first, tokens.last)


@AS_SAVED
@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (
            "Medicine     Begun    Stopped\ndigoxin 125 mcg   2/3/21   4/5/21",
            {"digoxin": "item", "2/3": "start", "4/5": "end"},
        ),
        (
            "| Agent | From | To |\n|---|---|---|\n| digoxin | | 4/5/21 |\n| sotalol | 6/7/21 | |",
            {"4/5": "end", "6/7": "start"},
        ),
        (
            "Drug\tDose\tStart\tStop\ndigoxin\t\t2/3/21\t4/5/21\nsotalol\t80 mg\t6/7/21",
            {"2/3": "start", "6/7": "start"},
        ),
        ("Drug       Start      End\ndigoxin               4/5/21\nsotalol    6/7/21", {"4/5": "end", "6/7": "start"}),
        ("Drug   Start   End\ndigoxin 125 mcg   2/3/21", {"2/3": "start"}),
        ("Medication Sig Start Date End Date\ndigoxin one daily 2/3/21 4/5/21", {"2/3": "start", "4/5": "end"}),
        ("Drug,Start,End\ndigoxin,2/3/21,4/5/21", {"2/3": "start", "4/5": "end"}),
        ("Procedure Laterality Date\n• Mastectomy Left 2011\n• Tonsillectomy", {"2011": "date", "Tonsil": "item"}),
        ("Problem     Relation   Age of Onset\n• Glaucoma   Uncle   70", {"Uncle": "relation", "70": "age"}),
        ("Substance | Reaction\nLatex | wheeze\nShe takes digoxin.", {"Latex": "allergen", "digoxin": None}),
        ("Test     Value   Collected\nTSH      2.2     3 May 2021\nPlan: rest   now", {"3 May": "date", "rest": None}),
        (" Ferritin     12 (L)    05/03/2021", {"05/03": "date", "Ferritin": None}),
        ("START   digoxin 125 mcg\nSTOP    sotalol, aspirin", {"STOP": "status", "sotalol": None}),
        ("Drawn       K     Urea\n2/3/21      4.1   9", {"2/3": "date", "4.1": "other"}),
        ("Resolved Problems    Date of surgery\nhernia               2/3/21", {"hernia": "item", "2/3": "date"}),
        ("Drug      Start - End\ndigoxin   2/3/21 - 4/5/21", {"2/3": "date"}),
        ("Procedure Date\n• Biopsy 2010\n Done by Dr Roe\n• Mastectomy 2011", {"2011": "date"}),
        ("No allergies\nLives alone", {"Lives": None}),
        ("He fell.  She came.  They left on  Monday.", {"Monday": None}),
    ],
)
def test_a_cell_has_the_kind_of_its_column(laid_out, saved, text, columns):
    note = laid_out(saved(text))
    assert {words: fact(note, "column", words) for words in columns} == columns


@pytest.mark.parametrize(
    "text",
    [
        "        5/1    5/2\nUrea    9.1    7.7",
        "Test | 5/1 | 5/2\nUrea | 9.1 | 7.7",
        "Component 5/1 5/2\nUrea 9.1 7.7",
        "Component   Ref Range   5/1    5/2\nUrea        2-7                7.7",
    ],
)
def test_dates_may_head_the_columns(laid_out, text):
    note = laid_out(text)
    assert fact(note, "under_date", "7.7")
    assert written(note, note.layout.cell_at(place(note, "7.7").first).header) == "5/2"
    assert not fact(note, "in_dated_block", "Urea")


def test_a_row_knows_its_table(laid_out):
    note = laid_out("Drug | Status\ndigoxin | On hold")
    assert fact(note, "row_status", "digoxin") == ("on", "hold")
    assert fact(note, "row_columns", "digoxin") == ("item", "status")
    assert fact(note, "in_header_row", "Drug")


@AS_SAVED
@pytest.mark.parametrize(
    ("text", "dates"),
    [
        (
            "2/3/21  Staging\n   PET scan\n\n   biopsy\nShe is well.",
            {"PET": "2/3/21", "biopsy": "2/3/21", "well": None},
        ),
        (
            "2/3/21\nPET scan\n\nbiopsy\n4/5/21\nresection\n\nShe is well.",
            {"biopsy": "2/3/21", "resection": "4/5/21", "well": None},
        ),
        ("- May 2020: PET scan\n- 2021 - biopsy\nShe is well.", {"PET": "May 2020", "biopsy": "2021", "well": None}),
        ("02/03/21 0715 fell\n02/03/21 0900 sutured\nPLAN: rest", {"sutured": "02/03/21 0900", "rest": None}),
        ("Course:\n3 May 2021\n0715 fell\n1930 Sutured", {"fell": "3 May 2021", "Sutured": "3 May 2021"}),
        ("POD 1: walked.\nPOD 2: drain out.", {"drain": "POD 2"}),
        ("2/3: PET scan. Tolerated. 2/5: biopsy.", {"Tolerated": "2/3", "biopsy": "2/5"}),
        ("Bloods (2/3/21):\nurea 9\n\nShe is well.", {"urea": "2/3/21", "well": None}),
        ("2/3/21\nS: cough\nPlan: rest\n2/4/21\nS: fever\nPlan: fluids", {"rest": "2/3/21", "fluids": "2/4/21"}),
        ("[**2140-2-3**] 06:10AM urea 9\n<DATE>: biopsy", {"biopsy": "<DATE>"}),
        ("Medications as of 2/3/21:\ndigoxin", {"digoxin": None}),
        ("Admission Date:\n2/3/21\nService: Medicine", {"Service": None}),
        ("3 May 2021\n\nDear Dr Roe,\nHe had a stroke.", {"Dear": None, "stroke": None}),
        ("2/3/21: PET scan 2/5/21: biopsy. On 4/5/21 she fell.", {"PET": "2/3/21", "biopsy": "2/5/21", "fell": None}),
        ("Admission date\n2/3/21\nDischarge date\n2/9/21\nShe fell.", {"Discharge": None, "fell": None}),
        (
            "Timeline\nMay 2020\nBiopsy done.\n\n4 June 2020\nResection.",
            {"Biopsy": "May 2020", "Resection": "4 June 2020"},
        ),
        (
            "Date: 2/3/21\n  Test: PET\nVisit 2 (4/5/21)\n  biopsy\nWell.",
            {"PET": "2/3/21", "biopsy": "4/5/21", "Well": None},
        ),
        ("CXR 2/3:\nClear.\n.\nEcho (2/5): leak.\nWell.", {"Clear": "2/3", "leak": "2/5", "Well": None}),
        ("He was seen on\n2/3/21 with a cough.", {"cough": None}),
        ("3/7 Hx of cough\n5/5 strength", {"cough": None, "strength": None}),
    ],
)
def test_how_far_a_date_holds(laid_out, saved, text, dates):
    note = laid_out(saved(text))
    assert {words: written(note, note.layout.block_date(place(note, words).first)) for words in dates} == dates


@AS_SAVED
@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("☐ Rash  ☒ Wheeze\n[X] Gout\n( ) Angina", {"Rash": "no", "Wheeze": "yes", "Gout": "yes", "Angina": "no"}),
        ("Rash [ ]  Wheeze [x]", {"Rash": "no", "Wheeze": "yes"}),
        (
            "Rash: [ ] Yes [x] No\nGout: [x] Yes [ ] No\nAngina: [ ] Yes [ ] No",
            {"Rash": "no", "Gout": "yes", "Angina": "blank"},
        ),
        ("Rash  Yes [ ] No [x]", {"Rash": "no"}),
        ("Any rash?\n[x] Yes\n[ ] No", {"rash": "yes"}),
        (
            "Any rash? No.\nAny gout?\nA: Yes, twice\nAny angina?\nAny falls? Last May",
            {"rash": "no", "gout": "yes", "angina": "blank", "falls": "other"},
        ),
        (
            "Rash: N   Gout: Y\nAngina - denies\nStroke....No\nAsthma: Y/N",
            {"Rash": "no", "Gout": "yes", "Angina": "no", "Stroke": "no", "Asthma": "blank"},
        ),
        (
            "_X_ Rash   ___ Wheeze\nYes   Gout\nNo    Angina",
            {"Rash": "yes", "Wheeze": "no", "Gout": "yes", "Angina": "no"},
        ),
        ("Problem: gout, Stent: No", {"gout": None, "Stent": "no"}),
        ("Condition    Yes   No\nGout         X\nAngina             X", {"Gout": "yes", "Angina": "no"}),
        ("Procedure    Laterality   Date\nColectomy    None         2011", {"Colectomy": None}),
        ("CT: no bleed. Culture: negative. Likely ?sepsis.", {"CT": None, "Culture": None, "sepsis": None}),
    ],
)
def test_answers(laid_out, saved, text, answers):
    note = laid_out(saved(text))
    assert {words: fact(note, "answer", words) for words in answers} == answers


@pytest.mark.parametrize(
    ("lead", "placeholder", "kind"),
    [
        *(("Seen on", it, "masked_date") for it in ["___", "***", "XXXX", "[REDACTED]", "[***]", "DATE", "████"]),
        *(
            ("Seen", it, "masked_date")
            for it in ["<DATE>", "[DATE_2]", "{{date}}", "XX/XX/XXXX", "__/__/____", "03/XX/2020"]
        ),
        ("Seen", "[**Month/Day (2) 118**]", "masked_date"),
        ("Seen", "[**2140-2-3**]", "shifted_date"),
        ("Seen", "**DATE[Feb 03 2011]", "shifted_date"),
        ("Seen by", "[**Doctor Last Name 2011**]", "name"),
        ("Seen by", "<PERSON>", "name"),
        ("Lives in", "___", "blank"),
        ("Seen", "[patient declined]", None),
        ("Seen", "[sic]", None),
        ("A", "12-mm", None),
        ("Seen", "MM/DD/YYYY", "masked_date"),
    ],
)
def test_placeholders(laid_out, lead, placeholder, kind):
    note = laid_out(f"{lead} {placeholder} here. Well.")
    assert fact(note, "placeholder", placeholder) == kind
    assert fact(note, "masked_date_in_sentence", "here") == (kind == "masked_date")
    assert not fact(note, "masked_date_in_sentence", "Well")


def test_a_list_item_holds_what_is_indented_under_it(laid_out):
    note = laid_out("1. Gout\n   Rest the foot.\n   - colchicine\n2. Asthma\nShe agrees.")
    items = [written(note, note.layout.item_at(place(note, it).first)) for it in ("Rest", "colchicine", "agrees")]
    assert items == ["1. Gout\n   Rest the foot.\n   - colchicine", "- colchicine", None]


@pytest.mark.parametrize(
    "sentences",
    [
        ["No rash.", "Began digoxin on 2/3/2021.", "CT was clear.", "she left."],
        ["Dr.Roe grew E.Coli and wrote to Ann.Roe@clinic.example today."],
        ["Drug | Comment\n", "digoxin | to go on with\n", "sotalol | none"],
        ["0715 Found on the floor beside the bed by the night nurse\n", "0730 back in bed."],
    ],
)
def test_sentences_follow_the_layout(laid_out, sentences):
    note = laid_out("".join(sentences))
    assert [note.tokens.written(*it) for it in note.sentences] == [it.strip() for it in sentences]


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Family History\nActive Inpatient Prescriptions\ndigoxin", "medications"),
        ("Family History\nGout\nHealth Maintenance\ndigoxin", "other"),
        ("Allergies\nLatex\n\nHOME SITUATION\nHe has digoxin.", "other"),
        ("Allergies\nLatex\nOn arrival\n----------\ndigoxin", "other"),
        ("====== Medications ======\ndigoxin", "medications"),
        ("Medications as of 2/3/21\ndigoxin", "medications"),
        ("Labs (last 24 hours)\ndigoxin 1.1", "results"),
        ("PMH: gout\n\nHe presents with digoxin toxicity.", "other"),
        ("Medications\nAspirin\n\nFolic Acid\ndigoxin", "medications"),
    ],
)
def test_headings_with_no_colon(laid_out, text, section):
    assert fact(laid_out(text), "section", "digoxin") == section


PIECES = [
    *"|\t\n\n?:-,. ",
    "   ",
    "Drug",
    "Start",
    "Yes",
    "No",
    "2/3/21",
    "5/1",
    "0715",
    "[x]",
    "[ ]",
    "___",
    "[**",
    "**]",
    "<DATE>",
    "Plan",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_every_fact_has_a_value_on_any_text(laid_out, text):
    note = laid_out(text)
    for index in range(len(note.tokens)):
        for it in SPAN_FACTS.concrete():
            it.compute(note, Range(index, index + 1))
    starts = {first for first, _ in note.sentences}
    for row in note.layout.rows:
        assert row.first in starts
        assert all(row.first <= cell.first <= cell.last <= row.last for cell in row.cells)
    assert all(it.first <= it.date.first < it.date.last <= it.last for it in note.layout.blocks)
