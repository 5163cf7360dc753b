"""Reading brat's standoff `.ann` files."""

import re
from collections import defaultdict
from urllib.parse import unquote

from tr_engine.document import EVENT_DATES, Event, Time
from tr_engine.formats.builder import Builder, parse_fragments
from tr_engine.formats.offsets import Fragments

#: What an annotator's note holds as `key=value`, since a brat attribute cannot take free values.
NOTE_KEYS = {Time: ("value", "mod"), Event: EVENT_DATES}

# A set says that all its members overlap. Beside each member's neighbour, only pairs this near become links.
_SET_MEMBERS_AHEAD = 3
_SET_CHARACTERS = 150
_COARSE_LABELS = ("BEFORE", "AFTER", "OVERLAP")
# Ids are checked, since a span's text can spill onto a line of its own, whose words a report would then quote.
_ID = r"[A-Z]\d+"
_ROW = re.compile(
    rf"R\d+ \S+( (\S+:)?{_ID}){{2}}( .*)?|\*\d* \S+( {_ID}){{2,}}|E\d+ (\S+:)?{_ID}( .*)?|[AMN#]\d* \S+ {_ID}( .*)?"
)
_SPAN = re.compile(r"(T\d+)\s+(\S+)\s+(-?\d+\s+-?\d+(?:\s*;\s*-?\d+\s+-?\d+)*)(?:\s(.*))?")


def read(source: str, builder: Builder) -> None:
    """Fill the builder's document, which already has its text, from an `.ann` file."""
    spans: list[tuple[str, str, Fragments, str]] = []
    rows: defaultdict[str, list[list[str]]] = defaultdict(list)
    for number, line in enumerate(re.split(r"\r\n?|\n", source), 1):
        words = line.split()
        if found := _SPAN.fullmatch(line.lstrip()):
            spans.append((found[1], found[2], parse_fragments(found[3]), found[4] or ""))
        elif _ROW.fullmatch(" ".join(words)):
            rows[words[0][0].replace("M", "A")].append(words)
        elif words:
            builder.report.fault("line that is no brat annotation skipped", f"line {number}")
    builder.calibrate([(fragments, claimed) for _, _, fragments, claimed in spans])
    for span in spans:
        _read_span(*span, builder)
    builder.aliases |= {words[0]: words[1].rpartition(":")[2] for words in rows["E"]}
    mentions = {mention.id: mention for mention in builder.document.mentions()}
    for words in rows["A"]:
        _read_attribute(words, mentions, builder)
    for words in rows["#"]:
        _read_note(words, mentions, builder)
    for words in rows["R"]:
        _read_relation(words, mentions, builder)
    _read_sets(rows["*"], mentions, builder)
    for words in rows["N"]:
        _read_normalisation(words, mentions, builder)
    _apply_scheme({label for _, label, _, _ in spans}, builder)


def _read_span(name: str, label: str, fragments: Fragments, claimed: str, builder: Builder) -> None:
    if builder.mapping.knows("times", label):
        builder.add_time(name, fragments, label, claimed)
    elif builder.mapping.knows("events", label):
        builder.add_event(name, fragments, label, claimed)
    else:
        builder.leave_out(name, label)


def _read_attribute(words: list[str], mentions: dict[str, Time | Event], builder: Builder) -> None:
    name, key, target, *value = words
    event = mentions.get(builder.resolve(target))
    written = " ".join([key, *value])
    table = {str(label).upper(): values for label, values in builder.mapping.settings["attributes"].items()}
    if not isinstance(event, Event) or builder.mapping.ignores(key):
        builder.report.routine("attributes that are ignored, or of no event, left out", key)
    elif written.upper() in table:
        for field, ours in table[written.upper()].items():
            setattr(event, field, ours)
    elif key.lower() in ("polarity", "modality") and value:
        setattr(event, key.lower(), builder.label(key.lower(), value[0], name))
    else:
        builder.report.fault(f"unmapped attribute {key} skipped", name)


def _read_note(words: list[str], mentions: dict[str, Time | Event], builder: Builder) -> None:
    mention = mentions.get(builder.resolve(words[2]))
    pairs = [word.partition("=") for word in words[3:]]
    if mention and pairs and all(value and key in NOTE_KEYS[type(mention)] for key, _, value in pairs):
        for key, _, value in pairs:
            setattr(mention, key, unquote(value))
    else:
        builder.report.routine("brat normalisations and comments left out", "comment")


def _read_normalisation(words: list[str], mentions: dict[str, Time | Event], builder: Builder) -> None:
    event = mentions.get(builder.resolve(words[2]))
    vocabulary, _, code = "".join(words[3:4]).partition(":")
    if isinstance(event, Event) and vocabulary and code:
        builder.add_code(event, unquote(vocabulary), unquote(code))
        event.concept = event.concept or " ".join(words[4:]) or None
    else:
        builder.report.routine("brat normalisations and comments left out", "normalisation")


def _read_relation(words: list[str], mentions: dict[str, Time | Event], builder: Builder) -> None:
    name, label = words[:2]
    arguments = sorted(words[2:4], key=lambda argument: argument.startswith("Arg2:"))
    first, second = (builder.resolve(argument.rpartition(":")[2]) for argument in arguments)
    builder.add_link(name, first, second, label)
    one, other = mentions.get(first), mentions.get(second)
    if isinstance(one, Event) and isinstance(other, Event) and builder.mapping.lists("same_event", label):
        one.type, other.type = one.type or other.type, other.type or one.type


def _read_sets(sets: list[list[str]], mentions: dict[str, Time | Event], builder: Builder) -> None:
    linked = {frozenset((link.from_id, link.to_id)) for link in builder.document.links}
    for _, label, *names in sets:
        if not builder.mapping.knows("relations", label):
            builder.leave_out(f"set of {names[0]}", label)
            continue
        ids = dict.fromkeys(map(builder.resolve, names))
        members = sorted((mentions[name] for name in ids if name in mentions), key=lambda each: (each.start, each.end))
        for name in ids:
            if name not in mentions:
                builder.lose_member(name, label)
        far = len(members) * (len(members) - 1) // 2
        for index, first in enumerate(members, 1):
            for ahead, second in enumerate(members[index : index + _SET_MEMBERS_AHEAD]):
                if not ahead or second.start - first.end <= _SET_CHARACTERS:
                    far -= 1
                    if (pair := frozenset((first.id, second.id))) not in linked:
                        linked.add(pair)
                        builder.add_link("", first.id, second.id, label)
        builder.report.routine("distant pairs of a set not made links", label, far)


def _apply_scheme(labels: set[str], builder: Builder) -> None:
    document, settings = builder.document, builder.mapping.settings
    if labels.isdisjoint((*settings["times"], *settings["events"])):
        return
    builder.mark_spans_complete()
    document.coarse = settings["coarse"] and all(link.type in _COARSE_LABELS for link in document.links)
    document.links_complete = settings["links_complete"]
    for event in document.events:
        for field, default in settings["event_defaults"].items():
            setattr(event, field, getattr(event, field) or default)
