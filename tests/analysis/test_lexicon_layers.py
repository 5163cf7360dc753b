import pytest

from tr_engine.analysis.lexicons import is_available, wordnet
from tr_engine.analysis.thesaurus import Thesaurus
from tr_engine.errors import SetupError

ENTRIES = """UTF-8
high|1
(adj)|up|low (antonym)
raised|2
(adj)|high|lifted (similar term)
(verb)|lowered (antonym)|moved (generic term)
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_thesaurus_relations(tmp_path, line_end):
    (tmp_path / "words.dat").write_text(ENTRIES, newline=line_end)
    thesaurus = Thesaurus(tmp_path / "words.dat")
    found = [thesaurus.relation("raised", other) for other in ("high", "lowered", "low", "lifted", "up")]
    assert found == ["synonym", "antonym", "near-antonym", "related", None]
    assert thesaurus.relation("unlisted", "high") is None


def test_a_file_that_is_no_thesaurus_is_refused(tmp_path):
    (tmp_path / "words.dat").write_text("high, up\n")
    with pytest.raises(SetupError, match="not a MyThes thesaurus"):
        Thesaurus(tmp_path / "words.dat")


@pytest.mark.skipif(not is_available("wordnet"), reason="WordNet or nltk is absent")
@pytest.mark.parametrize(
    ("word", "other", "relation"),
    [
        ("improve", "worsen", "antonym"),
        ("fever", "pyrexia", "synonym"),
        ("fever", "symptom", "hypernym"),
        ("ache", "headache", "hyponym"),
        ("walk", "limp", "troponym"),
        ("hot", "torrid", "similar"),
        ("fever", "table", None),
        ("", "3/14", None),
    ],
)
def test_wordnet_relations(word, other, relation):
    assert wordnet().relation(word, other) == relation
    assert wordnet().synset("pyrexia", "NOUN") == "fever.n.01"
