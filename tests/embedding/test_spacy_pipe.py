import datetime
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.tokens.underscore import Underscore

from tr_engine import TrEngineError


@pytest.fixture(scope="module")
def nlp():
    pipeline = spacy.blank("en")
    pipeline.add_pipe("tr_engine")
    return pipeline


def values(doc):
    return [span._.value for span in doc.spans["times"]]


def test_the_component_needs_no_import():
    code = "import spacy; n = spacy.blank('en'); n.add_pipe('tr_engine')\n"
    code += "doc = n('On 3/14/2019.'); print(doc.spans['times'][0]._.value)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "2019-03-14\n"


def test_two_times_in_one_token_keep_their_own_values(nlp):
    doc = Doc(nlp.vocab, words=["Stay", "3/14/2019-3/16/2019"])
    assert values(nlp(doc)) == ["2019-03-14", "2019-03-16"]


def test_values_survive_serialising(nlp):
    assert values(Doc(nlp.vocab).from_bytes(nlp("Seen 3/14/2019.").to_bytes())) == ["2019-03-14"]


def test_a_default_docbin_keeps_everything(nlp):
    doc = nlp("Seen 3/14/2019, and again two days later.")
    (back,) = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert values(back) == ["2019-03-14", "2019-03-16"]
    assert back._.tr_engine == doc._.tr_engine and back._.tr_engine["text"] == doc.text
    assert [span._.tr_engine for span in back.spans["times"]] == doc._.tr_engine["times"]


@pytest.mark.filterwarnings("error")
def test_joined_docs_keep_their_values_and_warn_of_nothing(nlp):
    joined = Doc.from_docs(list(nlp.pipe(["Seen 3/14/2019.", "Seen 5/21/2020."])))
    assert values(joined) == ["2019-03-14", "2020-05-21"]
    mention = joined.spans["times"][1]._.tr_engine
    assert joined.text[mention["start"] : mention["end"]] == "5/21/2020"


def test_a_date_reaches_other_processes(nlp):
    docs = [nlp.make_doc("She fell yesterday.") for _ in range(2)]
    docs[0]._.note_date, docs[1]._.note_date = datetime.date(2024, 3, 1), datetime.datetime(2023, 3, 1, 23, 30)
    docs[0]._.patient = 7
    first, second = nlp.pipe(docs, n_process=2, batch_size=1)
    assert values(first) + values(second) == ["2024-02-29", "2023-02-28"]
    assert first._.tr_engine["patient"] == "7"


def test_an_entity_keeps_its_flags_id_and_code(monkeypatch):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("tr_engine", config={"events": "ents"})
    flags = ("is_negated", "is_hypothetical", "is_family", "is_uncertain")
    for flag in flags:
        monkeypatch.setitem(Underscore.span_extensions, flag, (False, None, None, None))
    doc = pipeline.make_doc("Cough , rash , stroke , sepsis . No fever .")
    codes = ["C0010200", "SNOMED:271807003", "http://example.org/1", "", ""]
    doc.ents = [
        Span(doc, 2 * n + n // 4, 2 * n + n // 4 + 1, "PROBLEM", kb_id=code, span_id=f"own{n}")
        for n, code in enumerate(codes)
    ]
    for entity, flag in zip(doc.ents, flags, strict=False):
        entity._.set(flag, True)
    spans = pipeline(doc).spans["events"]
    assert [(span.id_, span.kb_id_) for span in spans] == [(f"own{n}", code) for n, code in enumerate(codes)]
    events = [span._.tr_engine for span in spans]
    assert [events[0]["polarity"], events[4]["polarity"]] == ["NEG", "NEG"]
    assert [event["modality"] for event in events[1:4]] == ["HYPOTHETICAL", "FAMILY", "POSSIBLE"]
    assert (events[0]["codes"]["UMLS"], events[1]["codes"]["SNOMED"]) == ("C0010200", "271807003")
    assert events[0]["entity_id"] == "own0"


def test_a_saved_pipeline_loads(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert values(spacy.load(tmp_path)("Seen 3/14/2019.")) == ["2019-03-14"]


def test_an_empty_text_has_no_times(nlp):
    assert values(nlp("")) == []


def test_entities_become_the_only_events():
    pipeline = spacy.blank("en")
    patterns = [{"label": "PROCEDURE", "pattern": "biopsy"}, {"label": "DATE", "pattern": "3/14/2019"}]
    pipeline.add_pipe("entity_ruler").add_patterns(patterns)
    pipeline.add_pipe("tr_engine", config={"events": "ents"})
    doc = pipeline("She had a fever, and a biopsy on 3/14/2019.")
    assert [(span.text, span._.value) for span in doc.spans["events"]] == [("biopsy", "2019-03-14")]
    assert doc._.tr_engine["links"]


def test_entity_types_that_would_go_unused_are_refused():
    with pytest.raises(TrEngineError, match='set "events" to "ents"'):
        spacy.blank("en").add_pipe("tr_engine", config={"entity_types": {"DRUG": "TREATMENT"}})
