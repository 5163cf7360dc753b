"""What polarity and modality rules can ask of an event, as `e.FACT`."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT, VerbForm
from tr_engine.cascade.span_facts import SPAN_FACTS, sentence_around
from tr_engine.document import Event
from tr_engine.events import cues, enumerations, governors, orders, outlook, predicates, pronouns, terms
from tr_engine.events.lead_ins import lead_ins
from tr_engine.events.meaning import NAME_FACTS
from tr_engine.events.outlook import MOODS, TIMINGS, Outlook
from tr_engine.events.reach import limits_of
from tr_engine.events.scopes import ABSENT, DENIED, Scopes
from tr_engine.events.terms import token_of_word, word_of_token
from tr_engine.language.facts import Vocabulary

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

EVENT_FACTS = Vocabulary("event in its clause", extends=[SPAN_FACTS, NAME_FACTS])

_SCOPED: dict[str, Any] = {"layer": "parse", "uses": (*cues.LISTS, *terms.LISTS)}
_GOVERNED: dict[str, Any] = {"layer": "parse", "uses": (*governors.LISTS, *_SCOPED["uses"]), "feature": False}
_OUTLOOK: dict[str, Any] = {"layer": "parse", "uses": outlook.LISTS}
_PRONOUN: dict[str, Any] = {"layer": "parse", "uses": pronouns.LISTS, "feature": False}
_NEAR = 70


@dataclass(slots=True, eq=False)
class Placed:
    """An event, its range of tokens, and its head and governing verb in the parse."""

    event: Event
    first: int
    last: int
    head: int
    verb: int | None


def placed_events(note: Note) -> list[Placed]:
    """The note's events, but for any that hold only white space."""
    placed = []
    for event in note.document.events:
        first, last = note.tokens.covering(event.start, event.end)
        if first < last and (head := note.parse.head_of(event.start, event.end)) is not None:
            placed.append(Placed(event, first, last, head, note.parse.governing_verb(head)))
    return placed


def _kinds(pack: "Pack") -> Iterable[str]:
    listed = (value for name in (cues.PHRASE, cues.CLAUSE, cues.SUBJECT) for value in pack.words(name).values)
    return dict.fromkeys([ABSENT, DENIED, *map(str, listed), "none"])


@EVENT_FACTS.fact("type", "label", values=lambda pack: [*pack.settings.event_types, "none"], **_SCOPED)
def event_type(note: Note, it: Placed) -> str | None:
    """Its type. If it was given without one, the type that the word lists suggest."""
    return it.event.type or note.derived(Scopes).types[it.head]


@EVENT_FACTS.fact("cue", "labels", values=_kinds, **_SCOPED)
def cue(note: Note, it: Placed) -> tuple[str, ...]:
    """The kinds of cue that reach it from the left. A verb after "not" is `denied`, and its object `absent`."""
    scopes, first = note.derived(Scopes), it.first
    for at in range(it.first - 3, it.first):
        # The span may hold the end of its cue: "not a [single seizure]".
        if at in scopes.cues and it.first < scopes.cues[at].last < it.last:
            first = scopes.cues[at].last
    return tuple(sorted(set(scopes.before.get(first, ()))))


@EVENT_FACTS.fact("cue_after", "labels", values=_kinds, **_SCOPED)
def cue_after(note: Note, it: Placed) -> tuple[str, ...]:
    """The kinds of cue whose subject it is: `absent` in "MRI was not done"."""
    after = note.derived(Scopes).after
    head = token_of_word(note, it.head)
    return tuple(sorted({*after.get(it.last - 1, ()), *after.get(head, ())}))


@EVENT_FACTS.fact("next_cue", "label", values=_kinds, **_SCOPED)
def next_cue(note: Note, it: Placed) -> str | None:
    """The kind of the next clause cue, if no comma or "and" comes first: `condition` in "CT if pain returns"."""
    found, links = note.derived(Scopes).cues, note.pack.words(cues.LINKING)
    lower = note.tokens.lower
    for at in range(it.last, min(sentence_around(note, it)[1], it.last + limits_of(note.pack).tokens("next cue"))):
        if at in found and (cues.CLAUSE in (values := found[at].values) or "all" in found[at].ends):
            return values.get(cues.CLAUSE)
        if links.get(lower[at]) == "joining":
            break
    return None


@EVENT_FACTS.fact("subject_cue", "labels", values=_kinds, **_SCOPED)
def subject_cue(note: Note, it: Placed) -> tuple[str, ...]:
    """The kinds of cue that reach the subject of its clause: `absent` for the verb of "no mass was found"."""
    if (subject := note.derived(_subjects)[it.head]) is None:
        return ()
    token = token_of_word(note, subject)
    return tuple(sorted(set(note.derived(Scopes).before.get(token, ()))))


