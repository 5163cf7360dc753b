"""Rebuild the shipped parser from the folder of spaCy's en_core_web_sm 3.8.0.

python parser/build.py FOLDER
"""

import json
import shutil
import sys
from pathlib import Path

from spacy.util import load_config

from tr_engine.analysis.spacy_parser import DEFAULT_MODEL, model_inside
from tr_engine.locations import SHIPPED_PARSER

UNUSED = ("ner", "senter")


def build(source: Path, target: Path) -> None:
    """Copy the model without the components that tr-engine never runs. No weight changes."""
    meta, config = json.loads((source / "meta.json").read_bytes()), load_config(source / "config.cfg")
    if (f"{meta['lang']}_{meta['name']}", meta["version"]) != (DEFAULT_MODEL, "3.8.0") or "ner" not in meta["pipeline"]:
        sys.exit(f"{source}: not the whole of {DEFAULT_MODEL} 3.8.0")
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(*UNUSED, "README.md", "accuracy.json"))
    kept = [name for name in meta["pipeline"] if name not in UNUSED]
    config["nlp"] |= {"pipeline": kept, "disabled": []}
    for name in UNUSED:
        del config["components"][name]
    config.to_disk(target / "config.cfg", interpolate=False)
    # The other strings are the spellings met in training: a megabyte that parsing never looks up.
    labels = meta["labels"]["tagger"] + meta["labels"]["parser"]
    (target / "vocab" / "strings.json").write_text(json.dumps(labels) + "\n")
    meta |= {"pipeline": kept, "components": kept, "disabled": [], "labels": {}, "performance": {}}
    # The versions that tr-engine installs beside. spaCy warns of any that a model does not name.
    meta["spacy_version"] = ">=3.7.5,<3.9.0"
    (target / "meta.json").write_text(json.dumps(meta, indent=1) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2 or (folder := model_inside(Path(sys.argv[1]))) is None:
        sys.exit(__doc__)
    build(folder, SHIPPED_PARSER)
