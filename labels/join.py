"""Join the stand-off labels to their texts, and write a training file and a held-out file for each set.

python labels/join.py DATA OUT
"""

import hashlib
import json
import sys
from pathlib import Path

HERE = Path(__file__).parent


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def notes(data: Path) -> dict[str, list[dict]]:
    """The unlabelled notes of each set."""
    # Offsets count carriage returns, so the files are read as bytes.
    reports = [{"id": path.stem, "text": path.read_bytes().decode()} for path in (data / "maccrobat").glob("*.txt")]
    return {
        "maccrobat": reports,
        "open-notes": records(data / "open-notes.jsonl"),
        "vaers-train": [note for chart in records(data / "vaers-train.jsonl") for note in chart["notes"]],
    }


def join(data: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name, unlabelled in notes(data).items():
        by_id = {note["id"]: note for note in unlabelled}
        lines: dict[bool, list[str]] = {False: [], True: []}
        for labels in records(HERE / f"{name}.jsonl"):
            note = by_id[labels["id"]]
            if hashlib.sha256(note["text"].encode()).hexdigest() != labels.pop("sha256"):
                sys.exit(f"{name}: the text of {note['id']} is not the one that was labelled")
            lines[labels.pop("held_out")].append(json.dumps(note | labels) + "\n")
        (out / f"{name}.jsonl").write_text("".join(lines[False]), "utf-8")
        (out / f"{name}-held-out.jsonl").write_text("".join(lines[True]), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    join(*map(Path, sys.argv[1:]))
