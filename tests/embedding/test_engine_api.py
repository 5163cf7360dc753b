import itertools
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from tr_engine import Corpus, Document, Engine, Event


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
