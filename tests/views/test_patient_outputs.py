import csv
import io
import json
import sqlite3

import pytest

from tr_engine import to_frame
from tr_engine.patients.corrections import read_corrections
from tr_engine.views.frames import write_parquet
from tr_engine.views.note_nlp import write_note_nlp

# The fields of NOTE_NLP in the OMOP CDM 5.4: type or greatest length, and whether each is required.
NOTE_NLP = {
    "note_nlp_id": ("integer", True),
    "note_id": ("integer", True),
    "section_concept_id": ("integer", False),
    "snippet": (250, False),
    "offset": (50, False),
    "lexical_variant": (250, True),
    "note_nlp_concept_id": ("integer", False),
    "note_nlp_source_concept_id": ("integer", False),
    "nlp_system": (250, False),
    "nlp_date": ("date", True),
    "nlp_datetime": ("datetime", False),
    "term_exists": (1, False),
    "term_temporal": (50, False),
    "term_modifiers": (2000, False),
}
NOTES = """id,patient,date,text
1,a,2023-04-03,She was admitted on 4/1/2023. Vancomycin was started on 4/2/2023. She denied chest pain.
2,b,2023-05-01,He underwent a colectomy on 4/28/2023.
"""


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def note_nlp(*timelines):
    write_note_nlp(timelines, file := io.BytesIO(), None)
    return table(file.getvalue().decode())


def test_the_table_gives_a_course_its_notes_and_its_conflict(patient, written):
    text = " ".join(written("table", patient, width=140).replace("=", "").split())
    assert text.startswith("Patient p1, 2 notes, 2023-04-03 to 2023-04-08 Past history in 2015 hip replacement")
    assert "~2023-03-31 computed tomography 101: A CT found an abscess." in text
    assert "2023-04-02 piperacillin-tazobactam (until 2023-04-07) 101: Zosyn was started on 4/2." in text
    assert "cancelled drainage" in text.partition("Not known to have happened")[2]
    assert "2023-04-02 (note 101) is kept, and 2023-04-03 (note 102) is not" in text
    assert "102: Zosyn, begun on 4/3" in text.partition("Conflicts")[2]


def test_what_a_later_note_calls_history_keeps_its_place(patient, written):
    patient.entries[3].historical = True
    assert "2023-04-02 abscess" in " ".join(written("table", patient).partition("Timeline")[2].split())


def test_csv_is_least_sure_first_and_keeps_a_guess_out_of_date(patient, written):
    rows = table(written("csv", patient))
    assert [row["concept"] for row in (*rows[:2], rows[-1])] == [
        "computed tomography",
        "piperacillin-tazobactam",
        "biopsy",
    ]
    assert [rows[0][key] for key in ("date", "likely_date", "when")] == ["", "2023-03-31", "~2023-03-31"]
    assert json.loads(rows[1]["codes"]) == {"RxNorm": "74169"} and "2023-04-03 (note 102)" in rows[1]["conflicts"]


