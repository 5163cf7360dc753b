"""The few facts on which an answer rests, and the words of the note behind them."""

from collections.abc import Iterator

from tr_engine.cascade.firing import swapped
from tr_engine.cascade.task import Place
from tr_engine.language import syntax
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Fact
from tr_engine.language.predicates import spellings_of
from tr_engine.language.printing import quoted, show_condition, statement
from tr_engine.language.rule import Rule
from tr_engine.workbench.contests import overlaps
from tr_engine.workbench.explaining.subject import Subject
from tr_engine.workbench.runs import Question, Run, is_about

_TESTS_SHOWN = 4
_FEATURES_SHOWN = 3
#: Each word that may be a cue costs one more run of the engine.
_CUES_TRIED = 6


class Grounds:
    """Says why each question got its answer."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._without: dict[Place, Run] = {}

    def of(self, question: Question) -> str | None:
        """The tests that the deciding rule met, or the SVM's weightiest features for its answer."""
        answer, batch = question.answer, question.batch
        if answer is None or answer.label is None or answer.source.startswith("constraint"):
            return None
        if (rule := answer.rule) is None:
            return self._weightiest(question, answer.label)
        is_turned = not rule.holds(batch)
        batch = swapped(question.task, batch) if is_turned else batch
        met = list(_met(rule, syntax.AllOf(rule.block.conditions), batch))
        tests = {fact: it for it in met if isinstance(it, syntax.Test) and (fact := rule.kind.facts.find(it.fact))}
        valued = {fact: test for fact, test in tests.items() if batch.column(fact)[0] not in (None, (), "none")}
        cues = {} if is_turned else self._cues(question, rule, valued)
        shown = sorted(valued, key=lambda fact: (fact not in cues, fact.kind not in ("word", "words")))[:_TESTS_SHOWN]
        said = [_narrowed(rule, it, valued[it], batch) + (f" (cue {cues[it]})" if it in cues else "") for it in shown]
        said = said or [show_condition(it) for it in met[:_TESTS_SHOWN]]
        return f"because{', taken the other way round,' * is_turned} {' and '.join(said)}" if said else None

    def _weightiest(self, question: Question, label: str) -> str | None:
        evidence = self._subject.runner.cascade(question.task).evidence(question.batch, 0, label)
        unreadable = {it.name for it in question.task.facts.concrete() if it.kind == "labels" and not it.values}
        telling = [
            name
            for name, weight in evidence
            if weight > 0 and not name.endswith(" is none") and name.split()[0].rstrip(":") not in unreadable
        ]
        return f"mostly because {', '.join(telling[:_FEATURES_SHOWN])}" if telling else None

    def _cues(self, question: Question, rule: Rule, tests: dict[Fact, syntax.Test]) -> dict[Fact, str]:
        """For each fact that reads word lists, the nearest listed word without which its test would fail."""
        subject, cues = self._subject, {}
        listed = {fact: test for fact, test in tests.items() if fact.uses and fact.kind in ("flag", "label", "labels")}
        for place in self._suspects(question, listed)[:_CUES_TRIED]:
            again = next(
                (it for it in self._run_without(place).about(question.places) if it.task is question.task), None
            )
            for fact, test in listed.items():
                if fact not in cues and again and not rule.compile(test)(again.batch):
                    cues[fact] = subject.name([place])
            if cues:
                break
        return cues

    def _suspects(self, question: Question, tests: dict[Fact, syntax.Test]) -> list[Place]:
        """The words of its sentence that these facts' lists hold: first those under a value that a test asks for."""
        note = self._subject.note
        tokens, (first, last) = note.tokens, note.tokens.covering(min(question.places)[0], max(question.places)[1])
        if first >= last:
            return []
        start, stop = note.sentences[note.sentence_of[first]][0], note.sentences[note.sentence_of[last - 1]][1]
        lemmas = list(tokens.lower)
        for word in note.parse.covering(tokens.starts[start], tokens.ends[stop - 1]) if note.is_parsed else ():
            lemmas[min(tokens.covering(note.parse.start[word], note.parse.end[word])[0], stop - 1)] = note.parse.lemma[
                word
            ]
        asked = {it.name for test in tests.values() for it in test.operands if isinstance(it, syntax.Name)}
        found = sorted(
            (str(value) not in asked, max(a - last, first - b), (tokens.starts[a], tokens.ends[b - 1]))
            for name in {name for fact in tests for name in fact.uses}
            for words in (tokens.lower, lemmas)
            for a, b, value in note.pack.words(name).find(words, start, stop)
            if any(map(str.isalpha, "".join(tokens.lower[a:b])))
        )
        places = (place for _, _, place in found if not any(overlaps(place, it) for it in question.places))
        return list(dict.fromkeys(places))

    def _run_without(self, place: Place) -> Run:
        if place not in self._without:
            subject = self._subject
            asked = subject.run.questions
            self._without[place] = subject.runner.run(
                subject.without(place),
                list(dict.fromkeys(it.task for it in asked)),
                lambda places: any(is_about(places, it.places) for it in asked),
            )
        return self._without[place]


def _met(rule: Rule, condition: syntax.Condition, batch: Batch) -> Iterator[syntax.Condition]:
    """The parts that make a true condition true."""
    if isinstance(condition, syntax.AllOf):
        for part in condition.parts:
            yield from _met(rule, part, batch)
    elif isinstance(condition, syntax.AnyOf):
        yield from _met(rule, next(it for it in condition.parts if rule.compile(it)(batch)), batch)
    else:
        yield condition


def _narrowed(rule: Rule, fact: Fact, test: syntax.Test, batch: Batch) -> str:
    """A test with only the spelling or the label that met it."""
    if test.operator not in ("has", "starts", "ends"):
        return statement(fact, batch.column(fact)[0])
    for text in sorted(spellings_of(test, fact, batch.note.pack.ruleset.find_words), key=len, reverse=True):
        written = f"{test.fact} {test.operator} {text if fact.kind == 'labels' else quoted(text)}"
        if rule.compile(syntax.Test(test.fact, test.operator, [syntax.Quoted(text, 0)], 0, written))(batch):
            return written
    return test.written