def _governor_kinds(pack: "Pack") -> Iterable[str]:
    lists = (governors.GOVERNOR, governors.MARKER, predicates.PREDICATE, enumerations.HEAD)
    grammatical = (governors.MODAL, governors.INFINITIVE, orders.IMPERATIVE_VERB, orders.ORDERED, enumerations.OWNED)
    listed = (str(value) for name in lists for value in pack.words(name).values)
    return dict.fromkeys([ABSENT, DENIED, *grammatical, *listed, "none"])


@EVENT_FACTS.fact("governed_by", "labels", values=_governor_kinds, **_GOVERNED)
def governed_by(note: Note, it: Placed) -> tuple[str, ...]:
    """What the words that govern it say of it: their kinds in `Governor`, `Predicate` or `ListHead`, and `absent`,
    `modal` or `infinitive` if one of them is denied, has a modal verb or is an infinitive that claims nothing. The
    object of a denied verb that no list knows is `denied`. The verb of an order is `imperative`, and its object
    `ordered`. An item under a head such as "her concerns" is also `owned`."""
    return tuple(sorted(note.derived(governors.Governors).kinds(it.head)))


@EVENT_FACTS.fact("determiner", "word", layer="parse", feature=False)
def determiner(note: Note, it: Placed) -> str | None:
    """Its article or possessive, or that of the first in its list. A possessive noun gives "'s"."""
    parse = note.parse
    previous = parse.covering(it.event.start, it.event.end).start - 1
    if previous >= 0 and parse.tag[previous] in ("DT", "PRP$") and parse.dep[previous] in ("det", "nmod:poss"):
        return parse.lower[previous]
    for holder in (it.head, parse.first_conjunct(it.head)):
        if (word := parse.child(holder, "det", "nmod:poss")) is not None:
            return parse.lower[word] if parse.tag[word] in ("DT", "PRP$") else "'s"
    return None


@EVENT_FACTS.fact("lead_in", "words", feature=False)
def lead_in(note: Note, it: Placed) -> tuple[str, ...]:
    """If it is in an item of a bulleted or numbered list, the tokens of the line that opens the list with a colon."""
    return note.derived(lead_ins).get(note.sentence_of[it.first], ())


def _first_uses(note: Note) -> dict[str, int]:
    return dict(zip(reversed(note.parse.lemma), reversed(range(len(note.parse))), strict=True))


@EVENT_FACTS.fact("is_new", "flag", layer="parse", feature=False)
def is_new(note: Note, it: Placed) -> bool:
    """The note has not used its head word before."""
    return note.derived(_first_uses)[note.parse.lemma[it.head]] == it.head


@EVENT_FACTS.fact("is_verb", "flag", layer="parse")
def is_verb(note: Note, it: Placed) -> bool:
    """It is the verb of its clause."""
    return it.verb == it.head


@EVENT_FACTS.fact("verb", "word", layer="parse")
def verb(note: Note, it: Placed) -> str | None:
    """The lemma of its clause's verb, which may be the event itself."""
    return None if it.verb is None else note.parse.lemma[it.verb]


def _subjects(note: Note) -> list[int | None]:
    """For each word, the subject of the nearest clause above it that has one. "Who" stands for its noun."""
    parse = note.parse
    own = {parse.head[word]: word for word, dep in enumerate(parse.dep) if dep in ("nsubj", "nsubj:pass")}
    subjects: list[int | None] = [None] * len(parse)
    for word in parse.top_down:
        head = parse.head[word]
        if word in own:
            subjects[word] = head if parse.tag[own[word]] in ("WP", "WDT") and head != ROOT else own[word]
        elif head != ROOT:
            subjects[word] = subjects[head]
    return subjects


@EVENT_FACTS.fact("subject", "word", layer="parse", feature=False)
def subject(note: Note, it: Placed) -> str | None:
    """The lemma of the subject of its clause, or of the nearest clause above that has one."""
    word = note.derived(_subjects)[it.head]
    return None if word is None else note.parse.lemma[word]


@EVENT_FACTS.fact("since_subject", "words", layer="parse", feature=False)
def since_subject(note: Note, it: Placed) -> tuple[str, ...]:
    """The tokens from its subject up to it; 70 at most."""
    if (word := note.derived(_subjects)[it.head]) is None:
        return ()
    first = note.tokens.covering(note.parse.start[word], note.parse.end[word])[1]
    return tuple(note.tokens.lower[max(first, it.first - _NEAR) : it.first])


