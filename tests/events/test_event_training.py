import zipfile

import numpy as np
import pytest

from tr_engine.cascade.corpora import Corpus
from tr_engine.document import Document, Event
from tr_engine.errors import InputError
from tr_engine.events.word_features import features

NAME = "Zebulon Quixley"


def note(number, word="glorp", kind="TEST", **fields):
    text = f"Mr. {NAME} had a {word} today and slept in bed {number}."
    start = text.index(word)
    event = Event("e1", start, start + len(word), word, kind, polarity="POS", modality="FACTUAL")
    return Document(f"n{number}", text, events=[event], **fields)


def trained(engine, documents):
    return engine.train(Corpus("notes", documents), stages=["events"])


def test_the_tagger_learns_a_corpus_and_keeps_the_assertion_parts_that_it_cannot_teach(events_engine):
    engine = trained(events_engine, [note(number) for number in range(30)])
    events = engine.annotate("She had a glorp today and no fever.").events
    assert [(it.text, it.type, it.polarity) for it in events] == [("glorp", "TEST", "POS"), ("fever", "PROBLEM", "NEG")]
    for name in ("polarity", "modality"):
        assert engine.runtime.model.parts[name] == events_engine.runtime.model.parts[name]


@pytest.mark.parametrize("change", [{"kind": None}, {"full": False}])
def test_untyped_or_partly_marked_events_teach_nothing(events_engine, change):
    with pytest.raises(InputError, match="no labels"):
        trained(events_engine, [note(number, **change) for number in range(4)])


def test_a_model_holds_no_planted_name(events_engine, tmp_path):
    engine = trained(events_engine, [note(number) for number in range(6)])
    engine.save(tmp_path / "model")
    stored = b""
    for path in (tmp_path / "model").iterdir():
        stored += path.read_bytes()
        if path.suffix == ".npz":
            with zipfile.ZipFile(path) as archive:
                stored += b"".join(map(archive.read, archive.namelist()))
    for word in NAME.lower().split():
        assert not any(word.encode(coding) in stored.lower() for coding in ("utf-8", "utf-16-le", "utf-32-le"))


def test_not_even_a_hash_is_kept_of_a_name_or_of_a_word_of_one_note(events_engine):
    engine = trained(events_engine, [note(number) for number in range(6)] + [note(6, "snarfle")])
    # The first feature is the word itself, which for these lower-case guesses is not hidden.
    guesses = features(engine.runtime.note(Document("guess", "glorp zebulon quixley snarfle")))[:, 0]
    known = np.isin(guesses, engine.runtime.model.arrays("event-tagger")["hashes"])
    assert known.tolist() == [True, False, False, False]


def test_training_is_reproducible_and_leaves_the_gold_alone(events_engine):
    documents = [note(number) for number in range(4)]
    first, second = (trained(events_engine, documents).runtime.model.arrays("event-tagger") for _ in range(2))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert documents == [note(number) for number in range(4)]
