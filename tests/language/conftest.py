import pytest

from tr_engine import Document, Engine
from tr_engine.cascade.model import Model


@pytest.fixture(scope="module")
def doses(own_tasks, write_pack):
    """The spans that some rules find in a text."""

    def find(rules, text, profile="clinical"):
        runtime = Engine.load(write_pack(rules), Model(), profile=profile, measure=False).runtime
        spans = runtime.finder(own_tasks.dose).find(runtime.note(Document("note", text)))
        return [(text[span.start : span.end], span.rule.name, span.captures) for span in spans]

    return find
