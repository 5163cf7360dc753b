import gc

import pytest

from tr_engine import Engine


@pytest.mark.parametrize("threshold", [(700, 10, 10), (0, 10, 10), (900_000, 5, 5)])
def test_annotating_leaves_the_programs_own_collector_settings(threshold):
    usual = gc.get_threshold()
    gc.set_threshold(*threshold)
    try:
        Engine.load(only="times", measure=False).annotate("Seen on 3/4/2020.")
        assert gc.get_threshold() == threshold
    finally:
        gc.set_threshold(*usual)
