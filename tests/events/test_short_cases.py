"""Short model-written notes, each about one kind of assertion, layout or time span.

A check names an event or a time by the first place of its words. A case marked `todo` is known to be missed.
"""

import json
from pathlib import Path

CASES = [json.loads(line) for line in Path(__file__).with_name("short_cases.jsonl").read_text("utf-8").splitlines()]


def holds(check, document):
    words = check.get("event") or check["time"]
    start = document.text.index(words)
    mentions = document.events if "event" in check else document.times
    there = [it for it in mentions if it.start < start + len(words) and start < it.end]
    if "event" in check:
        return any(it.happened for it in there) == check["happened"]
    return check["value"] in [it.value for it in there] if check["value"] else not there


def test_short_cases_are_read_right(events_engine):
    missed = {}
    for case in CASES:
        document = events_engine.annotate(case["text"], case.get("date"))
        if not case.get("todo") and (wrong := [it for it in case["expect"] if not holds(it, document)]):
            missed[case["text"]] = wrong
    assert not missed
