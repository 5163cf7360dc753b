import pytest

from tr_engine import Engine
from tr_engine.cascade.model import Model
from tr_engine.errors import ModelError


@pytest.fixture
def folder(tmp_path):
    Model.load().save(tmp_path)
    return tmp_path


def test_a_part_that_was_lost_in_copying_is_missed(folder):
    for file in folder.glob("anchor.clinical.*"):
        file.unlink()
    with pytest.raises(ModelError, match=r"anchor\.clinical\.part\.json: the model is damaged"):
        Model.load(folder)


def test_damaged_arrays_are_named(folder):
    data = (file := folder / "anchor.clinical.npz").read_bytes()
    file.write_bytes(data[:100] + b"\xff" * 50 + data[150:])
    with pytest.raises(ModelError, match=r"anchor\.clinical\.npz is damaged"):
        Engine.load(model=folder, only="times", measure=False).annotate("Seen 3/14/2019, and the next day.")


def test_a_newer_model_is_not_called_damaged(folder):
    (folder / "model.json").write_text('{"format": 9, "parser": {"name": "spacy"}}')
    with pytest.raises(ModelError, match="newer version"):
        Model.load(folder)
