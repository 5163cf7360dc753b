"""The `tr_engine` component of a spaCy pipeline. spaCy finds it through an entry point."""

import re
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from tr_engine.document import Document, Event
from tr_engine.errors import TrEngineError
from tr_engine.integrations.spacy_storage import declare_extensions, store, warn_of_other_owner

if TYPE_CHECKING:
    from tr_engine.engine import Engine

__all__ = ["Component", "declare_extensions", "make_component"]

#: What medspaCy's ConText and negspacy flag on an entity. A later one gives way to an earlier one.
_FLAGS = {
    "polarity": {"is_negated": "NEG", "negex": "NEG"},
    "modality": {"is_family": "FAMILY", "is_hypothetical": "HYPOTHETICAL", "is_uncertain": "POSSIBLE"},
}
_SOURCE = "spaCy entity"
# The vocabulary of a `kb_id` that names none and is no UMLS concept.
_UNNAMED = "kb_id"
_DEFAULTS: dict[str, Any] = {
    "rules": None,
    "model": None,
    "profile": "clinical",
    "day_first": None,
    "events": "none",
    "entity_types": {},
}


@Language.factory("tr_engine", default_config=_DEFAULTS, assigns=["doc.spans"])
def make_component(
    nlp: Language,
    name: str,
    rules: str | None,
    model: str | None,
    profile: str,
    day_first: bool | None,
    events: str,
    entity_types: dict[str, str],
) -> "Component":
    """`events` is none, find, or ents to take the pipeline's entities, whose labels `entity_types` may map."""
    # spaCy imports this module for every pipeline, so the engine waits until it is asked for.
    from tr_engine.engine import Engine

    if events not in ("none", "find", "ents"):
        raise TrEngineError(f"events must be none, find or ents, not {events}")
    if entity_types and events != "ents":
        raise TrEngineError('entity_types chooses among the pipeline\'s entities; set "events" to "ents" too')
    only = "times" if events == "none" else None
    return Component(Engine.load(rules, model, profile=profile, only=only, day_first=day_first), events, entity_types)


class Component:
    """Fills `doc.spans["times"]`, `doc.spans["events"]` and `doc._.tr_engine`."""

    def __init__(self, engine: "Engine", events: str, entity_types: dict[str, str]) -> None:
        self.engine = engine
        self.events = events
        self.entity_types = entity_types
        warn_of_other_owner()
        declare_extensions()

    def __call__(self, doc: Doc) -> Doc:
        from tr_engine.formats.jsonl import to_record

        declare_extensions()  # again, since a worker process starts without them
        document = Document("doc", doc.text, patient=doc._.patient)
        entities = self._entities(doc) if self.events == "ents" else {}
        if self.events == "ents":
            types = self._types()
            document.events = [_event(name, it, types.get(it.label_)) for name, it in entities.items()]
            document.layers.add("events")
        record = to_record(self.engine.annotate(document, doc._.note_date))
        if doc._.note_date is not None:
            doc._.note_date = record.get("date")
        layers = {"times": {}} if self.events == "none" else {"times": {}, "events": entities}
        spans = {
            layer: [(span, it) for it in record[layer] if (span := _span(doc, it, given.get(it["id"])))]
            for layer, given in layers.items()
        }
        store(doc, record, spans)
        return doc

    def _types(self) -> dict[str, str]:
        return self.entity_types or {label: label for label in self.engine.runtime.pack.settings.event_types}

    def _entities(self, doc: Doc) -> dict[str, Span]:
        """The entities that become events, by the ids that they get."""
        types = self._types()
        chosen = (
            it for it in doc.ents if it.label_ in types or not (self.entity_types or it.label_ in ("DATE", "TIME"))
        )
        return {f"e{number}": entity for number, entity in enumerate(chosen, start=1)}


def _event(name: str, entity: Span, label: str | None) -> Event:
    event = Event(name, entity.start_char, entity.end_char, entity.text, label, _SOURCE, codes=_codes(entity))
    for key, flags in _FLAGS.items():
        # False is also a flag's default, so it leaves the decision to the engine.
        if flag := next((flag for flag in flags if _extension(entity, flag)), None):
            setattr(event, key, flags[flag])
            setattr(event, f"{key}_source", f"{_SOURCE} ({flag})")
    if entity.id_:
        event.extra["entity_id"] = entity.id_
    return event


def _extension(entity: Span, name: str) -> Any:
    return entity._.get(name) if Span.has_extension(name) else None


def _codes(entity: Span) -> dict[str, str] | None:
    """The entity's `kb_id`, or else the best of the concepts that scispaCy's linker gave it."""
    from tr_engine.formats.labels import UMLS, is_umls_concept

    code = entity.kb_id_ or next((code for code, _ in _extension(entity, "kb_ents") or ()), "")
    if named := re.fullmatch(r"([\w .-]+):([^/].*)", code):
        return {named[1]: named[2]}
    return {UMLS if is_umls_concept(code) else _UNNAMED: code} if code else None


def _span(doc: Doc, mention: dict[str, Any], entity: Span | None) -> Span | None:
    """A mention's span. That of an entity keeps the entity's `id` and `kb_id`."""
    kb_id = next((f"{vocabulary}:{code}" for vocabulary, code in mention.get("codes", {}).items()), "")
    return doc.char_span(
        mention["start"],
        mention["end"],
        mention.get("type", "EVENT"),
        kb_id=(entity and entity.kb_id_) or kb_id.removeprefix(f"{_UNNAMED}:"),
        span_id=(entity and entity.id_) or mention["id"],
        alignment_mode="expand",
    )
