import json

import pytest

from tr_engine import Corpus
from tr_engine.cli import main

NOTE = {
    "id": "n1",
    "text": "Admitted on 2024-03-01. [b]Fever[/b] | began two days later.",
    "times": [
        {"id": "t1", "start": 12, "end": 22, "type": "DATE", "value": "2024-03-01"},
        {"id": "t2", "start": 45, "end": 59, "type": "DATE", "value": "2024-03-03", "kind": "relative"},
    ],
}
LINKED = NOTE | {
    "events": [{"id": "e1", "start": 27, "end": 32, "type": "PROBLEM"}],
    "links": [{"from": "t1", "to": "e1", "type": "ENDS"}],
}


@pytest.fixture
def evaluate(capsys, monkeypatch):
    def run(*arguments, columns=80):
        monkeypatch.setenv("COLUMNS", str(columns))
        # The lexicons are slow to load, and not every machine has them.
        monkeypatch.setattr("tr_engine.evaluation.relation_tables.is_available", lambda layer: False)
        status = main(["evaluate", *map(str, arguments)])
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


@pytest.fixture
def saved(tmp_path):
    def save(*documents, name="gold.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(document) + "\n" for document in documents))
        return tmp_path / name

    return save


def tables_of(printed):
    return {table["title"].partition(".")[0]: table for table in json.loads(printed)["tables"]}


def test_times_are_scored_from_text_and_with_mentions_given(evaluate, saved):
    assert json.loads(evaluate(saved(NOTE), "--format", "json"))["scores"] == {
        "text": {"times_span_f1": 100, "times_value_f1": 100, "ri_value_recall": 100},
        "mentions": {"times_value_f1": 100, "ri_value_recall": 100},
    }


def test_a_wrong_gold_value_is_not_shown_to_the_model(engine, saved):
    wrong = NOTE | {"times": [NOTE["times"][0], NOTE["times"][1] | {"value": "2024-03-09"}]}
    assert engine.evaluate(saved(wrong)).measures["mentions"] == {"times_value_f1": 50, "ri_value_recall": 0}


def test_errors_come_with_examples_that_stay_text(evaluate, saved):
    printed = evaluate(saved(LINKED), columns=120)
    assert "Admitted on [2024-03-01]. [b][Fever]" in printed
    assert "--tables times" in printed
    assert "--tables relations" in printed
    assert r"\[b]\[Fever]" in evaluate(saved(LINKED), "--format", "markdown")


def test_a_selection_of_links_is_scored_with_pairs_given_only(engine, saved):
    measures = engine.evaluate(saved(LINKED | {"links_complete": False})).measures
    assert [setting for setting, found in measures.items() if "links_micro_f1" in found] == ["pairs"]


def test_it_changes_nothing_and_says_when_the_model_has_seen_the_corpus(engine, small_corpora, caplog):
    seen, unseen = map(Corpus.load, small_corpora)
    trained = engine.train(seen, stages=["relations"])
    assert "relation" in trained.evaluate(seen).trained_on
    assert "trained on this corpus" in caplog.text
    assert trained.evaluate(unseen).trained_on == []
    assert unseen == Corpus.load(small_corpora[1])


def test_one_note_of_the_shipped_corpus_counts_as_seen(engine, root):
    assert engine.evaluate(min((root / "corpus").glob("*.note"))).trained_on


def test_the_relation_tables(evaluate, small_corpora):
    seen, unseen = small_corpora
    tables = tables_of(evaluate(unseen, "--train", seen, "--tables", "relations", "--format", "json"))
    for name in ("Table 3", "Table 4"):
        first, *_, last = rows = tables[name]["rows"]
        assert [row["facts"] for row in rows if row["hybrid"] is None] == ["+ wordnet", "+ thesaurus"]
        assert "The wordnet layer is not installed." in tables[name]["notes"]
        assert list(last) == ["facts", "features", "rules", "accurate rules", "rule features", "hybrid"]
        assert first["rules"]["micro_f1"] < last["rules"]["micro_f1"] < 100
    assert tables["Table 3"]["rows"][-1]["hybrid"]["micro_f1"] > tables["Table 4"]["rows"][-1]["hybrid"]["micro_f1"] > 0
    assert all(0 <= float(row["micro p"].lstrip("<")) <= 1 for row in tables["Paired t-tests for Table 3"]["rows"])


def test_the_relation_tables_fit_80_columns_and_say_what_a_corpus_lacks(evaluate, saved):
    other = LINKED | {"id": "n2", "text": LINKED["text"] + " Well.", "links_complete": False}
    printed = evaluate(saved(LINKED | {"links_complete": False}, other), "--tables", "relations")
    assert "2-fold cross-validation" in " ".join(printed.split())
    assert "It needs complete links" in printed
    assert max(map(len, printed.splitlines())) <= 80


def test_the_time_tables(evaluate, small_corpora, root):
    seen, unseen = small_corpora
    arguments = "--train", seen, "--tables", "times", "--against", root / "models", "--format", "json"
    tables = tables_of(evaluate(unseen, *arguments))
    shares = {row["label"]: row["test"] for row in tables["Table 1"]["rows"]}
    assert sum(share for label, share in shares.items() if "relation" in label) == pytest.approx(100, abs=0.3)
    assert [row["features"] for row in tables["Table 2"]["rows"]][:3] == ["all", "A", "B"]
    assert tables["Table 3"]["rows"][0]["engine cases"] == shares["times (number)"]
    rows = {(row["scoring"], row["system"]): row for row in tables["Table 4"]["rows"]}
    assert rows["relaxed", "engine"]["value recall"] >= rows["strict", "engine"]["value recall"] > 50
    assert rows["strict", "--against"]["p"] == "1.0000"


def test_relaxed_scoring_forgives_a_count_that_is_one_day_off(evaluate, saved):
    def note(name, day):
        times = [
            {"start": 24, "end": 34, "type": "DATE", "value": "2024-03-01"},
            {"start": 49, "end": 68, "type": "DATE", "value": f"2024-03-0{day}"},
        ]
        return {
            "id": name,
            "text": f"He underwent surgery on 2024-03-01. Extubated on postoperative day 2.{name}",
            "times": times,
        }

    train, test = saved(note(" A", 3), name="train.jsonl"), saved(note(" B", 2), note(" C", 7))
    tables = tables_of(evaluate(test, "--train", train, "--tables", "times", "--format", "json"))
    assert [row["value recall"] for row in tables["Table 4"]["rows"] if row["system"] == "engine"] == [0, 50]
    assert "needs two documents" in tables["Table 2"]["notes"][0]


@pytest.mark.parametrize(
    ("document", "arguments", "message"),
    [
        ({"text": "Well."}, [], "no labels to score against"),
        ({"text": "Well."}, ["--tables", "times"], "need relative or incomplete times with values"),
        (NOTE, ["--tables", "relations"], "need links between spans"),
        (LINKED, ["--tables", "relations"], "needs two documents"),
        (NOTE, ["--against", "model"], "--against goes with --tables times"),
        (NOTE, ["--tables", "times", "--train", None], "in the training corpus too"),
    ],
)
def test_refusals_name_their_cause(evaluate, saved, document, arguments, message):
    path = saved(document)
    assert message in evaluate(path, *(argument or path for argument in arguments))


@pytest.mark.parametrize("tables", ["times", "relations"])
def test_the_tables_on_i2b2_files(evaluate, shared_data, tables):
    made = tables_of(evaluate(shared_data / "formats" / "i2b2", "--tables", tables, "--folds", 2, "--format", "json"))
    assert all(table["rows"] for table in made.values())
