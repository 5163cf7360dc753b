"""Running the stages, in order, on notes."""

from collections.abc import Iterable, Sequence

from tr_engine.analysis.note import Note
from tr_engine.cascade.registry import added_tasks
from tr_engine.cascade.stage import Stage
from tr_engine.document import Document
from tr_engine.errors import TrEngineError, with_mend
from tr_engine.runtime import Runtime
from tr_engine.stages import STAGES


class Pipeline:
    """The stages up to `only`, or all of them, with the rules and model that they run on."""

    def __init__(self, runtime: Runtime, only: str | None = None, section_links: bool = False) -> None:
        names = [stage.name for stage in STAGES]
        check_names("stage", [] if only is None else [only], names)
        self.runtime = runtime
        self.only = only
        self.section_links = section_links
        self.stages: Sequence[type[Stage]] = STAGES[: names.index(only) + 1] if only else STAGES
        self.needs_parser = any(stage.needs_parser for stage in self.stages)

    def annotate_notes(self, notes: list[Note]) -> list[Document]:
        """Run the stages on notes that `runtime.note` made, in place. A parse that a note has already is kept."""
        if self.needs_parser and self.runtime.parser and (unparsed := [it for it in notes if not it.is_parsed]):
            for note, parse in zip(unparsed, self.runtime.parser.parse(unparsed), strict=True):
                note.parse = parse
        stages = self.runtime.built(("stages", self.only), lambda: [stage(self.runtime) for stage in self.stages])
        for note in notes:
            had_links = note.document.has("links")
            for stage in stages:
                stage.annotate(note)
            if self.section_links:
                self._add_section_links(note, had_links)
            if note.document.coarse:
                self._merge_found_labels(note.document)
            for task in () if self.only else added_tasks():
                if note.document.extra.get(task.name) in (None, ""):
                    note.document.extra[task.name] = task.answers(self.runtime, note)
        return [note.document for note in notes]

    def _add_section_links(self, note: Note, had_links: bool) -> None:
        from tr_engine.relations.section_links import add_section_links, mark_section_times

        mark_section_times(note)
        if note.document.has("links") and not had_links:
            add_section_links(self.runtime, note)

    def _merge_found_labels(self, document: Document) -> None:
        """A document that declares the merged labels gets no others. The stages work with the finer ones."""
        relations = self.runtime.pack.settings.relations
        for link in document.links:
            if link.source and link.type in relations:
                link.type = relations[link.type].merge


def check_names(what: str, given: Iterable[str], known: Sequence[str]) -> None:
    """Refuse a name that is not among those known."""
    for name in given:
        if name not in known:
            raise TrEngineError(with_mend(f"unknown {what} {name}", name, known))
