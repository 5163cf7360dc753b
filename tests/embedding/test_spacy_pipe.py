import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc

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
