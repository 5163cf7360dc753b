"""What a concept is made of, so that two names for one thing can find each other."""

from functools import lru_cache
from typing import NamedTuple

from tr_engine.cascade.pack import Pack
from tr_engine.events import concepts
from tr_engine.events.terms import lexicon_of
from tr_engine.language.tokens import split_words
from tr_engine.language.words import engine_words

KIN = engine_words("Kin", "Concepts that may name one occurrence, under a name for them all.")
SORT = engine_words("EntrySort", "Words of a concept that show its sort, such as `operation` or `chronic`.")
SORT_ENDING = engine_words("EntrySortEnding", "Endings that show the sort of a treatment.")
GENERAL = engine_words("GeneralName", "Whole concepts that may stand for any entry of a sort or a class of drug.")
IDLE = engine_words("IdleWord", "Words of a concept that are not compared.")
SUFFIX = engine_words("NameSuffix", "Endings that are cut off before two words are compared.")
SITE = engine_words("BodyRegion", "Sites that are compared as one, under a name for them all.")
SIDE = engine_words("BodySide", "Words that tell two entries apart, however alike the rest of their names.")
DRUG_CLASS = engine_words("DrugClassMember", "How the names of drugs begin or end, under a value of `GeneralName`.")
LISTS = (KIN, SORT, SORT_ENDING, GENERAL, IDLE, SUFFIX, SITE, SIDE, DRUG_CLASS, *concepts.LISTS)

OPERATION, PROCEDURE, THERAPY, DRUG, DEVICE = "operation", "procedure", "therapy", "drug", "device"
SORTS = (OPERATION, PROCEDURE, THERAPY, DRUG, DEVICE, "care", "study", "lab", "chronic", "disease", "symptom", "step")
#: The sorts that are over on the day that they begin.
ONE_DAY = (OPERATION, PROCEDURE, "study", "lab", "step")
#: How alike two names are, the closest first.
LIKENESSES = ("same", "within", "kin", "general", "head", "word", "site", "unlike")

_SHORTEST_STEM = 4
#: "Larynx" and "laryngeal" are one site.
_SITE_LETTERS = 4
_SITES = ("other.body", "other.site")
_BY_TERM = {
    "analyte": "lab",
    "panel": "lab",
    "measure": "lab",
    "score": "lab",
    "symptom": "symptom",
    "state": "symptom",
}
_BY_TYPE = {"PROBLEM": "disease", "TEST": "study", "TREATMENT": "care"}


class Name(NamedTuple):
    """A concept, taken apart. Its words are stems."""

    concept: str
    sort: str
    #: All its words that count; those of them that name sites; and the last that does not.
    words: frozenset[str]
    sites: frozenset[str]
    head: str | None
    side: str | None
    kin: frozenset[str]
    #: The sort or the class of drug that it stands for, if it is as vague as "surgery" or "antibiotic".
    general: str | None
    #: The values of `general` that may stand for it.
    classes: frozenset[str]
    is_problem: bool
    #: Under these a later mention looks for an entry, and an entry of this name is filed.
    seeks: tuple[tuple[object, ...], ...]
    filed: tuple[tuple[object, ...], ...]


