"""Finding the labels that would give an answer, and the conditions that pick out its instance."""

from collections.abc import Iterator, Sequence
from itertools import chain

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.cascade.task import Task
from tr_engine.document import Event
from tr_engine.language import syntax
from tr_engine.language.facts import Fact
from tr_engine.language.printing import statement
from tr_engine.language.rule import ALL, SVM, Rule
from tr_engine.language.source import RuleFile
from tr_engine.stages import stage_number
from tr_engine.workbench.answers import answers_at, is_same, mention_at
from tr_engine.workbench.drafting.wishes import Block, Wish
from tr_engine.workbench.runs import Question, Run, Runner, is_about

#: Labels for some questions.
Plan = Sequence[tuple[Question, str]]

#: The facts that a draft is made of, where a task has them: first the two that it starts with, then those that
#: narrow it further.
_OF_ONE = ("text", "left(2)", "right(2)", "section", "left(6)", "right(6)")
_OF_TWO = ("lemma", "between", "text", "left(2)", "right(2)", "section")
_LONGEST_WORDS = 8
_DRAFT = "draft"


def plans(runner: Runner, source: Note, run: Run, wish: Wish) -> Iterator[Plan]:
    """The ways to meet a wish by one decision about its marks or, failing that, by two of the same stage."""
    asked = [it for it in run.about(wish.marks) if it.answer and it.task in wish.tasks]
    if wish.key is None:
        yield from ([(it, wish.label_in(it.task, runner.pack))] for it in asked[-1:])
        return
    tasks = list(dict.fromkeys(it.task for it in asked))
    stage = [it for it in wish.tasks if tasks and stage_number(it) == stage_number(tasks[-1])]

    def tried(plan: Plan) -> Run:
        forced = {(it.task, it.places): _last_word(runner, it.task, label) for it, label in plan}
        return runner.run(source, stage, lambda places: is_about(places, wish.marks), forced)

    firsts, by_chance = [], []
    for first in _alternatives(runner, asked):
        if not wish.is_met(after := tried([first])):
            firsts.append((first, after))
        elif _is_the_reason(after, wish):
            yield [first]
        else:
            by_chance.append([first])
    # A guess that is right needs only to be made sure, so those are tried first.
    firsts.sort(
        key=lambda it: not any(is_same(x, wish.value) for x in answers_at(it[1].note.document, wish.marks).values())
    )
    for first, after in firsts:
        later = stage[stage.index(first[0].task) + 1 :]
        for second in _alternatives(runner, [it for it in after.questions if it.task in later and it.answer]):
            if wish.is_met(tried([first, second])):
                yield [first, second]
    yield from by_chance


def _is_the_reason(run: Run, wish: Wish) -> bool:
    """Whether an event's reasons name the draft. A source that leads nowhere may still leave the right guess."""
    mention = mention_at(run.note.document, wish.marks[0])
    is_guess = (wish.key or "").startswith("likely")
    return not (is_guess and isinstance(mention, Event)) or any(f"rule {_DRAFT} " in it for it in mention.reasons)


def _alternatives(runner: Runner, questions: Sequence[Question]) -> Iterator[tuple[Question, str]]:
    """Each other label that a question allows, those that its SVM likes best first."""
    for question in questions:
        cascade = runner.cascade(question.task)
        scores = dict(zip(cascade.labels, cascade.scores(question.batch)[0].tolist(), strict=False))
        labels = [it for it in question.task.labels_in(runner.pack) if it in question.allowed]
        for label in sorted(labels, key=lambda it: -scores.get(it, 0.0)):
            if question.answer is None or label != question.answer.label:
                yield question, label


def _last_word(runner: Runner, task: Task, label: str) -> Decision:
    """The decision of a rule that overrides all others."""
    ruleset = runner.pack.ruleset
    block = syntax.Block(task.keyword, _DRAFT, 0, 1, label=syntax.Name(label, 0), overrides=[syntax.Name(ALL, 0)])
    rule = Rule(block, RuleFile(runner.pack.folder, _DRAFT, "", cached=False), ruleset.kinds[task.keyword], ruleset)
    return Decision(label, 0.8, rule.source, rule)


def choice_block(run: Run, question: Question, label: str) -> Block:
    """A rule that gives a question this label, and changes no other answer of its task in the note."""
    task = question.task
    others = [
        it
        for it in run.questions
        if it.task is task and it.places != question.places and it.answer and it.answer.label != task.verdict(label)
    ]
    values: dict[Fact, object] = {}
    for number, facts in enumerate(_narrowing(question)):
        if number > 1 and not others:
            break
        own = {fact: question.batch.column(fact)[0] for fact in facts}
        left = [it for it in others if all(it.batch.column(fact)[0] == value for fact, value in own.items())]
        if number < 2 or len(left) < len(others):
            values, others = values | own, left
    rivals = [it for it in run.about(question.places) if it.task.keyword == task.keyword and it.ruled]
    names = [
        it.ruled.rule.name for it in rivals if it.ruled and it.ruled.rule and it.ruled.label != it.task.verdict(label)
    ]
    words = " ".join(
        chain.from_iterable(it if isinstance(it, tuple) else [str(it)] for it in reversed(values.values()))
    )
    lines = [f"when {statement(fact, value)}" for fact, value in values.items()]
    return Block(task.keyword, label, lines, list(dict.fromkeys(names)) or [SVM], words, question.places)


def _narrowing(question: Question) -> Iterator[list[Fact]]:
    """Groups of facts that tell the instance from others, the most telling first. A group has one for each end."""
    vocabulary, batch = question.task.facts, question.batch
    prefixes = list(dict.fromkeys(["", *(f"{it.mount.prefix}." for it in vocabulary if it.mount)]))

    def is_plain(fact: Fact) -> bool:
        if fact.layer and not batch.note.has_layer(fact.layer):
            return False
        value = batch.column(fact)[0]
        return value not in (None, ()) and (fact.kind != "words" or len(value) <= _LONGEST_WORDS)

    def general(prefix: str, name: str) -> Fact | None:
        """A date is better told by its type than by its digits."""
        fact = vocabulary.find(prefix + name)
        is_number = fact and name == "lemma" and any(map(str.isdigit, batch.column(fact)[0] or ""))
        return vocabulary.find(f"{prefix}type") if is_number else fact

    for name in _OF_ONE if len(question.places) == 1 else _OF_TWO:
        if facts := [fact for prefix in prefixes if (fact := general(prefix, name)) and is_plain(fact)]:
            yield facts
    yield from ([fact] for fact in vocabulary.concrete() if fact.kind in ("word", "label") and is_plain(fact))
