"""Phrase brackets in the manner of the Penn Treebank, projected from a dependency tree."""

from collections.abc import Iterator

from tr_engine.analysis.parse import ROOT, Parse

Bracket = tuple[str, int, int]

_BARE = {"compound", "compound:prt", "amod", "nummod", "nmod", "det", "det:predet", "flat", "nmod:poss"}
_FUNCTION = {"case", "mark", "cc", "cc:preconj", "punct", "aux", "aux:pass", "cop", "fixed"}
_CLAUSE_PARTS = {"advcl", "parataxis", "punct", "ccomp", "obl:tmod"}
_PHRASES = {"ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP", "VERB": "VP"}


class Projection:
    """The brackets of one sentence."""

    def __init__(self, parse: Parse, words: range) -> None:
        self.parse, self.words = parse, words
        self.head = {word: parse.head[word] for word in words}
        self._measure()
        while self._lift_crossing_arcs():
            self._measure()

    def brackets(self) -> list[Bracket]:
        """Every phrase, each before its parts."""
        found = [bracket for word in self.order for bracket in self._project(word) if bracket[1] < bracket[2]]
        return sorted(dict.fromkeys(found), key=lambda bracket: (bracket[1], -bracket[2]))

    def _measure(self) -> None:
        self.children: dict[int, list[int]] = {word: [] for word in (ROOT, *self.words)}
        for word, head in self.head.items():
            self.children[head].append(word)
        self.order = list(self.children[ROOT])
        for word in self.order:
            self.order.extend(self.children[word])
        self.first = {word: word for word in self.words}
        self.last = {word: word + 1 for word in self.words}
        for word in reversed(self.order):
            if children := self.children[word]:
                self.first[word] = min(word, self.first[children[0]])
                self.last[word] = max(word + 1, self.last[children[-1]])

    def _lift_crossing_arcs(self) -> bool:
        """Raise each dependent that another phrase cuts off from its head, since brackets cannot cross."""
        for word in reversed(self.order):
            children = self.children[word]
            if not children:
                continue
            first, last = word, word + 1
            for child in children:
                if self.first[child] == last:
                    last = self.last[child]
            for child in reversed(children):
                if self.last[child] == first:
                    first = self.first[child]
            if cut_off := [child for child in children if not first <= child < last]:
                self.head.update(dict.fromkeys(cut_off, self.head[word]))
                return True
        return False

    def _project(self, word: int) -> Iterator[Bracket]:
        parse, dep, children = self.parse, self.parse.dep, self.children[word]
        if dep[word] in _FUNCTION or (not children and (dep[word] in _BARE or parse.pos[word] == "PART")):
            return
        first, last = self.first[word], self.last[word]
        if self.head[word] == ROOT:
            if not parse.is_predicate(word):
                yield "FRAG", first, last
        else:
            first = self._after(word, first, "cc", "punct")
        if parse.is_predicate(word):
            yield from self._clause(word, first, last)
        elif dep[word] not in ("compound", "amod") or parse.pos[word] == "ADJ":
            yield from self._phrase(word, first, self._before(word, last, {"punct"}))

    def _after(self, word: int, first: int, *deps: str) -> int:
        """Where the word's phrase begins, without its leading dependents of these kinds."""
        for child in self.children[word]:
            if child < word and self.first[child] == first and self.parse.dep[child] in deps:
                first = self.last[child]
        return first

    def _before(self, word: int, last: int, deps: set[str]) -> int:
        """Where the word's phrase ends, without its trailing dependents of these kinds."""
        for child in reversed(self.children[word]):
            if child > word and self.last[child] == last and self.parse.dep[child] in deps:
                last = self.first[child]
        return last

    def _phrase(self, word: int, first: int, last: int) -> Iterator[Bracket]:
        parse = self.parse
        label = "QP" if parse.dep[word] == "nummod" else _PHRASES.get(parse.pos[word], "NP")
        if (inner := self._after(word, first, "case")) > first:
            yield "PP", first, last
        yield label, inner, last
        if label == "NP":
            modifiers = [self.first[child] for child in self.children[word] if child > word and self._is_full(child)]
            if modifiers and modifiers[0] < last:
                yield label, inner, self._before(word, modifiers[0], {"punct"})

    def _is_full(self, word: int) -> bool:
        dep = self.parse.dep[word]
        return dep == "nmod" or (dep not in _BARE and dep not in _FUNCTION)

    def _clause(self, word: int, first: int, last: int) -> Iterator[Bracket]:
        parse, dep, children = self.parse, self.parse.dep, self.children[word]
        body_end = self._before(word, last, {"punct"})
        if self.head[word] != ROOT:
            last = body_end
        verbs = [child for child in children if child < word and self._is_auxiliary(child)]
        inner = self._after(word, first, "mark")
        if verbs and parse.tag[verbs[0]] == "TO":
            inner = min(inner, self.first[verbs[0]])
        if inner > first:
            yield "PP" if parse.tag[word] == "VBG" and not self._has_subject(word) else "SBAR", first, last
        elif dep[word] in ("acl:relcl", "ccomp"):
            yield "SBAR", first, last
        if dep[word] not in ("conj", "acl") or self._has_subject(word) or inner > first:
            yield "S", inner, last
        verb_start = self.first[verbs[0]] if verbs else word
        end = body_end
        if joined := [child for child in children if child > word and dep[child] in ("conj", "parataxis")]:
            end = self._before(word, self.first[joined[0]], {"punct"})
            if any(map(self._has_subject, joined)):
                yield "S", inner, end
            else:
                yield "VP", verb_start, body_end
        for verb in verbs:
            yield "VP", self.first[verb], end
        own_start = self.last[verbs[-1]] if verbs else word
        if parse.pos[word] in ("VERB", "AUX"):
            yield "VP", own_start, end
        else:
            yield from self._phrase(word, own_start, self._before(word, end, _CLAUSE_PARTS))

    def _is_auxiliary(self, word: int) -> bool:
        return self.parse.dep[word] in ("aux", "aux:pass", "cop") or (
            self.parse.dep[word] == "mark" and self.parse.tag[word] == "TO"
        )

    def _has_subject(self, word: int) -> bool:
        return self.parse.child(word, "nsubj", "nsubj:pass", "csubj", "expl") is not None
