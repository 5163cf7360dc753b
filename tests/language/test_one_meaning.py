"""One name means one thing, in whatever block a rule asks it."""

from collections import defaultdict

from tr_engine.pack import Pack

# These mean the same wherever they stand, and each block describes them in its own words. Rename any other.
DESCRIBED_TWICE = {
    *("amount", "unit", "direction", "since", "which", "hour", "part", "style", "grain"),
    *("type", "tense", "tag", "pos", "verb"),
}


def test_no_fact_has_two_meanings():
    meanings = defaultdict(lambda: defaultdict(set))
    for keyword, kind in Pack.load().ruleset.kinds.items():
        for fact in kind.facts:
            while fact.inner:
                fact = fact.inner
            meanings[fact.name][fact.kind, "" if fact.name in DESCRIBED_TWICE else fact.description].add(keyword)
    clashes = {name: list(map(sorted, found.values())) for name, found in meanings.items() if len(found) > 1}
    assert not clashes, "\n".join(f"{name}: {blocks}" for name, blocks in clashes.items())
