"""The files in format-1/ are frozen. If a test here fails, mend the reader: users hold such files."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from tr_engine import Engine
from tr_engine.cascade.model import Model, Part
from tr_engine.formats import read_corpus
from tr_engine.formats.markup import parse_note
from tr_learners.linear import LinearModel, feature_hash

FROZEN = Path(__file__).with_name("format-1")
TEXT = "A swab on 2020/2/27. Worse three sleeps later. The fever followed the rash."


def links_of(note):
    words = {mention.id: mention.text for mention in note.mentions()}
    return {(words[link.from_id], link.type, words[link.to_id]): link.source for link in note.links}


def test_a_pack_passes_its_examples(cli):
    result = cli("test", FROZEN / "pack", "--model", FROZEN / "model")
    assert result.out.endswith("14 passed, 0 failed\n"), result.out + result.err


def test_a_pack_runs_with_the_shipped_model():
    note = Engine.load(FROZEN / "pack", only="times", measure=False).annotate("Seen 2020/2/27, with LOT 2020/1/5.")
    assert [time.value for time in note.times] == ["2020-02-27"]


def test_a_model_keeps_its_ranking_and_its_weights():
    note = Engine.load(FROZEN / "pack", FROZEN / "model").annotate(f"{TEXT} The fever preceded the cough.")
    assert [time.value for time in note.times] == ["2020-02-27", "2020-03-01"]
    links = links_of(note)
    assert links["swab", "DURING", "2020/2/27"].startswith("rule on_the_day")
    assert links["fever", "AFTER", "rash"] == links["fever", "BEFORE", "cough"] == "svm relation"


def test_a_model_runs_with_the_shipped_rules():
    note = Engine.load(model=FROZEN / "model", only="times", measure=False).annotate("Seen on 2020-02-27.")
    assert [time.value for time in note.times] == ["2020-02-27"]


@pytest.mark.parametrize("name", ["notes.jsonl", "n1.note", "n1.xml", "n1.tml", "n1.ann"])
def test_results_are_read(name):
    (note,) = read_corpus(FROZEN / name)
    assert (note.id, note.text, str(note.date), note.extra) == ("n1", TEXT, "2020-03-05", {"ward": "4E"})
    assert [(it.value, it.kind) for it in note.times] == [("2020-02-27", "absolute"), ("2020-03-01", "relative")]
    assert [(it.type, it.date) for it in note.events] == [("TEST", "2020-02-27"), ("PROBLEM", None), ("PROBLEM", None)]
    assert list(links_of(note)) == [("swab", "DURING", "2020/2/27"), ("fever", "AFTER", "rash")]


@pytest.mark.parametrize(
    ("file", "notes"),
    [("pack/pack.yaml", "n1.note"), ("model/model.json", "n1.note"), *((it, it) for it in ("notes.jsonl", "n1.xml"))],
)
def test_a_later_format_is_refused(cli, tmp_path, file, notes):
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)
    source = (tmp_path / file).read_text().replace('format": 1', 'format": 9').replace("format: 1", "format: 9\nnew: 1")
    (tmp_path / file).write_text(source)
    options = "--rules", tmp_path / "pack", "--model", tmp_path / "model", "--only", "times"
    result = cli("annotate", tmp_path / notes, *options)
    assert result.status == 1 and "format 9, from a newer version" in result.err


def test_what_is_written_today_states_its_format(cli, tmp_path):
    cli("init", tmp_path)
    assert "\nformat: 2\n" in (tmp_path / "pack.yaml").read_text()
    assert json.loads(cli("convert", FROZEN / "n1.note", "--format", "jsonl").out)["tr_engine_format"] == 1


def test_a_model_takes_newer_parts_from_the_shipped_one(tmp_path, caplog):
    shutil.copytree(FROZEN / "model", tmp_path, dirs_exist_ok=True)
    manifest = json.loads((tmp_path / "model.json").read_text())
    manifest["without"].remove("modality")
    (tmp_path / "model.json").write_text(json.dumps(manifest))
    parts = Engine.load(FROZEN / "pack", tmp_path, measure=False).runtime.model.parts
    assert "modality" in parts and "polarity" not in parts and "come from the shipped model" in caplog.text


def test_a_part_that_has_lost_its_meaning_is_named_and_the_shipped_one_serves(caplog):
    model, shipped = Model.load(FROZEN / "model"), Model.load()
    (notice,) = (it for it in caplog.messages if "its part day is not used" in it)
    assert f"tr-engine train YOUR_CORPUS --model {FROZEN / 'model'} -o" in notice
    assert model.parts.get("day") == shipped.parts.get("day") and model.parts["relation"] != shipped.parts["relation"]


def test_a_part_that_was_only_kept_from_the_old_shipped_model_gives_way_to_todays(tmp_path, caplog):
    shutil.copytree(FROZEN / "model", tmp_path, dirs_exist_ok=True)
    shutil.copytree(FROZEN / "kept-part", tmp_path, dirs_exist_ok=True)
    manifest = json.loads((tmp_path / "model.json").read_text())
    manifest["without"].remove("polarity")
    (tmp_path / "model.json").write_text(json.dumps(manifest))
    assert Model.load(tmp_path).parts["polarity"] == Model.load().parts["polarity"]
    assert "polarity" in caplog.text.partition("come from the shipped model")[2]


def test_what_annotate_wrote_is_read_whole(cli):
    written = json.loads((FROZEN / "annotated.jsonl").read_text())
    again = json.loads(cli("convert", FROZEN / "annotated.jsonl", "--format", "jsonl").out)
    for layer in ("times", "events", "links"):
        assert written[layer] and all(
            it.items() <= new.items() for it, new in zip(written[layer], again[layer], strict=True)
        )


def test_an_svm_keeps_the_weights_of_a_fact_that_was_renamed(tmp_path):
    model = Model.load(FROZEN / "model")
    # It has learnt one thing: whatever is held against the day of writing is still to come.
    weights = LinearModel(np.array([feature_hash("clock is DCT")], np.uint32), np.array([[[0, 0, 5]]]), np.eye(1, 3))
    model.put("section_time", Part(labels=["BEFORE", "OVERLAP", "AFTER"]), weights.to_arrays())
    model.save(tmp_path)
    manifest = json.loads((tmp_path / "model.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(manifest | {"format": 1}))
    note = parse_note("She has a [cough](e1 PROBLEM).\n-> e1 ? DCT", "n")
    assert Engine.load(model=tmp_path, measure=False).annotate(note).links[0].type == "AFTER"
