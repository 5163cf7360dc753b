"""Discourse relations with the senses of the Penn Discourse Treebank (PDTB).

In `precedence` the first argument is the earlier; in `cause`, the effect.
"""

from tr_engine.analysis.connectives import Relation, explicit_relations, follows_on
from tr_engine.analysis.note import Note
from tr_engine.analysis.supplied import SuppliedRelation, supplied
from tr_engine.language.words import engine_words

IMPLICIT_CUE = engine_words("ImplicitCue", "Wordings that suggest how a sentence follows from the one before it.")
STATIVE = engine_words("Stative", "Verbs that describe, and so do not move a story on.")


class Discourse:
    """A note's relations, found for each sentence when first asked for. Words are those of the parse."""

    def __init__(self, note: Note) -> None:
        self.note, self.parse = note, note.parse
        self._relations: dict[int, list[Relation]] = {}
        self._marked: dict[int, list[Relation]] = {}
        given = supplied(note.document, "discourse", SuppliedRelation)
        self._is_supplied = given is not None
        for entry in given or ():
            arg1, arg2 = self.parse.covering(*entry.arg1), self.parse.covering(*entry.arg2)
            for sentence in {self.parse.sentence[word] for word in arg2}:
                self._relations.setdefault(sentence, []).append(Relation(entry.sense, entry.explicit, arg1, arg2))

    def relations(self, sentence: int) -> list[Relation]:
        """The relations whose second argument is in this sentence."""
        if sentence not in self._relations:
            self._relations[sentence] = [] if self._is_supplied else self._find(sentence)
        return self._relations[sentence]

    def relation(self, one: int, other: int, explicit: bool | None = None) -> Relation | None:
        """The first relation with word `one` in its first argument and `other` in its second."""
        find = self._explicit if explicit and not self._is_supplied else self.relations
        for relation in find(self.parse.sentence[other]):
            if relation.joins(one, other) and explicit in (None, relation.explicit):
                return relation
        return None

    def sense(self, one: int, other: int, explicit: bool | None = None) -> str | None:
        """The sense of that relation."""
        relation = self.relation(one, other, explicit)
        return relation.sense if relation else None

    def _explicit(self, sentence: int) -> list[Relation]:
        if sentence not in self._marked:
            self._marked[sentence] = explicit_relations(self.note, sentence)
        return self._marked[sentence]

    def _find(self, sentence: int) -> list[Relation]:
        found = list(self._explicit(sentence))
        words = self.parse.words_of(sentence)
        if follows_on(self.note, sentence) and all(relation.arg1.start >= words.start for relation in found):
            found.append(Relation(self._implicit_sense(sentence), False, self.parse.words_of(sentence - 1), words))
        return found

    def _implicit_sense(self, sentence: int) -> str:
        parse, words = self.parse, self.parse.words_of(sentence)
        before, root = parse.roots[sentence - 1], parse.roots[sentence]
        form = parse.verb_form(root)
        if form.tense == "past" and "perfect" in form.aspect:
            return "succession"
        # A cue counts up to just past the main verb: later ones speak of something else.
        for *_, sense in self.note.pack.words(IMPLICIT_CUE).find(parse.lower, words.start, min(words.stop, root + 4)):
            return str(sense)
        if self._is_happening(root):
            return "precedence" if parse.verb_form(before).tense in ("past", "participle") else "conjunction"
        subject = parse.child(root, "nsubj", "nsubj:pass")
        if subject is not None and parse.pos[subject] == "NOUN" and parse.lemma[subject] != "patient":
            earlier = parse.words_of(sentence - 1)
            if parse.lemma[subject] in parse.lemma[earlier.start : earlier.stop]:
                return "restatement"
        return "conjunction"

    def _is_happening(self, verb: int) -> bool:
        if self.parse.pos[verb] != "VERB" or self.parse.lemma[verb] in self.note.pack.words(STATIVE):
            return False
        form = self.parse.verb_form(verb)
        return form.tense in ("past", "participle") and form.aspect == "simple"


def discourse(note: Note) -> Discourse:
    """The note's discourse relations: from the input's `discourse` if it has any, or else from its parse."""
    return note.derived(Discourse)
