"""A site's OMOP vocabulary tables, indexed once, from which events get their codes."""

import csv
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from tr_engine.errors import InputError, TrEngineError
from tr_engine.events.names import key_of
from tr_engine.support import cache
from tr_engine.support.notices import notify

#: The OMOP domains in which each type of event is looked for. Any other type may be in any domain.
_DOMAINS = {
    "PROBLEM": ("condition", "observation"),
    "TREATMENT": ("drug", "procedure", "device"),
    "TEST": ("measurement", "procedure", "observation"),
    "CLINICAL_DEPT": ("visit", "place of service", "provider"),
    "OCCURRENCE": ("observation", "visit", "condition", "procedure"),
}
_CONCEPT = ("concept_id", "concept_name", "domain_id", "vocabulary_id", "concept_code")
_OPTIONAL = ("standard_concept", "invalid_reason")
_SYNONYM = ("concept_id", "concept_synonym_name")
# No event has a longer name, and leaving these out halves the index.
_LONGEST_NAME = 80


class CodeIndex:
    """The codes of each name in a folder's CONCEPT.csv and, if it is there, CONCEPT_SYNONYM.csv."""

    def __init__(self, folder: Path) -> None:
        concepts, synonyms = _tables(folder)
        stamps = [f"{it.resolve()} {it.stat().st_size} {it.stat().st_mtime_ns}" for it in (concepts, synonyms) if it]
        try:
            index = cache.place(
                "vocabulary", cache.digest(*stamps, cache.code_digest("events/omop.py", "events/names.py"))
            )
            if not cache.is_sealed(index):
                notify(f"indexing the vocabulary in {folder}; this is done once")
                with TemporaryDirectory(dir=index.parent) as scratch:
                    _build(draft := Path(scratch, "index"), concepts, synonyms)
                    draft.replace(index)
                cache.seal(index)
        except (OSError, sqlite3.Error) as error:
            raise TrEngineError(f"{folder}: cannot be indexed ({error}); TR_ENGINE_CACHE moves the index") from None
        self._database = sqlite3.connect(f"{index.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False)
        self._lock = Lock()
        self._rows = lru_cache(maxsize=20_000)(self._query)

    def codes(self, name: str, event_type: str | None) -> dict[str, str]:
        """The name's code in each vocabulary. Standard concepts go first, then own names; a tie gives no code."""
        domains = _DOMAINS.get(event_type or "")
        query = "SELECT vocabulary, code, domain, 2 * standard + own FROM name JOIN concept USING (id) WHERE key = ?"
        ranked: dict[str, dict[int, set[str]]] = {}
        for vocabulary, code, domain, rank in self._rows(query, key_of(name)):
            if domains is None or domain in domains:
                ranked.setdefault(vocabulary, {}).setdefault(int(rank), set()).add(code)
        best = {vocabulary: codes[max(codes)] for vocabulary, codes in sorted(ranked.items())}
        return {vocabulary: min(codes) for vocabulary, codes in best.items() if len(codes) == 1}

    def standard_id(self, codes: Mapping[str, str]) -> int | None:
        """The `concept_id` of the first of an event's codes that is a standard concept."""
        query = "SELECT id FROM concept WHERE vocabulary = ? AND code = ? AND standard"
        return next((int(row[0]) for pair in codes.items() for row in self._rows(query, *pair)), None)

    def _query(self, query: str, *values: str) -> list[tuple[str, ...]]:
        with self._lock:
            return self._database.execute(query, values).fetchall()


def _tables(folder: Path) -> tuple[Path, Path | None]:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder; name the folder that holds OMOP's CONCEPT.csv")
    files = {path.name.lower(): path for path in folder.iterdir()}
    if "concept.csv" not in files:
        raise InputError(f"{folder}: no CONCEPT.csv here; name the folder that holds OMOP's vocabulary tables")
    return files["concept.csv"], files.get("concept_synonym.csv")


def _build(path: Path, concepts: Path, synonyms: Path | None) -> None:
    with closing(sqlite3.connect(path)) as database, database:
        database.create_function("key_of", 1, key_of)
        database.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TEMP TABLE given (id INTEGER, name, domain, vocabulary, code, standard, invalid);
            CREATE TEMP TABLE synonym (id INTEGER, name);
        """)
        database.executemany("INSERT INTO given VALUES (?, ?, ?, ?, ?, ?, ?)", _rows(concepts, _CONCEPT, _OPTIONAL))
        database.executemany("INSERT INTO synonym VALUES (?, ?)", _rows(synonyms, _SYNONYM) if synonyms else ())
        database.executescript(f"""
            CREATE TABLE concept (id INTEGER PRIMARY KEY, domain, vocabulary, code, standard);
            INSERT OR IGNORE INTO concept
                SELECT id, lower(domain), vocabulary, code, standard = 'S' FROM given WHERE invalid NOT IN ('D', 'U');
            CREATE TABLE name AS
                SELECT key_of(name) AS key, id, 1 AS own FROM given WHERE length(name) <= {_LONGEST_NAME}
                UNION ALL SELECT key_of(name), id, 0 FROM synonym WHERE length(name) <= {_LONGEST_NAME};
            CREATE INDEX by_key ON name (key);
            CREATE INDEX by_code ON concept (code) WHERE standard;
        """)


def _rows(path: Path, needed: tuple[str, ...], optional: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """Some columns of each row, the id first. Athena's files have tabs and no quoting, and others have commas."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        line = file.readline()
        delimiter = max("\t,;|", key=line.count)
        is_bare = delimiter == "\t" and '"' not in line
        header = [name.strip(' "\r\n').lower() for name in line.split(delimiter)]
        if missing := [name for name in needed if name not in header]:
            raise InputError(f"{path}:1: no column {missing[0]}; this must be OMOP's table, in UTF-8, with its header")
        pick = itemgetter(*(header.index(name) if name in header else -1 for name in (*needed, *optional)))
        reader = csv.reader(file, delimiter=delimiter, quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL)
        try:
            for row in filter(any, reader):
                if len(row) != len(header):
                    raise csv.Error(f"this row has {len(row)} columns, and the header {len(header)}")
                picked: tuple[str, ...] = pick([*row, ""])
                if not picked[0].strip().isdecimal():
                    raise csv.Error("concept_id must be a whole number")
                yield picked
        except csv.Error as error:
            raise InputError(f"{path}:{reader.line_num + 1}: {error}") from None
