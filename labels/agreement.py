"""How far the two independent labellings of twenty case reports agree.

python labels/agreement.py
"""

import json
from pathlib import Path


def events(name: str) -> dict[tuple[str, int], dict]:
    records = map(json.loads, Path(__file__).with_name(name).read_text("utf-8").splitlines())
    return {(record["id"], event["start"]): event for record in records for event in record["events"]}


def day(event: dict) -> int | None:
    return event.get("day", event.get("likely_day"))


def share(name: str, agreed: list[bool]) -> None:
    print(f"{name}: {100 * sum(agreed) / len(agreed):.1f}% of {len(agreed)}")


first, second = events("maccrobat.jsonl"), events("maccrobat-second.jsonl")
pairs = [(first[key], event) for key, event in second.items()]
dated = [(day(a), day(b), "day" in a and "day" in b) for a, b in pairs if None not in (day(a), day(b))]
close = [(abs(a - b) <= max(1, abs(a) / 10), abs(a), fixed) for a, b, fixed in dated]
share("same day, within a day or a tenth", [ok for ok, _, _ in close])
share("the same, two days or more from the origin", [ok for ok, size, _ in close if size >= 2])
share("the same, where both call it fixed", [ok for ok, _, fixed in close if fixed])
share("whether the text fixes the day", [("day" in a) == ("day" in b) for a, b in pairs if day(a) is not None])
share("historical", [a["historical"] == b["historical"] for a, b in pairs])