class Names:
    """Takes concepts apart by a pack's lists."""

    def __init__(self, pack: Pack) -> None:
        self._lists = {name: pack.words(name) for name in (KIN, SORT, SORT_ENDING, GENERAL, IDLE, SITE, SIDE)}
        self._suffixes = sorted((it for it, _ in pack.words(SUFFIX).entries), key=len, reverse=True)
        self._members = [(it, str(name)) for it, name in pack.words(DRUG_CLASS).entries]
        self._lexicon, self._namer = lexicon_of(pack), concepts.namer_of(pack)
        self.of = lru_cache(maxsize=20_000)(self._of)

    def concept(self, text: str, event_type: str | None) -> str:
        """The plain name of some words."""
        return self._namer.name(text, event_type)

    def event_type(self, concept: str) -> str | None:
        """The type of event that a concept's words suggest."""
        kinds = (self._term(it).partition(".")[0] for it in (concept, *reversed(concept.split())))
        return next((it for it in kinds if it.isupper()), None)

    def _term(self, word: str) -> str:
        return self._lexicon.guess(word, word)

    def _of(self, concept: str, event_type: str | None) -> Name:
        lists, tokens = self._lists, split_words(concept)
        sides = {str(side) for it in tokens if (side := lists[SIDE].get(it))}
        kept = [it for it in tokens if it.isalpha() and it not in lists[IDLE] and it not in lists[SIDE]]
        is_site = {it: it in lists[SITE] or self._term(it) in _SITES for it in kept}
        stems = {it: str(lists[SITE].get(it) or self._stem(it)) for it in kept}
        stems |= {it: stems[it][:_SITE_LETTERS] for it in kept if is_site[it]}
        general = (
            None
            if event_type == "CLINICAL_DEPT"
            else lists[GENERAL].get(" ".join(it for it in kept if not is_site[it]))
        )
        sort, is_problem = self._sort(concept, tokens, event_type), event_type == "PROBLEM"
        kinds = [str(it) for *_, it in lists[KIN].find(tokens, 0, len(tokens)) if it != "none"]
        # A test is what its last words say: a "transplant ultrasound" is no transplant.
        kin = frozenset(kinds[-1:] if event_type == "TEST" else kinds)
        own = [stems[it] for it in kept if not is_site[it]]
        sites = frozenset(stems[it] for it in kept if is_site[it])
        keys: list[tuple[object, ...]] = [
            ("same", concept),
            *(("kin", it) for it in sorted(kin)),
            *(("word", it) for it in reversed(own)),
        ]
        keys += [("site", it) for it in sorted(sites) if sort in (OPERATION, PROCEDURE)]
        keys += [("vague", sort)] if sort == OPERATION else ()
        seeks = tuple((is_problem, *it) for it in [*keys, *([("sort", general)] if general else ())])
        classes = frozenset((sort, *self._classes(sort, kept)))
        keys = [*(it for it in keys if general or it[0] != "vague"), *(("sort", it) for it in sorted(classes))]
        filed = tuple((is_problem, *it) for it in keys)
        side, head = sides.pop() if len(sides) == 1 else None, own[-1] if own else None
        words, vague = frozenset(stems.values()), str(general) if general else None
        return Name(concept, sort, words, sites, head, side, kin, vague, classes, is_problem, seeks, filed)

    def _classes(self, sort: str, words: list[str]) -> list[str]:
        if sort != DRUG:
            return [PROCEDURE] * (sort == OPERATION)
        return [name for part, name in self._members for it in words if it.endswith(part) or it.startswith(part)]

    def _stem(self, word: str) -> str:
        cut = next((it for it in self._suffixes if word.endswith(it) and len(word) - len(it) >= _SHORTEST_STEM), "")
        return word.removesuffix(cut)

    def _sort(self, concept: str, tokens: tuple[str, ...], event_type: str | None) -> str:
        listed = [str(it) for *_, it in self._lists[SORT].find(tokens, 0, len(tokens))]
        terms = list(map(self._term, (concept, *reversed(tokens))))
        if event_type == "CLINICAL_DEPT":
            return "step"
        if event_type == "PROBLEM":
            listed = [it for it in listed if it in ("chronic", "disease", "symptom")]
        elif event_type == "TEST":
            listed = [it for it in listed if it in ("study", "lab")]
        else:
            endings = self._lists[SORT_ENDING].entries
            listed = [it for it in listed if it not in ("chronic", "disease", "symptom")]
            listed = listed or [str(sort) for word in tokens for ending, sort in endings if word.endswith(ending)]
        if listed:
            return listed[-1]
        if event_type == "TREATMENT" and (kind := self._namer.kind(terms)):
            return kind
        term = next((it.partition(".")[2] for it in terms if it.startswith(str(event_type))), "")
        return _BY_TERM.get(term) or _BY_TYPE.get(event_type or "", "step")


names_of = lru_cache(maxsize=4)(Names)


def likeness(one: Name, other: Name) -> str:
    """How a later name is like an earlier one: one of LIKENESSES."""
    if one.concept == other.concept or (one.words and one.words == other.words):
        return "same"
    if one.general in other.classes:
        return "general"
    if other.general == one.sort == OPERATION:
        return "general"
    if one.head and other.head and (one.words <= other.words or other.words <= one.words):
        return "within"
    if one.kin & other.kin:
        return "kin"
    if one.head and one.head == other.head:
        return "head"
    return "word" if (one.words & other.words) - one.sites else "site" if one.sites & other.sites else "unlike"
