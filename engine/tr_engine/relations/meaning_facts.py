"""Facts about a pair from the lexicons, predicate-argument structure and discourse. Each comes in both directions."""

from collections.abc import Callable
from typing import Any, TypeVar

from tr_engine.analysis import connectives, lexicons
from tr_engine.analysis import discourse as pdtb
from tr_engine.analysis import roles as propbank
from tr_engine.analysis.note import Note
from tr_engine.language.facts import Fact, Kind
from tr_engine.mentions.ends import End
from tr_engine.relations.pair_facts import PAIR_FACTS

Directed = TypeVar("Directed", bound=Callable[[Note, End, End], Any])

_ROLE_LISTS = (propbank.FRAME, propbank.FRAME_ROLE, propbank.MODIFIER_ROLE, propbank.TIME_PREPOSITION)
_DISCOURSE_LISTS = (
    connectives.SUBORDINATOR, connectives.COORDINATOR, connectives.ADVERBIAL, pdtb.IMPLICIT_CUE, pdtb.STATIVE,
)  # fmt: skip


def both_ways(name: str, layer: str, kind: Kind = "label", **details: Any) -> Callable[[Directed], Directed]:
    """Declare `name(e1, e2)` and `name(e2, e1)`. The docstring calls the two arguments {a} and {b}."""

    def declare(compute: Directed) -> Directed:
        ways: dict[tuple[str, str], Callable[..., Any]] = {
            ("e1", "e2"): lambda note, pair: compute(note, pair.e1, pair.e2),
            ("e2", "e1"): lambda note, pair: compute(note, pair.e2, pair.e1),
        }
        for (a, b), way in ways.items():
            description = (compute.__doc__ or "").format(a=a, b=b)
            PAIR_FACTS.add(Fact(f"{name}({a}, {b})", kind, description, way, layer, **{"group": layer, **details}))
        return compute

    return declare


@both_ways("wordnet", "wordnet", values=lexicons.WORDNET_RELATIONS)
def wordnet(note: Note, one: End, other: End) -> str | None:
    """What the head of {b} is to that of {a} in WordNet."""
    return lexicons.wordnet().relation(one.lemma, other.lemma, note.parse.pos[one.word])


@both_ways("thesaurus", "thesaurus", values=lexicons.THESAURUS_RELATIONS)
def thesaurus(note: Note, one: End, other: End) -> str | None:
    """What the head of {b} is to that of {a} in the thesaurus."""
    return lexicons.thesaurus().relation(one.lemma, other.lemma)


@both_ways("role", "roles", uses=_ROLE_LISTS)
def role(note: Note, one: End, other: End) -> str | None:
    """The role of the argument of {a} that holds {b}: A0 to A4, or AM-TMP, AM-CAU, AM-DIR, AM-MNR, AM-LOC, AM-PRP."""
    return propbank.roles(note).role(one.word, other.word) if one.sentence == other.sentence else None


@both_ways("discourse", "discourse", uses=_DISCOURSE_LISTS, feature=False)
def discourse(note: Note, one: End, other: End) -> str | None:
    """The sense of the discourse relation with {a} in its first argument and {b} in its second, such as precedence."""
    return pdtb.discourse(note).sense(one.word, other.word)


@both_ways("explicit", "discourse", uses=_DISCOURSE_LISTS)
def explicit(note: Note, one: End, other: End) -> str | None:
    """The sense of the relation from {a} to {b} that a connective marks."""
    return pdtb.discourse(note).sense(one.word, other.word, explicit=True)


@both_ways("implicit", "discourse", uses=_DISCOURSE_LISTS)
def implicit(note: Note, one: End, other: End) -> str | None:
    """The sense of the relation from the sentence of {a} to that of {b}, where no connective marks one."""
    return None if one.sentence == other.sentence else pdtb.discourse(note).sense(one.word, other.word, explicit=False)
