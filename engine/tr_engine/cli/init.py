"""`tr-engine init`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tr_engine.cascade.pack_settings import FORMAT_VERSION
from tr_engine.locations import SHIPPED_RULES
from tr_engine.pack import Pack
from tr_engine.support.files import write_folder
from tr_engine.workbench.reference import empty_lists

_SETTINGS = f"""\
# The version of the rule language and of these settings. Later releases read it to keep this pack working.
format: {FORMAT_VERSION}

# What this pack lies on top of: the shipped rules, a folder, or a list of them.
extends: shipped

# What `tr-engine rank` and `train` use. Add your own labelled notes, as in [shipped, ../our-notes].
corpus: [shipped]
"""
_RULES = """\
# Your own words and rules. Every .tr file in this folder is read. You can:
#
#   add to a list        words TreatmentTerm += "mounjaro" | "zepbound"
#   take a word out      words Vital -= "strength"
#   switch a rule off    disable RULE
#   overrule a rule      polarity my_rule -> POS, overrides RULE
#                          when e.left(3) is "no change in"
#                          yes  No change in the [effusion](PROBLEM).
#
# `tr-engine explain "some text"` names the rule behind each answer.
"""
_BARE_SETTINGS = f"""\
# A pack from nothing. It borrows only the shipped base/ lists that it does not define itself.
format: {FORMAT_VERSION}

# Take the # away to read "é" as "e", in notes and in rules alike.
# accents: ignore
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--copy", action="store_true", help="copy all the shipped files; a copy gets no later rules")
    kinds.add_argument("--bare", action="store_true", help="start with no rules at all, as for another language")


def run(arguments: Namespace) -> int:
    folder: Path = arguments.folder
    if arguments.copy:
        paths = (path for path in sorted(SHIPPED_RULES.rglob("[!.]*")) if path.is_file())
        files = {path.relative_to(SHIPPED_RULES).as_posix(): path.read_text(encoding="utf-8") for path in paths}
        done = f"copied {len(files)} files to {folder}; edit them"
    elif arguments.bare:
        lent = [name for name, file in Pack.load().ruleset.defined_in.items() if file.name.startswith("base/")]
        files = {"pack.yaml": _BARE_SETTINGS, "words.tr": empty_lists(lent)}
        done = f"made a pack with no rules in {folder}; fill in {folder / 'words.tr'}"
    else:
        files = {"pack.yaml": _SETTINGS, "site.tr": _RULES}
        done = f"made a pack on top of the shipped rules in {folder}; edit {folder / 'site.tr'}"
    write_folder(folder, files)
    print(f"{done}, and pass --rules {folder} to annotate")
    return 0
