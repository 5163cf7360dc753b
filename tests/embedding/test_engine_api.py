import itertools
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pandas
import pytest

from tr_engine import Corpus, Document, Engine, Event, Link, Time, TrEngineError


@pytest.fixture(scope="module")
def texts(root):
    return [document.text for document in Corpus.load(root / "corpus").documents[::10]]


def test_import_loads_nothing_heavy_and_writes_nothing(tmp_path):
    code = "import sys, tr_engine; print(sorted({'numpy', 'spacy', 'sklearn', 'yaml'} & set(sys.modules)))"
    environment = os.environ | {"TR_ENGINE_CACHE": str(tmp_path / "cache")}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment, cwd=tmp_path)
    assert (done.stdout, done.stderr, list(tmp_path.iterdir())) == ("[]\n", "", [])


def test_threads_that_share_a_fresh_engine_agree_with_one(engine, texts):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(Engine.load().annotate, texts)) == list(map(engine.annotate, texts))


def test_an_engine_works_in_a_new_process(engine, texts):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as workers:
        assert workers.submit(engine.annotate, texts[0]).result() == engine.annotate(texts[0])


def test_pipe_streams_and_agrees_with_annotate(engine, texts):
    piped = itertools.islice(engine.pipe(itertools.cycle(texts)), len(texts))
    for document, alone in zip(piped, map(engine.annotate, texts), strict=True):
        assert (document.times, document.events, document.links) == (alone.times, alone.events, alone.links)


def test_the_document_given_is_not_changed(engine):
    given = Document("n", "Biopsy on 2019-03-14.", events=[Event("e1", 0, 6, "Biopsy", "TEST")])
    before = given.copy()
    assert engine.annotate(given).events[0].date == "2019-03-14"
    assert given == before


def test_a_date_may_come_as_text_but_not_as_nonsense(engine):
    assert engine.annotate("Fell yesterday.", date="2024-03-01").times[0].value == "2024-02-29"
    with pytest.raises(TrEngineError, match="write it as YYYY-MM-DD"):
        engine.annotate("Fell yesterday.", date="soon")


@pytest.mark.parametrize("missing", [float("nan"), pandas.NaT, pandas.NA, ""])
def test_a_missing_date_stays_unknown(engine, missing):
    note = engine.annotate("Fell yesterday.", date=missing)
    assert (note.date, note.times[0].value) == (None, "XXXX-XX-XX")
    assert engine.annotate(Document("n", "Fell yesterday.", missing), "2024-03-01").times[0].value == "2024-02-29"


def test_a_document_whose_text_is_missing_is_refused_by_its_id(engine):
    with pytest.raises(TrEngineError, match="document n7: the text must be a string"):
        engine.annotate(Document("n7", float("nan")))


@pytest.mark.parametrize("kind", [dict, pandas.DataFrame])
def test_the_keys_of_a_table_are_not_taken_for_notes(engine, kind):
    with pytest.raises(TrEngineError, match="pass one column"):
        list(engine.pipe(kind({"text": ["Fell."]})))


@pytest.mark.parametrize("note", [None, float("nan"), b"Fell.", {"text": "Fell."}])
def test_what_is_no_note_is_refused_by_its_place(engine, note):
    with pytest.raises(TrEngineError, match="note2: a note is a string or a Document"):
        list(engine.pipe(["Well.", note]))


def test_pipe_takes_one_string_as_one_note(engine):
    assert [document.text for document in engine.pipe("Well.")] == ["Well."]


def test_mentions_without_ids_get_them(engine):
    given = Document("n", "Fever and rash.", events=[Event("", 0, 5, ""), Event("", 10, 14, "")])
    assert [(event.id, event.text) for event in engine.annotate(given).events] == [("e1", "Fever"), ("e2", "rash")]


def test_a_coarse_document_gets_merged_labels(engine):
    mentions = {"times": [Time("t1", 10, 20, "")], "events": [Event("e1", 0, 6, "", "TEST")]}
    given = Document("n", "Biopsy on 2019-03-14.", links=[Link("e1", "t1")], coarse=True, **mentions)
    document = engine.annotate(given)
    assert (document.links[0].type, document.events[0].date) == ("OVERLAP", "2019-03-14")


@pytest.mark.parametrize(
    ("choice", "mend"),
    [
        ({"settings": {"identifer": "tree"}}, "identifier"),
        ({"settings": {"time-tager": "on"}}, "time-tagger"),
        ({"stages": ["time"]}, "times"),
        ({"layers": ["wordnt"]}, "wordnet"),
    ],
)
def test_a_mistyped_choice_stops_training_at_once(engine, choice, mend):
    with pytest.raises(TrEngineError, match=f"did you mean {mend}"):
        engine.train("no such corpus", **choice)


def test_a_line_break_from_word_reads_as_any_other(engine):
    text = "Cardiology clinic\nDate: 3/14/2019\nPlan\nEcho in 3 wks\nfell yesterday"
    values = [[time.value for time in engine.annotate(it).times] for it in (text, text.replace("\n", "\v"))]
    assert values[0] == values[1]
    assert "2019-03-13" in values[1]


def test_a_list_of_documents_is_a_corpus_and_is_checked(engine):
    document = engine.annotate("Biopsy on 2019-03-14.")
    rows = engine.rank([document], tasks=["time"], svm=False).rules
    assert [(row.tally.applied, row.tally.correct) for row in rows if row.tally.applied] == [(1, 1)]
    document.links[0].type = "CAUSES"
    with pytest.raises(TrEngineError, match="unknown relation 'CAUSES'"):
        engine.train(Corpus("mine", [document]))
