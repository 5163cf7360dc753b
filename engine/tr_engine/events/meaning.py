"""What an event is, as facts for any task: an instance needs only its `event`."""

from typing import Protocol

from tr_engine.analysis.note import Note
from tr_engine.document import Event
from tr_engine.events import concepts, objects
from tr_engine.language.facts import Vocabulary
from tr_engine.language.tokens import split_words

NAME_FACTS = Vocabulary("event's name")
#: With what the event stage has decided, for the tasks that come after it.
MEANING_FACTS = Vocabulary("event's meaning", extends=[NAME_FACTS])


class HasEvent(Protocol):
    @property
    def event(self) -> Event: ...


@NAME_FACTS.fact("concept", "words", layer="parse", uses=concepts.LISTS, feature=False)
def concept(note: Note, it: HasEvent) -> tuple[str, ...]:
    """The tokens of its plain name: "furosemide" for "IV Lasix". A mere verb has none."""
    return split_words(concepts.concept_of(note, it.event) or "")


@NAME_FACTS.fact(
    "treatment", "label", layer="parse", uses=concepts.LISTS, values=("drug", "device", "procedure", "none")
)
def treatment(note: Note, it: HasEvent) -> str | None:
    """Whether a treatment is a `drug`, a `device` or a `procedure`. General care, such as a diet, is `none`."""
    return concepts.treatment_kind(note, it.event)


@NAME_FACTS.fact("tells", "label", layer="parse", uses=[objects.VERB])
def tells(note: Note, it: HasEvent) -> str | None:
    """What a mere verb tells of its objects: `report` for evidence, or its value in `TellingVerb`, such as `stop`."""
    return objects.telling(note, it.event)


@MEANING_FACTS.fact("historical", "flag")
def historical(note: Note, it: HasEvent) -> bool:
    """It is past history: over, or long established, more than two weeks before the encounter."""
    return bool(it.event.historical)
