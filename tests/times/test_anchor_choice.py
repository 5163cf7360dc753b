from tr_engine.times.decisions import ANCHOR


def test_in_doubt_the_anchor_is_admission_only_where_the_note_offers_one():
    assert ANCHOR.choose({"admission": -0.9, "previous": -0.2}) == "admission"
    assert ANCHOR.choose({"previous": -0.2, "previous_absolute": -0.6}) == "previous"
