"""A note's dependency parse, in Universal Dependencies labels whichever parser made it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note

#: The head of a sentence's root.
ROOT = -1

_AUXILIARIES = ("aux", "aux:pass", "cop")


class VerbForm(NamedTuple):
    """What the verbs of a clause say of it."""

    #: past, present, future, infinitive, participle or none.
    tense: str
    #: simple, progressive, perfect or perfect_progressive.
    aspect: str
    #: active or passive.
    voice: str
    #: The modal verb, such as "should".
    modal: str | None


@dataclass
class Parse:
    """Parallel lists over a note's words. A word is named by its index, and may hold several tokens ("3/14")."""

    start: list[int]
    end: list[int]
    lower: list[str]
    lemma: list[str]
    #: Penn Treebank tag.
    tag: list[str]
    #: Universal part of speech.
    pos: list[str]
    #: The index of the word's head, or ROOT.
    head: list[int]
    dep: list[str]
    #: The word's index in `Note.sentences`.
    sentence: list[int]
    #: Start, end and type of what the parser's own recogniser found.
    entities: list[tuple[int, int, str]] = field(default_factory=list)
    #: The parser's own constituents, if it has any: label, first word and last (exclusive), each before its parts.
    brackets: list[tuple[str, int, int]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def children(self) -> list[list[int]]:
        """Each word's dependents, in text order."""
        children: list[list[int]] = [[] for _ in self.head]
        for word, head in enumerate(self.head):
            if head != ROOT:
                children[head].append(word)
        return children

    @cached_property
    def roots(self) -> list[int]:
        """The root of each sentence."""
        return [word for word, head in enumerate(self.head) if head == ROOT]

    @cached_property
    def top_down(self) -> list[int]:
        """All words, each after its head."""
        order, children = list(self.roots), self.children
        for word in order:
            order.extend(children[word])
        return order

    @cached_property
    def depth(self) -> list[int]:
        """Each word's number of steps from its root."""
        depth = [0] * len(self)
        for word in self.top_down[len(self.roots) :]:
            depth[word] = depth[self.head[word]] + 1
        return depth

    @cached_property
    def extent(self) -> list[tuple[int, int]]:
        """The range of words from each word's first descendant to its last."""
        first, last = list(range(len(self))), list(range(1, len(self) + 1))
        for word in reversed(self.top_down[len(self.roots) :]):
            head = self.head[word]
            if first[word] < first[head]:
                first[head] = first[word]
            if last[word] > last[head]:
                last[head] = last[word]
        return list(zip(first, last, strict=True))

    def words_of(self, sentence: int) -> range:
        """The words of a sentence."""
        return range(bisect_left(self.sentence, sentence), bisect_right(self.sentence, sentence))

    def covering(self, start: int, end: int) -> range:
        """The words that overlap these characters."""
        return range(bisect_right(self.end, start), bisect_left(self.start, end))

    def head_of(self, start: int, end: int) -> int | None:
        """The word that heads these characters: the highest, and of equals the last. None for white space."""
        words = self.covering(start, end)
        if len(words) < 2:
            return words[0] if words else None
        return min(words, key=lambda word: (self.pos[word] in ("PUNCT", "DET", "ADP"), self.depth[word], -word))

    def child(self, word: int, *deps: str) -> int | None:
        """The word's first dependent with one of these labels."""
        for child in self.children[word]:
            if self.dep[child] in deps:
                return child
        return None

    def ancestors(self, word: int) -> Iterator[int]:
        """The word's head, that word's head, and so on to the root."""
        while (word := self.head[word]) != ROOT:
            yield word

    def path(self, one: int, other: int) -> tuple[list[int], int, list[int]] | None:
        """The words on the way up from `one`, the top word, and those down to `other`. None across sentences."""
        if self.sentence[one] != self.sentence[other]:
            return None
        up, down, depth = [], [], self.depth
        while one != other:
            if depth[one] >= depth[other]:
                up.append(one)
                one = self.head[one]
            else:
                down.append(other)
                other = self.head[other]
        return up, one, down[::-1]

    def first_conjunct(self, word: int) -> int:
        """The word that stands for a coordination: "fever" for "cough" in "fever and cough". Else the word itself."""
        while self.dep[word] == "conj":
            word = self.head[word]
        return word

    def marker(self, word: int) -> str | None:
        """The preposition or subordinator of a word, such as "prior to" or "while". Conjuncts share the first's."""
        return self._markers.get(word) or self._markers.get(self.first_conjunct(word))

    @cached_property
    def _markers(self) -> dict[int, str]:
        parts: dict[int, list[int]] = {}
        for word, dep in enumerate(self.dep):
            if dep in ("case", "mark") and self.tag[word] != "POS":
                fixed = [child for child in self.children[word] if self.dep[child] == "fixed"]
                parts.setdefault(self.head[word], []).extend([word, *fixed])
        return {holder: " ".join([self.lower[it] for it in sorted(words)]) for holder, words in parts.items()}

    def is_predicate(self, word: int) -> bool:
        """Whether the word heads a clause: a verb, or the "stable" of "was stable"."""
        if self.pos[word] in ("VERB", "AUX"):
            return self.dep[word] not in (*_AUXILIARIES, "amod", "compound", "case", "mark")
        return self.child(word, "cop") is not None

    def governing_verb(self, word: int) -> int | None:
        """The predicate of the nearest clause that holds the word, which may be the word itself."""
        while word != ROOT and not self.is_predicate(word):
            word = self.head[word]
        return None if word == ROOT else word

    def verb_form(self, word: int) -> VerbForm:
        """The tense, aspect, voice and modal of the clause that holds the word."""
        if word not in self._verb_forms:
            self._verb_forms[word] = self._verb_form(word)
        return self._verb_forms[word]

    @cached_property
    def _verb_forms(self) -> dict[int, VerbForm]:
        return {}

    def _verb_form(self, word: int) -> VerbForm:
        verb = self.governing_verb(word)
        if verb is None:
            return VerbForm("none", "simple", "active", None)
        if verb != word:
            return self.verb_form(verb)
        chain = self._auxiliaries(verb)
        if self.pos[verb] in ("VERB", "AUX"):
            chain.append(verb)
        tags, lemmas = [self.tag[part] for part in chain], [self.lemma[part] for part in chain]
        modal = lemmas[0] if tags[0] == "MD" else None
        perfect = "have" in lemmas[:-1]
        progressive = "VBG" in tags
        aspect = "_".join(["perfect"] * perfect + ["progressive"] * progressive) or "simple"
        passive = tags[-1] == "VBN" and lemmas[-1] != "be" and lemmas[-2:-1] != ["have"]
        tense = "future" if modal in ("will", "shall") else _TENSES.get(tags[0], "none")
        if tags[0] == "VB" and self.dep[self.first_conjunct(verb)] != "root":
            tense = "infinitive"
        return VerbForm(tense, aspect, "passive" if passive else "active", modal)

    def _auxiliaries(self, verb: int) -> list[int]:
        own = [child for child in self.children[verb] if self.dep[child] in _AUXILIARIES]
        # "was intubated and sedated": a bare conjunct shares the auxiliaries of the first.
        bare = not own and self.dep[verb] == "conj" and self.child(verb, "nsubj", "nsubj:pass") is None
        if bare and self.tag[verb] in (self.tag[self.head[verb]], "VBN", "VBG"):
            return self._auxiliaries(self.head[verb])
        return own


_TENSES = {"VBD": "past", "VBZ": "present", "VBP": "present", "MD": "present", "VBN": "participle", "VBG": "participle"}


class Parser(Protocol):
    """A back end. Making one is cheap: its model loads on the first parse."""

    @property
    def name(self) -> str:
        """The back end and its model, as in "spacy:en_core_web_sm"."""

    def installed(self) -> bool:
        """Whether the model is there to be loaded."""

    def parse(self, notes: Sequence["Note"]) -> list[Parse]:
        """One parse for each note."""
