"""Facts about a pair: D'Souza and Ng's baseline, pairwise and dependency features."""

from operator import attrgetter

from tr_engine.analysis.constituents import constituents
from tr_engine.analysis.note import Note
from tr_engine.language.facts import Vocabulary
from tr_engine.mentions import end_facts
from tr_engine.mentions.ends import End, traces
from tr_engine.relations.pairs import Pair
from tr_engine.relations.section_time import SECTION_LABELS

LINKED_END_FACTS = Vocabulary("mention", extends=[end_facts.END_FACTS])
PAIR_FACTS = Vocabulary("pair", compares=True)
PAIR_FACTS.mount("e1", LINKED_END_FACTS, attrgetter("e1"))
PAIR_FACTS.mount("e2", LINKED_END_FACTS, attrgetter("e2"))

_BETWEEN_FEATURES = 12


@LINKED_END_FACTS.fact("section_time", "label", group="baseline", values=SECTION_LABELS)
def section_time(note: Note, end: End) -> str | None:
    """Whether the event is BEFORE, AFTER or at the time of its section, as the `section_time` task decides."""
    return end.section_times().get(end.index)


@PAIR_FACTS.fact("section_times_differ", "flag", group="baseline")
def section_times_differ(note: Note, pair: Pair) -> bool:
    """The two have different values of `section_time`."""
    return section_time(note, pair.e1) != section_time(note, pair.e2)


@PAIR_FACTS.fact("same_text", "flag", group="baseline")
def same_text(note: Note, pair: Pair) -> bool:
    """The two are spelt alike."""
    return pair.e1.head == pair.e2.head and pair.e1.mention.text.lower() == pair.e2.mention.text.lower()


def _between_features(words: tuple[str, ...]) -> list[str]:
    if len(words) > _BETWEEN_FEATURES:
        return []
    return [*words, f"all {' '.join(words)}"] if len(words) < 5 else list(dict.fromkeys(words))


@PAIR_FACTS.fact("between", "words", group="baseline", feature=_between_features)
def between(note: Note, pair: Pair) -> tuple[str, ...]:
    """The tokens between the two, in text order. Of more than 60, it holds the first and last 30."""
    return pair.between


@PAIR_FACTS.fact("distance", "number", group="baseline")
def distance(note: Note, pair: Pair) -> int:
    """The number of tokens between the two."""
    return pair.distance


@PAIR_FACTS.fact("same_sentence", "flag", group="baseline")
def same_sentence(note: Note, pair: Pair) -> bool:
    """The two are in one sentence."""
    return pair.path is not None


@PAIR_FACTS.fact("tags", "label", group="baseline", layer="parse")
def tags(note: Note, pair: Pair) -> str:
    """The tags of the two heads, as in "VBD NN"."""
    return f"{pair.e1.tag} {pair.e2.tag}"


@PAIR_FACTS.fact("types", "label", group="baseline")
def types(note: Note, pair: Pair) -> str:
    """The two types, as in "TEST PROBLEM"."""
    return f"{pair.e1.mention.type} {pair.e2.mention.type}"


@PAIR_FACTS.fact("modalities", "label", group="baseline")
def modalities(note: Note, pair: Pair) -> str:
    """The two modalities, as in "FACTUAL PLANNED"."""
    return f"{end_facts.modality(note, pair.e1)} {end_facts.modality(note, pair.e2)}"


@PAIR_FACTS.fact("dominates(e1, e2)", "flag", group="baseline", layer="parse")
def dominates(note: Note, pair: Pair) -> bool:
    """e2 hangs from e1 in the parse, at any depth."""
    return pair.path is not None and not pair.path[0]


@PAIR_FACTS.fact("dominates(e2, e1)", "flag", group="baseline", layer="parse")
def is_dominated(note: Note, pair: Pair) -> bool:
    """e1 hangs from e2 in the parse, at any depth."""
    return pair.path is not None and not pair.path[2]


@PAIR_FACTS.fact("common_node", "label", group="baseline", layer="parse")
def common_node(note: Note, pair: Pair) -> str | None:
    """The lowest phrase that holds both, such as NP, VP or S."""
    node = constituents(note).common(pair.e1.word, pair.e2.word) if pair.path else None
    return node.label if node else None


@PAIR_FACTS.fact("tree_path", "label", group="baseline", layer="parse")
def tree_path(note: Note, pair: Pair) -> str | None:
    """The phrases on the shortest way from e1 to e2, with the highest in brackets, as in "NP (S) VP NP"."""
    if not (path := pair.path and constituents(note).path(pair.e1.word, pair.e2.word)):
        return None
    up, top, down = path
    return " ".join([*[node.label for node in up[1:]], f"({top.label})", *[node.label for node in down[:-1]]])


@PAIR_FACTS.fact("heads", "label", group="pairwise")
def heads(note: Note, pair: Pair) -> str:
    """The two head words, as in "scan showed"."""
    return f"{pair.e1.head} {pair.e2.head}"


@PAIR_FACTS.fact("prepositions", "label", group="pairwise", layer="parse")
def prepositions(note: Note, pair: Pair) -> str:
    """The own prepositions of the two, as in "from / to"."""
    return f"{pair.e1.marker} / {pair.e2.marker}"


@PAIR_FACTS.fact("governing_prepositions", "label", group="pairwise", layer="parse")
def governing_prepositions(note: Note, pair: Pair) -> str:
    """The governing prepositions of the two, as in "after / with"."""
    return f"{end_facts.governing_preposition(note, pair.e1)} / {end_facts.governing_preposition(note, pair.e2)}"


@PAIR_FACTS.fact("attributes", "label", group="pairwise")
def attributes(note: Note, pair: Pair) -> str:
    """The two types and then the two modalities."""
    return f"{types(note, pair)} {modalities(note, pair)}"


@PAIR_FACTS.fact("preposition_trace", "label", group="pairwise", layer="parse")
def preposition_trace(note: Note, pair: Pair) -> str:
    """The prepositions on the way from each to its root, as in "of with / on"."""
    return " ".join((*traces(note, pair.e1)[0], "/", *traces(note, pair.e2)[0]))


@PAIR_FACTS.fact("verb_trace", "label", group="pairwise", layer="parse")
def verb_trace(note: Note, pair: Pair) -> str:
    """The tags of the verbs on the way from each to its root, as in "VBD / VBG VBD"."""
    return " ".join((*traces(note, pair.e1)[1], "/", *traces(note, pair.e2)[1]))


def _dependency(note: Note, governor: End, dependent: End) -> str | None:
    parse = note.parse
    for word in (dependent.word, dependent.conjunct):
        if parse.head[word] == governor.word:
            return parse.dep[word]
    return None


@PAIR_FACTS.fact("dep(e1, e2)", "label", group="dependencies", layer="parse")
def dep_down(note: Note, pair: Pair) -> str | None:
    """The dependency by which e2, or the list that it is in, hangs from e1."""
    return _dependency(note, pair.e1, pair.e2)


@PAIR_FACTS.fact("dep(e2, e1)", "label", group="dependencies", layer="parse")
def dep_up(note: Note, pair: Pair) -> str | None:
    """The dependency by which e1, or the list that it is in, hangs from e2."""
    return _dependency(note, pair.e2, pair.e1)


@PAIR_FACTS.fact("path", "label", group="dependencies", layer="parse")
def path(note: Note, pair: Pair) -> str | None:
    """The dependencies from e1 up and down to e2, as in "nsubj< >obj". Between members of one list it is "conj"."""
    return pair.steps
