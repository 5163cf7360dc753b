"""From the ClearNLP dependencies of spaCy's English models to Universal Dependencies v2."""

from typing import TYPE_CHECKING

from tr_engine.analysis.parse import ROOT
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

TEMPORAL_NOUN = engine_words("TemporalNoun", "Nouns of time, which modify a verb without a preposition (obl:tmod).")
COMPLEX_PREPOSITION = engine_words("ComplexPreposition", "Prepositions of two words, which the parse treats as one.")
REPORTING = engine_words("ReportingVerb", 'Verbs that may follow what they report, as in "It hurts, she said".')

_LABELS = {
    "ROOT": "root", "acomp": "xcomp", "agent": "obl", "attr": "nsubj", "auxpass": "aux:pass", "csubjpass": "csubj:pass",
    "dative": "iobj", "dobj": "obj", "intj": "discourse", "meta": "dep", "neg": "advmod", "nsubjpass": "nsubj:pass",
    "oprd": "xcomp", "pcomp": "advcl", "pobj": "obl", "poss": "nmod:poss", "preconj": "cc:preconj",
    "predet": "det:predet", "prep": "obl", "prt": "compound:prt", "quantmod": "advmod", "relcl": "acl:relcl",
}  # fmt: skip
_TAGS = {
    "ADJ": "JJ JJR JJS AFX", "ADP": "IN RP", "ADV": "RB RBR RBS WRB", "AUX": "MD", "CCONJ": "CC", "DET": "DT PDT",
    "INTJ": "UH", "NOUN": "NN NNS", "NUM": "CD", "PART": "TO POS", "PRON": "PRP PRP$ WP WP$ WDT EX",
    "PROPN": "NNP NNPS", "SYM": "SYM $", "VERB": "VB VBD VBG VBN VBP VBZ", "X": "FW LS ADD XX",
}  # fmt: skip
_POS = {tag: pos for pos, tags in _TAGS.items() for tag in tags.split()}
_NOMINAL = ("NN", "CD", "PR", "DT")


def universal_pos(tag: str) -> str:
    """The part of speech that a Penn Treebank tag usually stands for."""
    return _POS.get(tag, "PUNCT")


def bare_noun_label(kind: str, lemma: str, pos: str, pack: "Pack") -> str:
    """The subtype of obl or nmod for a noun that has no preposition."""
    temporal = lemma in pack.words(TEMPORAL_NOUN) or (pos == "NUM" and len(lemma) > 2)
    return f"{kind}:tmod" if temporal else f"{kind}:npmod"


