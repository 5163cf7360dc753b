"""`tr-engine init`."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tr_engine.errors import TrEngineError
from tr_engine.locations import SHIPPED_RULES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")


def run(arguments: Namespace) -> int:
    folder: Path = arguments.folder
    if folder.exists() and not (folder.is_dir() and all(path.name.startswith(".") for path in folder.iterdir())):
        raise TrEngineError(f"{folder}: this exists already, and nothing was changed; name a new or empty folder")
    files = [path for path in sorted(SHIPPED_RULES.rglob("[!.]*")) if path.is_file()]
    for path in files:
        copy = folder / path.relative_to(SHIPPED_RULES)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # Without its mode, since an installed package may be read-only.
        shutil.copyfile(path, copy)
    print(f"copied {len(files)} files to {folder}; edit them, and pass --rules {folder} to annotate")
    return 0
