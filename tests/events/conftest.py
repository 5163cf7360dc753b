import pytest

from tr_engine import Engine


@pytest.fixture(scope="session")
def events_engine():
    return Engine.load(only="events", measure=False)
