"""The `tr_engine` component of a spaCy pipeline. spaCy finds it through an entry point."""

from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from tr_engine.document import Document, Event
from tr_engine.errors import TrEngineError
from tr_engine.support.notices import notify

if TYPE_CHECKING:
    from tr_engine.engine import Engine

_MENTIONS = "tr_engine.mentions"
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
        if Span.has_extension("value") and Span.get_extension("value")[2] is not _value:
            notify('another component owns span._.value, so read time values from span._.tr_engine["value"]')
        _declare_extensions()

    def __call__(self, doc: Doc) -> Doc:
        from tr_engine.formats.jsonl import to_record

        _declare_extensions()  # again, since a worker process starts without them
        document = Document("doc", doc.text)
        if self.events == "ents":
            document.events = self._entities(doc)
            document.layers.add("events")
        # Plain data only, so that the Doc can still be serialised.
        record = doc._.tr_engine = to_record(self.engine.annotate(document, doc._.note_date))
        doc._.note_date = record.get("date")
        mentions = doc.user_data[_MENTIONS] = {}
        for layer in ("times", "events") if self.events != "none" else ("times",):
            mentions.update({it["id"]: it for it in record[layer]})
            spans = (
                doc.char_span(
                    it["start"], it["end"], it.get("type", "EVENT"), alignment_mode="expand", span_id=it["id"]
                )
                for it in record[layer]
            )
            doc.spans[layer] = [span for span in spans if span is not None]
        return doc

    def _entities(self, doc: Doc) -> list[Event]:
        known = self.engine.runtime.pack.settings.event_types
        types = self.entity_types or {label: label for label in known}
        chosen = [
            it for it in doc.ents if it.label_ in types or not (self.entity_types or it.label_ in ("DATE", "TIME"))
        ]
        return [
            Event(f"e{number}", it.start_char, it.end_char, it.text, types.get(it.label_), "spaCy entity")
            for number, it in enumerate(chosen, start=1)
        ]


def _mention(span: Span) -> dict[str, Any]:
    # By id, since two times can fall in one of spaCy's tokens, as in 3/14-3/16.
    mention: dict[str, Any] = span.doc.user_data.get(_MENTIONS, {}).get(span.id_, {})
    return mention


def _value(span: Span) -> str | None:
    mention = _mention(span)
    return mention.get("value") or mention.get("date")


def _declare_extensions() -> None:
    for name in ("note_date", "tr_engine"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
    for name, getter in (("tr_engine", _mention), ("value", _value)):
        if not Span.has_extension(name):
            Span.set_extension(name, getter=getter)
