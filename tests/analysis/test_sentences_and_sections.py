import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.analysis.sentences import LONGEST_SENTENCE

# A bar marks each place where a new sentence starts.
ANY_CASE = [
    "Seen by Dr. Roe on Sep. 8 for pain. |He takes Lasix 20 mg p.o. b.i.d. |She does not.",
    "Cultures grew E. coli at 10 a.m. on Monday. |At 11 p.m. she fell.",
    "He saw Dr . Roe on 3/4 . |She left .",
    "Admission Date :\n10/08/2016\n|Discharge Date :\n\n10/12/2016\n|Service : Medicine",
    "Medications:\n|1. Aspirin 81 mg daily\n|2. Metoprolol 25 mg\n|3) Insulin",
    "Diagnoses: |1. Gout |2. Asthma",
    "1. Extubated on day 2. |He did well.",
    "- fever\n|- cough",
    "No pain.,|HISTORY: ,|The patient fell.,|1. Gout,|2. Asthma,|PLAN:, |Rest.",
    "He was admitted on\n3/14 and improved by postoperative day\n3. |He went home.",
    "Na 140   K 4.1\n|Hgb 9.8   Plt 210\n|Cr 1.1   BUN 20",
    'He said "it hurts." |Why? |Nobody knew... |He left.',
    "Fever of 39°C. |Cultures were sent.|The rash faded.",
    "HPI:\n|66 yo man with three days of cough and fever.",
]
PROSE = (
    "This retired welder had been short of breath for three weeks when his daughter brought him to Mercy Hospital "
    "on March 3. An echocardiogram performed two days later showed a large effusion, and Cardiology drained 900 ml "
    "that same evening. He recovered quickly and went home on colchicine four days after the procedure."
)


def starts(note):
    return [note.tokens.starts[first] for first, _ in note.sentences]


def marked(note):
    text, cuts = note.document.text, starts(note)[1:]
    return "|".join(text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True))


@pytest.mark.parametrize(
    "form", [str, str.upper, lambda text: text.replace("\n", "\r\n")], ids=["plain", "caps", "crlf"]
)
@pytest.mark.parametrize("expected", ANY_CASE)
def test_sentences(read, expected, form):
    assert marked(read(form(expected.replace("|", "")))) == form(expected)


@pytest.mark.parametrize("form", [str, str.upper])
@pytest.mark.parametrize("width", range(40, 110, 7))
def test_hard_wrapping_changes_nothing(read, width, form):
    assert read(form(textwrap.fill(PROSE, width))).sentences == read(PROSE).sentences


def test_breaks_are_the_sentences_that_start_lines(read):
    note = read("He fell. She came on\nMonday.\nThey left.,Rest followed.")
    assert [note.tokens.lower[index] for index in note.breaks] == ["they", "rest"]


def test_a_run_on_sentence_is_cut_after_commas(read):
    note = read("then he had more pain, " * 400)
    assert len(note.sentences) > 5
    assert all(
        last - first <= LONGEST_SENTENCE and note.tokens.lower[last - 1] == "," for first, last in note.sentences
    )


def test_sections(read):
    note = read(
        "Admitted: 3/4\nHPI: Cough.\nPast Medical History\nGout.\nPETS:\nA cat.\nPertinent physical exam:\nP: 72\n"
        "Lungs:\nClear.\nHospital course. He improved.\nSocial: wife visited.\nDischarge medications: none"
    )
    found = [(section.name, note.tokens.written(*section.heading)) for section in note.sections]
    assert found == [
        ("none", ""),
        ("history", "HPI"),
        ("past_history", "Past Medical History"),
        ("other", "PETS"),
        ("exam", "Pertinent physical exam"),
        ("course", "Hospital course"),
        ("discharge", "Discharge medications"),
    ]
    assert note.section_at(note.tokens.lower.index("wife")).name == "course"


def test_a_heading_with_no_colon_opens_a_section_where_commas_stand_for_line_breaks(read):
    note = read("ALLERGIES: , Latex.,CURRENT MEDICATIONS,1. Aspirin.,PLAN,Rest.")
    assert [section.name for section in note.sections] == ["allergies", "medications", "plan"]


def test_an_abbreviation_in_capitals_among_small_letters_ends_its_sentence(read):
    expected = "She walked with PT. |Heparin was stopped for pt. Jones."
    assert marked(read(expected.replace("|", ""))) == expected


def test_a_heading_word_in_prose_opens_nothing(read):
    note = read("We discussed the\nplan\nwith her. She has a family history: her aunt had gout.")
    assert [section.name for section in note.sections] == ["none"]


@given(st.text() | st.lists(st.sampled_from([*".,:?)\n\r -#", "1", "2", "Plan", "dr", "a", "The", "²"])).map("".join))
def test_sentences_and_sections_cover_any_text(read, text):
    note = read(text, None)
    everything = list(range(len(note.tokens)))
    assert all(first < last for first, last in note.sentences)
    assert [index for first, last in note.sentences for index in range(first, last)] == everything
    assert [index for section in note.sections for index in range(section.first, section.last)] == everything
    assert set(note.breaks) <= {first for first, _ in note.sentences}


@pytest.mark.parametrize(
    ("text", "word", "section"),
    [
        ("FH: 28 cm\nTrace edema.", "edema", "other"),
        ("FH: 2 sisters with gout.", "gout", "family"),
        ("FAMILY HISTORY:\nMother had gout.\nMENTAL STATUS: Paranoid.", "paranoid", "other"),
        ("FH: gout.\nWound: red.", "red", "other"),
        ("FH: gout. Presents with cough.", "cough", "other"),
        ("Family history: gout.\n\nA rash came up.", "rash", "other"),
        ("Family history: Gout. Asthma. Also stroke.", "stroke", "family"),
        ("Family history:\nCancer: breast\nCardiac: father had angina", "angina", "family"),
        ("Family history: Father had gout. He was admitted with sepsis.", "sepsis", "family"),
        ("Allergies: latex. Started heparin.", "heparin", "other"),
        ("Allergies: latex. Given codeine, she gets hives.", "codeine", "allergies"),
        ("Gout of the left knee was drained.orthopedic, gout, left knee, drained,", "orthopedic", "keywords"),
        ("Gout of the left knee was drained.history and phy., gout, left knee, drained", "phy", "keywords"),
        ("She is unwell.has fever, cough, chills, nausea", "cough", "none"),
    ],
)
def test_a_section_holds_only_what_belongs_to_it(read, text, word, section):
    note = read(text)
    assert note.section_at(note.tokens.lower.index(word)).name == section
