import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tr_engine.analysis.note import Note
from tr_engine.analysis.parsers import load_parser
from tr_engine.document import Document
from tr_engine.pack import Pack


@pytest.fixture(scope="session")
def pack():
    return Pack.load()


@pytest.fixture(scope="session")
def spacy_parser():
    return load_parser("spacy")


@pytest.fixture(scope="session")
def read(pack, spacy_parser):
    """Make a note of a text."""

    def make(text, parser=spacy_parser, **extra):
        return Note(Document("note", text, extra=extra), pack, parser)

    return make


@pytest.fixture(scope="session")
def stanza_folder(tmp_path_factory):
    """A folder of tiny stanza models, trained on the spot."""
    if find_spec("stanza") is None:
        pytest.skip("stanza is absent; install the extra `stanza`")
    folder = tmp_path_factory.mktemp("stanza") / "tiny"
    script = Path(__file__).with_name("train_tiny_stanza.py")
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    done = subprocess.run([sys.executable, script, folder], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    return folder


@pytest.fixture(scope="session")
def stanza_parser(stanza_folder):
    return load_parser(f"stanza:{stanza_folder}")


@pytest.fixture
def stanza_store(stanza_folder, tmp_path, monkeypatch):
    """The tiny models, laid out as stanza keeps the packages mimic and i2b2."""
    from stanza.resources import common

    vectors = {"dependencies": [{"model": "pretrain", "package": "mimic"}]}
    packages = {
        "tokenize": {"mimic": {}},
        "pretrain": {"mimic": {}},
        "lemma": {"mimic": {}},
        "pos": {"mimic": vectors},
        "depparse": {"mimic": vectors},
        "ner": {"i2b2": vectors},
    }
    for step, [package] in packages.items():
        if step != "tokenize":
            (tmp_path / "en" / step).mkdir(parents=True)
            shutil.copy(stanza_folder / f"{step}.pt", tmp_path / "en" / step / f"{package}.pt")
    (tmp_path / "resources.json").write_text(json.dumps({"en": packages | {"lang_name": "English", "packages": {}}}))
    monkeypatch.setattr(common, "DEFAULT_MODEL_DIR", str(tmp_path))
    return tmp_path