@EVENT_FACTS.fact("since_relative", "words", **_PRONOUN)
def since_relative(note: Note, it: Placed) -> tuple[str, ...]:
    """The tokens from the last `Relative` in its sentence up to it; 40 at most."""
    return pronouns.since_relative(note, it.first)


def _antecedent(note: Note, it: Placed) -> pronouns.Antecedent | None:
    word = note.derived(_subjects)[it.head]
    if word is None or note.parse.tag[word] != "PRP":
        return None
    return pronouns.antecedent(note, note.parse.lower[word], note.sentence_of[it.first])


@EVENT_FACTS.fact("antecedent", "label", values=pronouns.FITS, **_PRONOUN)
def antecedent(note: Note, it: Placed) -> str | None:
    """Its subject is "he" or "she", and the sentence before names a relative who fits: one of the `other_sex` than
    the patient, or else that sentence's `subject`, who is `aged` if an age follows."""
    return found.fit if (found := _antecedent(note, it)) else None


@EVENT_FACTS.fact("antecedent_words", "words", **_PRONOUN)
def antecedent_words(note: Note, it: Placed) -> tuple[str, ...]:
    """The tokens that follow that relative in their sentence."""
    return found.told if (found := _antecedent(note, it)) else ()


@EVENT_FACTS.fact("before", "words", feature=False)
def before(note: Note, it: Placed) -> tuple[str, ...]:
    """The tokens before it, back to a semicolon or the start of its sentence; 70 at most."""
    tokens = note.tokens.lower[max(sentence_around(note, it)[0], it.first - _NEAR) : it.first]
    return tuple(tokens[len(tokens) - tokens[::-1].index(";") :] if ";" in tokens else tokens)


@EVENT_FACTS.fact("after", "words", feature=False, **_SCOPED)
def after(note: Note, it: Placed) -> tuple[str, ...]:
    """The tokens after it that are in no time, up to a semicolon or the next word for a test or a treatment."""
    stops, untimed = note.derived(_stops_and_untimed)
    stop = min(sentence_around(note, it)[1], it.last + _NEAR, stops[bisect_left(stops, it.last)])
    return tuple(filter(None, untimed[it.last : stop]))


def _stops_and_untimed(note: Note) -> tuple[list[int], list[str]]:
    """The tokens at which `after` stops, with one past the last, and each token unless it is in a time."""
    lower, types, untimed = note.tokens.lower, note.derived(Scopes).types, list(note.tokens.lower)
    words = enumerate(note.derived(word_of_token))
    stops = [at for at, word in words if types[word] in ("TEST", "TREATMENT") or lower[at] == ";"]
    for time in note.document.times:
        for at in range(*note.tokens.covering(time.start, time.end)):
            untimed[at] = ""
    return [*stops, len(lower)], untimed


@EVENT_FACTS.fact("sentence_before", "words", feature=False)
def sentence_before(note: Note, it: Placed) -> tuple[str, ...]:
    """The tokens of the sentence before its own; the last 70 at most."""
    first, last = note.sentences[number - 1] if (number := note.sentence_of[it.first]) else (0, 0)
    return tuple(note.tokens.lower[max(first, last - _NEAR) : last])


@EVENT_FACTS.fact("first_sentence", "words", feature=False)
def first_sentence(note: Note, it: Placed) -> tuple[str, ...]:
    """The tokens of the note's first sentence; 70 at most."""
    return tuple(note.tokens.lower[: min(note.sentences[0][1], _NEAR)])


@EVENT_FACTS.fact("opener", "word", layer="parse", feature=False)
def opener(note: Note, it: Placed) -> str | None:
    """The first word before it, after any semicolon, that is no article, adjective or mark: "aunt" in "An aunt"."""
    parse = note.parse
    start = note.tokens.starts[it.first - len(before(note, it))]
    words = parse.covering(start, it.event.start)
    skipped = ("DT", "PRP$", "JJ", "JJR", "CD", "LS", "POS", ":", ",", "NFP", "HYPH")
    return next((parse.lemma[word] for word in words if parse.tag[word] not in skipped), None)


def _forms(note: Note) -> dict[int | None, VerbForm]:
    return {}


def _form(note: Note, it: Placed) -> VerbForm:
    known = note.derived(_forms)
    if it.verb not in known:
        known[it.verb] = note.parse.verb_form(it.head)
    return known[it.verb]


