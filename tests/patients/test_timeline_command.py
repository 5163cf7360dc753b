"""`timeline`, and the table of corrections in `evaluate` and `train`."""

import csv
import json

import pytest

from tr_engine import Corpus, TrEngineError
from tr_engine.patients import records
from tr_engine.patients.corrections import read_corrections


@pytest.fixture
def cohort(root):
    return root / "examples/cohort/notes.csv"


def entry(path, patient, concept):
    return next(it for it in records.read(path) if it.patient == patient).find(concept)[0]


def test_annotated_input_workers_and_a_resumed_run_all_give_the_same(cli, cohort, tmp_path):
    direct, annotated, out = (tmp_path / name for name in ("direct.jsonl", "annotated.jsonl", "out.jsonl"))
    assert cli("timeline", cohort, "-o", direct).status == 0
    assert [it.patient for it in records.read(direct)] == ["p1", "p2", "p3"]
    cli("annotate", cohort, "-o", annotated)
    cli("timeline", annotated, "-o", out, "--jobs", "2")
    assert out.read_text() == direct.read_text()

    good = annotated.read_text()
    annotated.write_text(good + '{"id": "stray", "text": "Zebediah is well."}\n')
    failed = cli("timeline", annotated, "-o", out)
    assert (failed.status, "names no patient" in failed.err, "Zebediah" in failed.err) == (1, True, False)
    out.write_text(direct.read_text()[:-100])
    annotated.write_text(good)
    assert "resuming after 2 patients" in cli("timeline", annotated, "-o", out, "--resume").err
    assert out.read_text() == direct.read_text()


def test_a_date_from_an_earlier_release_is_not_taken_on_trust(engine):
    event = {"id": "e1", "start": 9, "end": 18, "type": "TREATMENT", "date": "2024-03-04", "reasons": ["a guess"]}
    record = {"text": "Continue metformin.", "date": "2024-03-04", "times": [], "events": [event], "patient": "p"}
    [found] = engine.timeline([record])[0].entries
    assert (found.concept, found.date, found.latest) == ("metformin", None, "2024-03-04")


def test_with_no_patient_column_the_message_names_the_columns(cli, tmp_path):
    (notes := tmp_path / "notes.csv").write_text("who,date,text\nann,2024-03-04,Colectomy today.\n")
    refused = cli("timeline", notes)
    assert (refused.status, refused.out) == (1, "")
    assert "the columns are who, date, text" in refused.err
    assert json.loads(cli("timeline", notes, "--patient-column", "who", "--format", "jsonl").out)["patient"] == "ann"


def test_only_the_rows_that_a_reviewer_touched_are_pinned(cli, cohort, tmp_path):
    table, out = tmp_path / "entries.csv", tmp_path / "out.jsonl"
    cli("timeline", cohort, "-o", table)
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    next(it for it in rows if "hemicolectomy" in it["concept"])["date"] = "5/13/2024"
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    assert cli("timeline", cohort, "-o", out, "--corrections", table).status == 0
    assert [it.date for each in records.read(out) for it in each.entries if it.reviewed] == ["2024-05-13"]
    assert entry(out, "p2", "wound infection").date == "2024-05-22"
    assert "also an input" in cli("timeline", cohort, "-o", table, "--corrections", table).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("patient,thing,date\n", r":1: there is no item column"),
        ("patient,item,date\np,CT,03/04/2024\n", r":2: date: the date is ambiguous"),
        ("patient,item,date,end_date\n\np,CT,2024-03-04,2024-03-01\n", r":3: end_date is before date"),
        ("patient,item,date,status\np,CT,,hapened\n", r":2: unknown status; did you mean happened"),
        ("patient,item,date\np,CT, chest,2024-03-04\n", r":2: the row has more cells"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, message):
    (table := tmp_path / "table.csv").write_text(text)
    with pytest.raises(TrEngineError, match=message):
        read_corrections(table)


def test_the_same_table_serves_evaluate_and_train(cli, cohort, tmp_path):
    (table := tmp_path / "table.csv").write_text(
        "Patient;Item;Date\np1;anastomotic leak;2024-03-09\np1;Zosyn;2024-03-09\np3;colectomy;2024-07-01\n"
    )
    [scores] = json.loads(cli("evaluate", cohort, "--corrections", table, "--format", "json").out)["tables"]
    assert {it["measure"]: (it["right"], it["of"]) for it in scores["rows"]}["start recall"] == (2, 3)
    trained = cli("train", cohort, "--corrections", table, "-o", tmp_path / "model")
    assert (trained.status, "fitted: claim" in trained.err) == (0, True)


def test_explain_shows_why_two_mentions_are_one(cli, cohort):
    shown = cli("explain", cohort, "--patient", "p2", "--at", "cephalexin", "--at", "Keflex").out
    assert "SAME, by rule course_goes_on" in shown


def test_a_chart_with_a_stray_mark_is_refused_at_its_line(tmp_path):
    (chart := tmp_path / "a.chart").write_text("=== 2024-03-04\nA [CT](ct) and an [MRI](mri).\n-> ct 2024-03-04\n")
    with pytest.raises(TrEngineError, match=r"a\.chart:2: a mark"):
        Corpus.load(chart)


def test_the_cohort_page_prints_what_it_shows(root, monkeypatch, capsys):
    code = (root / "docs/cohort.md").read_text(encoding="utf-8").split("```")[1].removeprefix("py")
    monkeypatch.chdir(root)
    exec(code, {})
    assert capsys.readouterr().out == code.rpartition("# ")[2]
