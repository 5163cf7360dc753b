import datetime

import pytest

from tr_engine import Engine


@pytest.fixture(scope="session")
def timer():
    return Engine.load(only="times")


@pytest.fixture(scope="session")
def values(timer):
    """The text and value of each time in a note, which was written on the day given."""

    def found(text, written=None, engine=timer):
        day = datetime.date.fromisoformat(written) if written else None
        return {time.text: time.value for time in engine.annotate(text, day).times}

    return found
