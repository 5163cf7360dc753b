"""WordNet, read through nltk."""

import io
import warnings
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader

_PARTS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_LEXICOGRAPHER_FILES = 45
_REMEMBERED = 20_000


class _Index:
    """Each lemma's synsets by part of speech. Decoding a line only when it is asked for saves seconds."""

    def __init__(self, files: dict[str, str]) -> None:
        self._lines = {pos: sorted(text.splitlines()) for pos, text in files.items()}

    def __getitem__(self, lemma: str) -> defaultdict[str, list[int]]:
        found: defaultdict[str, list[int]] = defaultdict(list)
        for pos, lines in self._lines.items():
            at = bisect_left(lines, f"{lemma} ")
            if lemma and at < len(lines) and lines[at].startswith(f"{lemma} {pos} "):
                fields = lines[at].split()
                found[pos] = [int(offset) for offset in fields[-int(fields[2]) :]]
        if "a" in found:
            found["s"] = found["a"]
        return found

    def __contains__(self, lemma: str) -> bool:
        return bool(self[lemma])


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    def open(self, file: str) -> Any:
        # Debian leaves out this list of file names, which we never use.
        if file == "lexnames":
            return io.StringIO("".join(f"{number} {number} 0\n" for number in range(_LEXICOGRAPHER_FILES)))
        return super().open(file)

    def _scan_satellites(self) -> None:
        """Skip a scan that only nltk's own index needs."""

    def _load_lemma_pos_offset_map(self) -> None:
        self._lemma_pos_offset_map = _Index({pos: self.raw(f"index.{name}") for pos, name in self._FILEMAP.items()})

    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping between versions, which only other languages need."""


class WordNet:
    """Looks up lower-case lemmas. `pos` is a universal part of speech; without one, all are tried."""

    def __init__(self, path: Path) -> None:
        # nltk reads only below the folders on its path.
        nltk.data.path.append(str(path if path.is_dir() else path.parent))
        root = str(path) if path.is_dir() else nltk.data.ZipFilePathPointer(str(path), "wordnet/")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message="The multilingual functions")
            self._reader = _Reader(root, None)
        # The reader seeks in open files that all threads share.
        self._lock = Lock()
        self.synset = lru_cache(_REMEMBERED)(self._synset)
        self.neighbours = lru_cache(_REMEMBERED)(self._neighbours)

    def relation(self, word: str, other: str, pos: str | None = None) -> str | None:
        """What `other` is to `word`: synonym, antonym, hypernym, hyponym, troponym or similar."""
        return self.neighbours(word, pos).get(other)

    def _synset(self, word: str, pos: str | None = None) -> str | None:
        """The name of the word's first sense, such as "fever.n.01"."""
        with self._lock:
            senses = self._reader.synsets(word, _PARTS.get(pos or ""))
        return str(senses[0].name()) if senses else None

    def _neighbours(self, word: str, pos: str | None = None) -> dict[str, str]:
        with self._lock:
            senses = self._reader.synsets(word, _PARTS.get(pos or ""))
            # Closer relations come later, and so win.
            related = {
                "similar": [each for sense in senses for each in sense.similar_tos()],
                "troponym": [each for sense in senses if sense.pos() == "v" for each in sense.hyponyms()],
                "hyponym": [each for sense in senses if sense.pos() != "v" for each in sense.hyponyms()],
                "hypernym": [each for sense in senses for each in sense.hypernyms()],
                "synonym": senses,
                "antonym": [each.synset() for sense in senses for lemma in sense.lemmas() for each in lemma.antonyms()],
            }
        found = {
            name.lower(): kind for kind, synsets in related.items() for each in synsets for name in each.lemma_names()
        }
        found.pop(word, None)
        return found
