"""What the release that wrote format 1 shipped. The file beside this one is frozen, and is never made again."""

import lzma
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct


class OldKind(Struct):
    """What the rules of one keyword could say."""

    labels: list[str]
    #: Each fact and capture, with its labels if it had a fixed set.
    facts: dict[str, list[str]]


class Record(Struct):
    #: The text of each file that `init` copied.
    files: dict[str, str]
    #: The values in its pack.yaml.
    settings: dict[str, Any]
    blocks: dict[str, OldKind]
    #: The lists that its engine read.
    engine_words: list[str]
    #: A digest of the two files of each part of its model.
    parts: dict[str, str]


@cache
def record() -> Record:
    """The record of format 1."""
    return msgspec.json.decode(lzma.decompress(Path(__file__).with_name("format-1.json.xz").read_bytes()), type=Record)
