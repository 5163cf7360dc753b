import pytest

from tr_engine.analysis.parsers import load_parser
from tr_engine.errors import SetupError

TEXT = "She vomited yesterday.\n- The rash was caused by penicillin."
ENTITIES = [("The rash", "PROBLEM"), ("penicillin", "TREATMENT")]


def entities(parse):
    return [(TEXT[start:end], kind) for start, end, kind in parse.entities]


def test_a_folder_gives_its_own_trees_and_entities(read, stanza_parser):
    parse = read(TEXT, stanza_parser).parse
    assert stanza_parser.name == "stanza:tiny"
    assert parse.brackets[:4] == [("S", 0, 4), ("NP", 0, 1), ("VP", 1, 3), ("NP", 2, 3)]
    assert entities(parse) == ENTITIES


def test_the_clinical_package_brings_the_i2b2_recogniser(read, stanza_store):
    parser = load_parser("stanza:mimic")
    assert parser.installed()
    assert entities(read(TEXT, parser).parse) == ENTITIES


def test_a_package_with_a_file_missing_names_setup(read, stanza_store):
    (stanza_store / "en" / "ner" / "i2b2.pt").unlink()
    with pytest.raises(SetupError, match="tr-engine setup --parser stanza:mimic"):
        read(TEXT, load_parser("stanza:mimic")).parse  # noqa: B018


def test_a_damaged_model_gets_one_line(read, stanza_store):
    (stanza_store / "en" / "pos" / "mimic.pt").write_bytes(b"cut short")
    with pytest.raises(SetupError, match="cannot load mimic"):
        read(TEXT, load_parser("stanza:mimic")).parse  # noqa: B018