class Conversion:
    """One sentence's tree, changed in place so that content words head it."""

    def __init__(self, lemma: list[str], tag: list[str], head: list[int], dep: list[str], pack: "Pack") -> None:
        self.lemma, self.tag, self.head, self.dep = lemma, tag, head, dep
        self.pos = [_POS.get(each, "PUNCT") for each in tag]
        self.pack = pack
        self.complex = pack.words(COMPLEX_PREPOSITION)
        self.children: list[list[int]] = [[] for _ in head]
        for word, parent in enumerate(head):
            if parent != ROOT:
                self.children[parent].append(word)
        root = self._join_roots()
        self._mend_main_verb(root)
        if "ccomp" in dep or "dep" in dep:
            self._mend_clause_chains()
        for word in range(len(head) - 1, -1, -1):
            if self.children[word] and (tag[word] in ("IN", "TO") or dep[word] in ("prep", "agent")):
                self._demote_preposition(word)
        for word, base in enumerate(lemma):
            if base == "be" and self.children[word]:
                self._demote_copula(word)
        if "conj" in dep:
            self._flatten_coordination()
        self._relabel()

    def _child(self, word: int, *deps: str) -> int | None:
        for child in self.children[word]:
            if self.dep[child] in deps:
                return child
        return None

    def _attach(self, word: int, parent: int, dep: str) -> None:
        if self.head[word] != ROOT:
            self.children[self.head[word]].remove(word)
        if parent != ROOT:
            self.children[parent].append(word)
        self.head[word], self.dep[word] = parent, dep

    def _promote(self, word: int, over: int, dep: str, demoted: str) -> None:
        """Put `word` in the place of its head `over`, whose other dependents it takes."""
        self._attach(word, self.head[over], dep)
        for child in list(self.children[over]):
            if self.dep[child] != "fixed":
                self._attach(child, word, self.dep[child])
        self._attach(over, word, demoted)

    def _join_roots(self) -> int:
        root = self.head.index(ROOT)
        self.dep[root] = "ROOT"
        while self.head.count(ROOT) > 1:
            self._attach(self.head.index(ROOT, root + 1), root, "parataxis")
        return root

    def _mend_main_verb(self, noun: int) -> None:
        """Make "A man presented" and "Heparin stopped" clauses, where the parser saw a noun and its participle."""
        verb = self._child(noun, "acl")
        if verb is None or verb < noun or self.tag[verb] not in ("VBD", "VBN") or not self.tag[noun].startswith("NN"):
            return
        article = self._child(noun, "det")
        active = self._child(verb, "agent") is None and (
            self._child(verb, "dobj") is not None or (article is not None and self.lemma[article] != "no")
        )
        self.tag[verb] = "VBD" if active else self.tag[verb]
        self._attach(verb, ROOT, "ROOT")
        for child in [
            child for child in self.children[noun] if child > verb or (self.dep[child] == "prep" and child < noun)
        ]:
            self._attach(child, verb, self.dep[child])
        self._attach(noun, verb, "nsubj" if self.tag[verb] == "VBD" else "nsubjpass")

    def _mend_clause_chains(self) -> None:
        """Hang the later of two clauses on the earlier, where only a comma or a semicolon joins them."""
        for word, later in enumerate(self.head):
            if self.dep[word] not in ("ccomp", "dep") or not self.pos[word] == self.pos[later] == "VERB":
                continue
            if later < word:
                self.dep[word] = "conj" if self.dep[word] == "dep" else "ccomp"
            elif self.lemma[later] not in self.pack.words(REPORTING) or self._child(later, "dobj") is not None:
                has_subject = self._child(later, "nsubj", "nsubjpass", "expl") is not None
                self._attach(word, self.head[later], self.dep[later])
                for child in [child for child in self.children[later] if child < word]:
                    self._attach(child, word, self.dep[child])
                self._attach(later, word, "parataxis" if has_subject else "conj")

    def _demote_preposition(self, word: int) -> None:
        # "prior to", "due to": the first word takes over the second and its object.
        if word and self.head[word] == word - 1 and f"{self.lemma[word - 1]} {self.lemma[word]}" in self.complex:
            first = word - 1
            for child in list(self.children[word]):
                self._attach(child, first, self.dep[child])
            self._attach(word, first, "fixed")
            if self.dep[first] in ("advmod", "amod", "acomp", "advcl", "acl"):
                self.dep[first] = "prep"
            word = first
        target = self._child(word, "pobj")
        if target is None and (target := self._child(word, "pcomp", "prep", "obl", "nmod")) is None:
            return
        if word + 1 < target and self.head[word + 1] == word and self.dep[word + 1] == "pcomp":
            self.dep[word + 1] = "fixed"
        parent, dep = self.head[word], self.dep[word]
        clausal = self.dep[target] == "pcomp" and self.pos[target] == "VERB"
        if dep == "agent" and not clausal:
            dep = "obl:agent"
        elif dep not in ("conj", "ROOT", "parataxis"):
            on_noun = self.tag[parent].startswith(_NOMINAL)
            dep = ("acl" if on_noun else "advcl") if clausal else ("nmod" if on_noun else "obl")
        self._promote(target, word, dep, "mark" if clausal else "case")

    def _demote_copula(self, word: int) -> None:
        if self.dep[word] in ("aux", "auxpass") or self._child(word, "expl") is not None:
            return
        predicate = self._child(word, "acomp", "attr")
        if predicate is None and self._child(word, "ccomp", "xcomp") is None:
            later = [child for child in self.children[word] if child > word and self.dep[child] == "obl"]
            predicate = min(later, default=None)
        if predicate is not None:
            for child in self.children[word]:
                if self.dep[child] in ("attr", "acomp") and child != predicate:
                    self.dep[child] = "dep"
            self._promote(predicate, word, self.dep[word], "cop")

    def _flatten_coordination(self) -> None:
        head, dep = self.head, self.dep
        for word, label in enumerate(dep):
            if label == "cc" or (label == "punct" and self.tag[word] == ","):
                later = [child for child in self.children[head[word]] if child > word and dep[child] != "punct"]
                conjuncts = [child for child in later if dep[child] == "conj" or (label != "cc" and dep[child] != "cc")]
                if conjuncts and dep[min(conjuncts)] == "conj":
                    self._attach(word, min(conjuncts), label)
        for word, label in enumerate(dep):
            # In "was hot and was red and sore", "sore" stays with "red".
            while label == "conj" and dep[head[word]] == "conj" and self._child(head[word], "cop") is None:
                self._attach(word, head[head[word]], label)

    def _relabel(self) -> None:
        dep, pos = self.dep, self.pos
        for word, label in enumerate(dep):
            if label == "npadvmod":
                kind = "nmod" if pos[self.head[word]] in ("NOUN", "PROPN") else "obl"
                dep[word] = bare_noun_label(kind, self.lemma[word], pos[word], self.pack)
            elif label == "aux" and self.tag[word] == "TO":
                dep[word] = "mark"
            elif label in ("aux", "auxpass", "cop"):
                dep[word], pos[word] = _LABELS.get(label, label), "AUX"
            elif label == "mark":
                pos[word] = "SCONJ"
            elif label == "advmod" and self.tag[word] == "WRB" and dep[self.head[word]] == "advcl":
                dep[word], pos[word] = "mark", "SCONJ"
            elif label in _LABELS:
                dep[word] = _LABELS[label]
                if label == "neg":
                    pos[word] = "PART" if self.lemma[word] == "not" else "ADV"
