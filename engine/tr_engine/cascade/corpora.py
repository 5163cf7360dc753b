"""Labelled documents, with where they came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import msgspec

from tr_engine import formats
from tr_engine.cascade.model import CorpusRecord
from tr_engine.chart import Chart
from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.formats.charts import holds_charts, read_charts
from tr_engine.formats.discovery import files_in
from tr_engine.formats.report import Report
from tr_engine.locations import SHIPPED, SHIPPED_CORPUS, shipped_or
from tr_engine.support import cache


@dataclass(frozen=True)
class Corpus:
    """Documents to rank, train or evaluate on."""

    name: str
    documents: Sequence[Document]
    licence: str = "not stated"
    #: False for data that teaches the SVMs, but whose conventions the rules should not be measured by.
    ranks: bool = True
    shipped: bool = False
    #: Where a user's own corpus was read from.
    path: Path | None = None
    #: Patients' notes with what is true of them, for the patient tasks.
    charts: Sequence[Chart] = ()

    @classmethod
    def load(
        cls,
        path: str | Path,
        options: formats.ReadOptions | None = None,
        licence: str | None = None,
        ranks: bool = True,
    ) -> "Corpus":
        """The corpus in a file or folder, in any format that can be read, or the one called `shipped`."""
        path = shipped_or(path, SHIPPED_CORPUS)
        charts = read_charts(path)
        # A folder may hold charts and nothing else.
        is_all = holds_charts(path) or (
            charts and not any(files_in(path, options.format if options else None, Report()))
        )
        documents = [] if is_all else formats.read_corpus([Path(path)], options or formats.ReadOptions())
        if not (documents or charts):
            raise InputError(f"{path}: no documents here")
        if Path(path).resolve() == SHIPPED_CORPUS:
            return cls(
                "tr-engine corpus (model-written, model-labelled)",
                documents,
                "Apache-2.0",
                ranks,
                shipped=True,
                charts=charts,
            )
        return cls(
            Path(path).resolve().name,
            documents,
            licence or cls.licence,
            ranks,
            path=Path(path).absolute(),
            charts=charts,
        )

    @cached_property
    def digest(self) -> str:
        """A hash of its texts and labels."""
        documents = [replace(document, where="") for document in (*self.documents, *self.charts)]
        return cache.digest(repr(msgspec.to_builtins(documents, order="deterministic", enc_hook=repr)))

    def record(self) -> CorpusRecord:
        """What a model remembers of it."""
        return CorpusRecord(self.name, self.licence, len(self.documents) or len(self.charts), identity([self]))


def identity(corpora: Iterable[Corpus]) -> str:
    """What tells these corpora from any others."""
    return "+".join(
        SHIPPED
        if corpus.shipped
        else cache.digest(*(document.text for document in (*corpus.documents, *corpus.charts)))
        for corpus in corpora
    )
