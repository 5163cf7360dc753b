"""Corpora that add up, rules measured without fitting, and the comparison with the old model."""

import pytest

from tr_engine.cascade.model import Model

SETTINGS = "extends: shipped\ncorpus: [first, second]"


@pytest.fixture
def site(write_pack):
    folder = write_pack('time sleeps -> DURATION\n  match amount:Digits "sleeps" -> unit=day', SETTINGS)
    for name in ("first", "second"):
        (folder / name).mkdir()
        for day in range(2, 5):
            note = f"{name}: [2021-03-0{day}](DATE 2021-03-0{day}), ill for [{day} sleeps](DURATION P{day}D)."
            (folder / name / f"{name}{day}.note").write_text(note)
    return folder


def test_the_packs_corpora_measure_its_rules_and_leave_the_rest(cli, site, tmp_path):
    assert cli("train", "--rules", site, "--rules-only", "--stage", "times", "-o", tmp_path).status == 0
    model, shipped = Model.load(tmp_path), Model.load()
    figures = model.parts["time.clinical"].measurements
    assert (figures["sleeps"].correct, figures["sleeps"].applied) == (6, 6)
    assert all(model.checksum(name) == shipped.checksum(name) for name in shipped.parts)
    assert "sleeps" not in cli("explain", "[2 days]", "--task", "time", "--rules", site, "--model", tmp_path).err


def test_training_on_a_few_notes_is_compared_with_the_old_model(cli, site, tmp_path):
    # Here a later day is always counted from the admission, which the shipped notes contradict.
    for day in range(10, 22):
        note = (
            f"Admitted [2021-02-{day}](DATE 2021-02-{day}). Seen [2021-03-{day}](DATE 2021-03-{day}). "
            f"Worse [two days later](DATE 2021-02-{day + 2})."
        )
        (site / "first" / f"odd{day}.note").write_text(note)
    options = "--rules", site, "--stage", "times", "--architecture", "features", "-o", tmp_path
    told = cli("train", *options).err
    assert "than the old on 4 documents of yours, held out" in told
    assert "warning: the new model is worse than the old on 1" in told and "name `shipped` as a corpus too" in told
    assert [it.name for it in Model.load(tmp_path).parts["time.clinical"].corpora] == ["first", "second"]
    assert "than the old" not in cli("train", *options, "--no-check").err
