import json
from types import SimpleNamespace

import pytest

from tr_engine.cascade.model import Model


@pytest.fixture(scope="session")
def mood_rule():
    def rule(name, label, word, example=True):
        return f'mood {name} -> {label}\n  when text has "{word}"\n' + f"  yes {word}\n" * example

    return rule


@pytest.fixture(scope="session")
def no_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    Model().save(folder)
    return folder


@pytest.fixture
def rank(cli, no_model, moods):
    """Run `rank`, by default on the moods. With JSON, `rows` has the rules by name."""

    def run(pack, *arguments, corpus=moods):
        result = cli("rank", pack, "--corpus", corpus, "--model", no_model, *arguments)
        report = json.loads(result.out) if "json" in arguments and result.out else {"rules": []}
        return SimpleNamespace(**vars(result), report=report, rows={row["name"]: row for row in report["rules"]})

    return run


@pytest.fixture(scope="session")
def mood_pack(write_pack, mood_rule):
    words = {"tired": "BAD", "calm": "GOOD", "pale": "BAD", "alert": "BAD", "smiling": "GOOD", "quiet": "BAD"}
    return write_pack(
        "".join(mood_rule(word, label, word) for word, label in words.items())
        + mood_rule("sore_b", "BAD", "sore")
        + mood_rule("sore_a", "BAD", "sore")
        + mood_rule("dizzy", "BAD", "dizzy")
        + mood_rule("untried", "BAD", "faint", example=False)
        + mood_rule("stubborn", "BAD, always", "rested")
        + "mood wired -> BAD\n  when pulse\n"
        + "profile news\n"
        + mood_rule("in_news", "BAD", "sore")
    )