def test_only_the_reviewed_rows_of_the_csv_are_corrections(patient, written, tmp_path):
    rows = table(written("csv", patient))
    rows[0]["date"], rows[1]["reviewed"] = "2023-04-01", "yes"
    with (path := tmp_path / "reviewed.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    assert [it.entry for it in read_corrections(path)["p1"]] == [row["entry"] for row in (*rows[:2], rows[-1])]


def test_a_frame_and_parquet_hold_the_same_rows(patient):
    parquet = pytest.importorskip("pyarrow.parquet")
    pytest.importorskip("pandas")
    write_parquet([patient, patient], file := io.BytesIO())
    stored, frame = parquet.read_table(io.BytesIO(file.getvalue())), to_frame([patient, patient])
    assert stored.column_names == list(frame.columns) and stored["concept"].to_pylist() == list(frame.concept)
    assert stored["codes"][2].as_py() == list(frame.codes[2].items()) == [("RxNorm", "74169")]
    assert stored["mentions"][2].as_py() == frame.mentions[2]
    assert list(to_frame([]).columns) == stored.column_names and frame.day.dtype == "Int64"


def test_note_nlp_loads_into_the_published_table(patient):
    patient.entries[0].mentions[0].text = patient.entries[0].mentions[0].sentence = "=long " * 200
    checks = {"integer": "typeof({0}) IN ('integer', 'null')", "date": "date({0}) IS {0}", "datetime": "{0} IS NULL"}
    columns = (
        f'"{name}" {"integer" if kind == "integer" else "text"} {"NOT NULL" * needed} CHECK '
        + f"({checks.get(kind, f'length({{0}}) <= {kind}')})".format(f'"{name}"')
        for name, (kind, needed) in NOTE_NLP.items()
    )
    database, rows = sqlite3.connect(":memory:"), note_nlp(patient, patient)
    database.execute(f"CREATE TABLE note_nlp ({', '.join(columns)}, PRIMARY KEY (note_nlp_id))")
    cells = [[it or None for it in row.values()] for row in rows]
    database.executemany(f"INSERT INTO note_nlp VALUES ({','.join('?' * len(NOTE_NLP))})", cells)
    database.close()
    assert list(rows[0]) == list(NOTE_NLP) and len(rows) == 22


def test_note_nlp_states_only_facts(patient):
    rows = {row["lexical_variant"]: row for row in note_nlp(patient)}
    assert {words for words, row in rows.items() if row["term_exists"] == "N"} == {
        *("Biopsy", "fever", "Drainage", "stroke")
    }
    assert "date=" not in rows["CT"]["term_modifiers"] + rows["Biopsy"]["term_modifiers"]
    assert {"date=2023-04-02", "RxNorm=74169"} < set(rows["Zosyn"]["term_modifiers"].split(","))
    assert [rows[words]["term_temporal"] for words in ("Hip replacement", "biopsy", "Gout")] == ["past", "present", ""]


def test_the_bundle_is_fhir_r4(patient, written):
    models = pytest.importorskip("fhirclient.models.bundle")
    for timelines in ((), (patient,)):
        bundle = json.loads(written("fhir", *timelines))
        assert models.Bundle(bundle, strict=True).as_json() == bundle
    addresses = [it["fullUrl"] for it in bundle["entry"]]
    assert len(set(addresses)) == len(addresses)
    assert {it["resource"]["subject"]["reference"] for it in bundle["entry"][2:]} == {addresses[1]}


def test_the_bundle_states_only_facts(patient, written):
    text = written("fhir", patient)
    resources = (it["resource"] for it in json.loads(text)["entry"][3:])
    named = {(it.get("code") or it["medicationCodeableConcept"])["text"]: it for it in resources}
    assert "2023-03-31" not in text and "stroke" not in named
    assert named["fever"]["verificationStatus"]["coding"][0]["code"] == "refuted"
    assert named["drainage"]["status"] == "not-done" and named["hip replacement"]["performedDateTime"] == "2015"
    assert named["abscess"]["onsetPeriod"] == {"end": "2023-04-02"}
    drug = named["piperacillin-tazobactam"]
    assert drug["effectivePeriod"] == {"start": "2023-04-02", "end": "2023-04-07"}
    assert drug["medicationCodeableConcept"]["coding"] == [
        {"system": "http://www.nlm.nih.gov/research/umls/rxnorm", "code": "74169"}
    ]


@pytest.fixture
def notes(tmp_path):
    (tmp_path / "notes.csv").write_text(NOTES)
    return tmp_path / "notes.csv"


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("out.txt", b"Patient a"),
        ("out.csv", b"\xef\xbb\xbfpatient,concept"),
        ("out.html", b"<!DOCTYPE"),
        ("out.json", b'{"resourceType": "Bundle"'),
        ("out.parquet", b"PAR1"),
    ],
)
def test_the_suffix_chooses_the_format(cli, notes, name, opening):
    if name.endswith("parquet"):
        pytest.importorskip("pyarrow")
    assert cli("timeline", notes, "-o", notes.with_name(name)).status == 0
    assert notes.with_name(name).read_bytes().startswith(opening)
    assert {it.name for it in notes.parent.iterdir()} == {"notes.csv", name}


def test_note_nlp_has_the_sites_concept_ids_and_resumes(cli, notes, tmp_path):
    (vocabulary := tmp_path / "omop").mkdir()
    (vocabulary / "CONCEPT.csv").write_text(
        "concept_id\tconcept_name\tdomain_id\tvocabulary_id\tconcept_code\tstandard_concept\n"
        "77\tvancomycin\tDrug\tRxNorm\t11124\tS\n"
    )
    line = "timeline", notes, "--format", "omop", "--vocabulary", vocabulary, "-o", tmp_path / "note_nlp.csv"
    notes.write_text(NOTES + "3,c,no date,Gout.\n")
    assert cli(*line).status == 1
    notes.write_text(NOTES + "3,c,2023-06-01,He has gout.\n")
    assert cli(*line, "--resume").status == 0
    rows = table((tmp_path / "note_nlp.csv").read_text())
    assert [row["note_nlp_id"] for row in rows] == [str(at + 1) for at in range(len(rows))]
    assert {row["note_id"] for row in rows} == {"1", "2", "3"}
    assert {row["lexical_variant"] for row in rows if row["note_nlp_concept_id"] == "77"} == {"Vancomycin"}
    assert not list(tmp_path.glob(".*"))


def test_an_edited_csv_corrects_the_next_run(cli, notes):
    edited = notes.with_name("edited.csv")
    edited.write_text(cli("timeline", notes, "--format", "csv").out.replace(",2023-04-28,", ",2023-04-27,", 1))
    rows = table(cli("timeline", notes, "--format", "csv", "--corrections", edited).out)
    assert [(it["concept"], it["date"]) for it in rows if it["reviewed"]] == [("colectomy", "2023-04-27")]


def test_parquet_needs_a_file(cli, notes):
    result = cli("timeline", notes, "--format", "parquet")
    assert result.status and "name it with -o" in result.err
