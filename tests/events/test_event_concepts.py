import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine import Engine
from tr_engine.document import Document, Event
from tr_engine.errors import InputError
from tr_engine.events.stage import code_index

COLUMNS = ["concept_id", "concept_name", "domain_id", "vocabulary_id", "standard_concept", "concept_code"]
CONCEPTS = [
    [11, "furosemide", "Drug", "RxNorm", "S", "4603", ""],
    [12, "Lasix", "Drug", "RxNorm", "", "202991", ""],
    [21, "Pneumonia", "Condition", "SNOMED", "S", "233604007", ""],
    [22, "Pneumonia", "Condition", "SNOMED", "", "1", "D"],
    [23, "Pneumonia", "Condition", "ICD10CM", "", "J18.9", ""],
    [31, "Dyspnea, unspecified", "Condition", "SNOMED", "S", "267036007", ""],
    [41, "Potassium", "Drug", "RxNorm", "S", "8588", ""],
    [42, "Potassium", "Measurement", "LOINC", "S", "2823-3", ""],
    [51, "Cold", "Condition", "SNOMED", "S", "51", ""],
    [52, "Cold", "Condition", "SNOMED", "S", "52", ""],
]


def event_at(engine, text, word):
    (event,) = [it for it in engine.annotate(text).events if word in it.text]
    return event


def write_tables(folder, delimiter="\t"):
    def line(row):
        return delimiter.join(f'"{it}"' if delimiter in str(it) else str(it) for it in row) + "\r\n"

    folder.mkdir(exist_ok=True)
    (folder / "CONCEPT.csv").write_text("".join(map(line, [[*COLUMNS, "invalid_reason"], *CONCEPTS])))
    synonyms = [["CONCEPT_ID", "CONCEPT_SYNONYM_NAME"], [31, "Dyspnea"]]
    (folder / "concept_synonym.csv").write_text("".join(map(line, synonyms)), encoding="utf-8-sig")
    return folder


@pytest.mark.parametrize(
    ("text", "word", "concept"),
    [
        ("She was given IV Lasix.", "Lasix", "furosemide"),
        ("He takes Imbruvica.", "Imbruvica", "ibrutinib"),
        ("We stopped the Pip/Tazo.", "Tazo", "piperacillin-tazobactam"),
        ("He is on a heparin drip.", "heparin", "heparin"),
        ("She takes metoprolol succinate.", "metoprolol", "metoprolol"),
        ("The vanc level was high.", "vanc", "vancomycin level"),
        ("She began mFOLFOX6.", "FOLFOX", "folfox"),
        ("He had a lap chole.", "chole", "laparoscopic cholecystectomy"),
        ("She developed severe AKI.", "AKI", "acute kidney injury"),
        ("He has a 12 mm nodule.", "nodule", "12 mm nodule"),
        ("He has had fevers.", "fevers", "fever"),
        ("CT of the chest was done.", "CT", "chest computed tomography"),
        ("A chest CT was done.", "CT", "chest computed tomography"),
        ("She has pain in the L knee.", "pain", "left knee pain"),
        ("He has verapamil-induced bradycardia.", "verapamil", "verapamil"),
        ("She was intubated.", "intubated", "intubation"),
        ("He passed away.", "passed", "death"),
        ("We pronounced him dead.", "dead", "death"),
    ],
)
def test_an_event_has_a_plain_name(events_engine, text, word, concept):
    assert event_at(events_engine, text, word).concept == concept


@pytest.mark.parametrize(
    "opening", ["She has chronic mesenteric ischemia (CMI).", "She has CMI (chronic mesenteric ischemia)."]
)
def test_an_abbreviation_that_the_note_defines_is_an_event_with_its_full_name(events_engine, opening):
    last = events_engine.annotate(f"{opening} We operated for her CMI.").events[-1]
    assert (last.text, last.type, last.concept) == ("CMI", "PROBLEM", "chronic mesenteric ischemia")


def test_an_abbreviation_is_spelt_out_by_its_type(events_engine):
    events = [Event("a", 0, 3, "CEA", "TEST"), Event("b", 8, 11, "CEA", "TREATMENT")]
    named = events_engine.annotate(Document("n", "CEA and CEA", events=events)).events
    assert [it.concept for it in named] == ["carcinoembryonic antigen", "carotid endarterectomy"]


def test_a_linguists_synonym_is_found_and_named(write_pack):
    pack = write_pack('words DrugSynonym +=\n  zorblatide = "zorb"\n', "extends: shipped")
    event = event_at(Engine.load(pack, only="events", measure=False), "He was given zorb.", "zorb")
    assert (event.type, event.concept) == ("TREATMENT", "zorblatide")


