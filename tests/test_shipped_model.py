import json

import pytest

from tr_engine import Engine


@pytest.mark.parametrize("profile", ["clinical", "news", "narrative"])
def test_it_was_ranked_on_the_shipped_rules(profile, caplog):
    Engine.load(profile=profile)
    assert caplog.messages == [], "rules have changed: run `make model`"


def test_it_is_small_and_its_data_allows_commercial_use(root):
    files = list((root / "models").iterdir())
    assert sum(file.stat().st_size for file in files) < 25_000_000
    parts = [json.loads(file.read_text()) for file in files if file.name.endswith(".part.json")]
    licences = {corpus["licence"].split(" (")[0] for part in parts for corpus in part["corpora"]}
    assert licences == {"Apache-2.0", "CC BY 4.0", "CC BY-SA 3.0", "MIT", "US government data"}