@EVENT_FACTS.fact(
    "tense", "label", layer="parse", values=("past", "present", "future", "infinitive", "participle", "none")
)
def tense(note: Note, it: Placed) -> str:
    """The tense of its clause. An order ("Start aspirin") and a clause with no verb have `none`."""
    return _form(note, it).tense


@EVENT_FACTS.fact("is_completed", "flag", layer="parse", feature=False)
def is_completed(note: Note, it: Placed) -> bool:
    """Its clause has no modal verb, and is in the present perfect or the present passive: "has stopped", "is sent"."""
    form = _form(note, it)
    is_over = form.aspect == "perfect" or (form.aspect, form.voice) == ("simple", "passive")
    return is_over and form.tense == "present" and form.modal is None


@EVENT_FACTS.fact("modal", "word", layer="parse")
def modal(note: Note, it: Placed) -> str | None:
    """The modal verb of its clause, such as "should"."""
    return _form(note, it).modal


@EVENT_FACTS.fact("dependency", "label", layer="parse")
def dependency(note: Note, it: Placed) -> str:
    """Its relation to its head in the parse, or that of the first in its list: `obj`, `nsubj:pass`, `root`."""
    return note.parse.dep[note.parse.first_conjunct(it.head)]


@EVENT_FACTS.fact("marker", "word", layer="parse")
def marker(note: Note, it: Placed) -> str | None:
    """The preposition or subordinator that governs it."""
    return note.parse.marker(it.head)


@EVENT_FACTS.fact("tag", "label", layer="parse")
def tag(note: Note, it: Placed) -> str:
    """The Penn tag of its head."""
    return note.parse.tag[it.head]


@EVENT_FACTS.fact("has_value", "flag")
def has_value(note: Note, it: Placed) -> bool:
    """A number that is no time follows it, at most one word on: "sodium was 131"."""
    tokens = note.tokens
    for at in range(it.last, min(it.last + 2, sentence_around(note, it)[1])):
        if tokens.lower[at][0].isdigit() and tokens.gaps[at]:
            return tokens.starts[at] not in note.derived(_timed_characters)
    return False


def _timed_characters(note: Note) -> set[int]:
    return {at for time in note.document.times for at in range(time.start, time.end)}


@EVENT_FACTS.fact("timing", "label", values=TIMINGS, **_OUTLOOK)
def timing(note: Note, it: Placed) -> str:
    """How the nearest date of its clause stands to the day of writing: `earlier`, `same_day`, `later` or `unknown`."""
    dated = note.derived(Outlook).nearest(it.first, it.last)
    return note.derived(Outlook).timing(dated) if dated else "none"


@EVENT_FACTS.fact("date_phrase", "words", **_OUTLOOK)
def date_phrase(note: Note, it: Placed) -> tuple[str, ...]:
    """The words of the nearest date of its clause, with the one before: "in", "weeks" for "in 2 weeks"."""
    dated = note.derived(Outlook).nearest(it.first, it.last)
    return tuple(filter(str.isalpha, note.tokens.lower[max(dated.first - 1, 0) : dated.last])) if dated else ()


@EVENT_FACTS.fact("mood", "label", values=MOODS, **_OUTLOOK)
def mood(note: Note, it: Placed) -> str:
    """How its sentence reads: `past`, `ahead`, `order`, `present` or `verbless`."""
    return note.derived(Outlook).moods[note.sentence_of[it.first]]


@EVENT_FACTS.fact("note_dated", "flag", **_OUTLOOK)
def note_dated(note: Note, it: Placed) -> bool:
    """Whether the note came with its day of writing or states it, so that `timing` rests on no guess."""
    return note.derived(Outlook).is_dated


@EVENT_FACTS.fact("plans_nearby", "number", **_OUTLOOK)
def plans_nearby(note: Note, it: Placed) -> int:
    """How many of the three sentences on each side look ahead or give an order."""
    moods, number = note.derived(Outlook).moods, note.sentence_of[it.first]
    return sum(one in ("ahead", "order") for one in moods[max(number - 3, 0) : number] + moods[number + 1 : number + 4])


@EVENT_FACTS.fact("setting", "labels", **_OUTLOOK)
def setting(note: Note, it: Placed) -> tuple[str, ...]:
    """Its type joined with each of its mood, timing, section and cues, as in `TEST:order`."""
    kind, mood_of, when = event_type(note, it), mood(note, it), timing(note, it)
    parts = (mood_of, when, note.section_at(it.first).name, *cue(note, it))
    return *(f"{kind}:{part}" for part in parts), f"{mood_of}:{when}"
