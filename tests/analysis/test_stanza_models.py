import json
import pickle

import pytest

from tr_engine.analysis import installing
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


def test_a_gpu_is_left_alone(stanza_parser, monkeypatch):
    monkeypatch.setattr("stanza.pipeline.core.default_device", lambda: "cuda")
    assert pickle.loads(pickle.dumps(stanza_parser))._model().device == "cpu"


@pytest.fixture
def accurate_package(tmp_path, monkeypatch):
    """Empty files in the place of default_accurate, and no transformer. Gives the downloads that are asked for."""
    common = pytest.importorskip("stanza.resources.common")
    steps = dict.fromkeys(("pos", "depparse", "constituency"), "combined_electra-large")
    steps |= {"tokenize": "combined", "lemma": "combined_charlm"}
    for step, package in steps.items():
        (tmp_path / "en" / step).mkdir(parents=True)
        (tmp_path / "en" / step / f"{package}.pt").touch()
    listed = {step: {package: {}} for step, package in steps.items()} | {"packages": {"default_accurate": steps}}
    (tmp_path / "resources.json").write_text(json.dumps({"en": listed}))
    monkeypatch.setattr(common, "DEFAULT_MODEL_DIR", str(tmp_path))
    fetched = []
    monkeypatch.setattr(installing, "_fetch", lambda model, *rest: fetched.append(model))
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda name, file: file if name in fetched else None)
    return fetched


def test_setup_fetches_the_transformer_of_a_package(accurate_package, monkeypatch):
    monkeypatch.setattr("tr_engine.analysis.stanza_parser._has_transformer_libraries", lambda: True)
    assert not load_parser("stanza:default_accurate").installed()
    assert installing.install_parser("stanza:default_accurate").installed()
    assert accurate_package == ["google/electra-large-discriminator"]


def test_setup_names_the_libraries_that_a_transformer_needs(accurate_package, monkeypatch):
    monkeypatch.setattr("tr_engine.analysis.stanza_parser._has_transformer_libraries", lambda: False)
    with pytest.raises(SetupError, match=r"stanza\[transformers\]"):
        installing.install_parser("stanza:default_accurate")
    assert not accurate_package