@pytest.mark.parametrize(
    ("text", "verb", "objects"),
    [
        ("Heparin and aspirin were stopped.", "stopped", ["Heparin", "aspirin"]),
        ("CT showed a mass and an effusion.", "showed", ["mass", "effusion"]),
        ("We stopped heparin, and warfarin was given.", "stopped", ["heparin"]),
        ("Her fever resolved after ceftriaxone.", "resolved", ["fever"]),
        ("Foley removed.", "removed", ["Foley"]),
        ("She denies nausea or vomiting.", "denies", ["nausea", "vomiting"]),
    ],
)
def test_a_mere_verb_is_joined_to_its_objects(events_engine, text, verb, objects):
    events = {it.id: it for it in events_engine.annotate(text).events}
    (told,) = [it for it in events.values() if it.text == verb]
    assert (told.concept, [events[it].text for it in told.objects]) == (None, objects)


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_a_vocabulary_gives_codes(cli, tmp_path, delimiter):
    (tmp_path / "note.txt").write_text("She took Lasix for pneumonia, SOB and a cold sore. Potassium was normal.")
    folder = write_tables(tmp_path / "omop", delimiter)
    result = cli("annotate", tmp_path / "note.txt", "--vocabulary", folder, "--format", "jsonl")
    assert [it.get("codes") for it in json.loads(result.out)["events"]] == [
        {"RxNorm": "4603"},
        {"ICD10CM": "J18.9", "SNOMED": "233604007"},
        {"SNOMED": "267036007"},
        None,
        {"LOINC": "2823-3"},
    ]


def test_given_concepts_and_codes_are_kept_and_a_tie_gives_no_code(tmp_path):
    engine = pickle.loads(pickle.dumps(Engine.load(only="events", measure=False, vocabulary=write_tables(tmp_path))))
    events = [
        Event("a", 0, 3, "PNA", "PROBLEM", codes={"SNOMED": "7", "UMLS": "C1"}),
        Event("b", 5, 9, "pill", "TREATMENT", concept="Furosemide"),
        Event("c", 11, 15, "cold", "PROBLEM"),
    ]
    pneumonia, pill, cold = engine.annotate(Document("n", "PNA, pill, cold", events=events)).events
    assert pneumonia.codes == {"ICD10CM": "J18.9", "SNOMED": "7", "UMLS": "C1"}
    assert (pill.concept, pill.codes, cold.codes) == ("Furosemide", {"RxNorm": "4603"}, None)
    assert code_index(engine.runtime).standard_id(pill.codes) == 11


def test_a_vocabulary_is_indexed_once_and_again_when_it_changes(tmp_path, caplog):
    folder = write_tables(tmp_path)
    for _ in range(2):
        Engine.load(only="events", measure=False, vocabulary=folder)
    with (folder / "CONCEPT.csv").open("a") as file:
        file.write("61\tGout\tCondition\tSNOMED\tS\t90560007\t\n")
    engine = Engine.load(only="events", measure=False, vocabulary=folder)
    assert caplog.text.count("indexing the vocabulary") == 2
    assert event_at(engine, "He has gout.", "gout").codes == {"SNOMED": "90560007"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no CONCEPT.csv here"),
        ("id,name\n", r"CONCEPT.csv:1: no column concept_id"),
        (",".join(COLUMNS) + "\n1,a,Drug,RxNorm,S,1\n2,b\n", r"CONCEPT.csv:3: this row has 2 columns"),
        (",".join(COLUMNS) + "\nx,a,Drug,RxNorm,S,1\n", r"CONCEPT.csv:2: concept_id must be a whole number"),
    ],
)
def test_a_bad_vocabulary_is_refused_with_its_line(tmp_path, content, message):
    if content:
        (tmp_path / "CONCEPT.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        Engine.load(only="events", measure=False, vocabulary=tmp_path)


PIECES = [
    "stopped",
    "showed",
    "Lasix",
    "and",
    "severe",
    "pain",
    "of the",
    "knee",
    "(",
    ")",
    "CMI",
    "AB",
    "-",
    "/",
    ".",
    "\n",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=15), st.sampled_from([" ", ""]))
def test_objects_are_named_events_of_the_same_note(events_engine, pieces, gap):
    events = events_engine.annotate(gap.join(pieces)).events
    named = {it.id for it in events if it.concept}
    assert all(it.concept for it in events if it.type in ("PROBLEM", "TEST", "TREATMENT"))
    assert all(it.concept is None and named.issuperset(it.objects) for it in events if it.objects)
