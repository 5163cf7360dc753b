"""The three settings in which a system is scored, and what each one shows it of a gold document."""

from collections.abc import Mapping, Sequence
from typing import Literal

from tr_engine.cascade.pack_settings import Relation
from tr_engine.document import Document, Event, Link, Time
from tr_engine.evaluation.link_scores import in_text_order, own_places

Setting = Literal["text", "mentions", "pairs"]

#: Analysis that a user's own tools supplied. It is input, and no answer.
_SUPPLIED = ("roles", "discourse")

#: For each setting, the prefixes of the measures that it is scored on.
OPEN_MEASURES: dict[Setting, tuple[str, ...]] = {
    "text": ("",),
    "mentions": ("times_value", "ri_value", "negated", "event_date", "likely", "day", "far_day", "links"),
    "pairs": ("links",),
}


def supported_settings(documents: Sequence[Document]) -> list[Setting]:
    """The settings in which these gold documents have something to score."""
    supported: dict[Setting, bool] = {
        "text": any(it.times or it.events for it in documents),
        "mentions": any(
            any(time.value for time in it.times)
            or any(event.date or event.polarity == "NEG" for event in it.events)
            or (it.links and it.links_complete)
            for it in documents
        ),
        "pairs": any(link.type for it in documents for link in it.links),
    }
    return [setting for setting, has_gold in supported.items() if has_gold]


def question(gold: Document, setting: Setting, relations: Mapping[str, Relation]) -> Document:
    """The gold document without its answers. Pairs come in text order, since their direction betrays the label."""
    supplied = {key: gold.extra[key] for key in _SUPPLIED if key in gold.extra}
    asked = Document(gold.id, gold.text, gold.date, extra=supplied, where=gold.where)
    if setting == "text":
        return asked
    # Times that the gold does not mark at all are left to be found: no day could be counted without them.
    asked.layers = {"times", "events"} if gold.has("times") else {"events"}
    asked.times = [Time(it.id, it.start, it.end, it.text, it.type) for it in gold.times]
    asked.events = [Event(it.id, it.start, it.end, it.text, it.type) for it in gold.events]
    if setting == "pairs":
        asked.layers.add("links")
        for event, original in zip(asked.events, gold.events, strict=True):
            event.polarity = original.polarity
        places = own_places(gold)
        asked.links = [Link(one[2], other[2]) for one, other in sorted(in_text_order(gold.links, places, relations))]
    return asked
