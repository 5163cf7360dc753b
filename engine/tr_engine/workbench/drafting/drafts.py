"""Writing a draft out, and keeping it only if it works."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tr_engine.analysis.note import Note
from tr_engine.cascade.measuring import renew
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import BaseTask, Place, Task
from tr_engine.document import Document, Event, Time
from tr_engine.engine import Engine
from tr_engine.errors import TrEngineError
from tr_engine.events.synonyms import SYNONYM_LISTS
from tr_engine.events.terms import type_of
from tr_engine.language.printing import quoted
from tr_engine.language.rule import NONE
from tr_engine.language.source import RuleFile
from tr_engine.pack import Pack
from tr_engine.stages import STAGES, stage_number
from tr_engine.support.display import counted
from tr_engine.times.key_days import key_days
from tr_engine.workbench.answers import answers_at, mention_at
from tr_engine.workbench.drafting.choices import choice_block, plans
from tr_engine.workbench.drafting.spans import readings, span_block
from tr_engine.workbench.drafting.wishes import Block, Wish
from tr_engine.workbench.explaining.report import as_met, listened_to
from tr_engine.workbench.failed_patterns import text_of
from tr_engine.workbench.fates import MENTIONS, unasked
from tr_engine.workbench.quoting import new_name, quotations
from tr_engine.workbench.runs import Run, Runner
from tr_engine.workbench.testing import try_example

#: Each draft that is tried means building the pack again.
_PLANS_TRIED = 3
_NAME_WORDS = 4


def draft(engine: Engine, document: Document, marks: Sequence[Place], want: str, tasks: Sequence[BaseTask] = ()) -> str:
    """Rules, with their examples, that give the marked span or pair the wanted answer. They have been tried."""
    if not 1 <= len(marks) <= 2:
        raise TrEngineError("--want needs one span or a pair; put it in [brackets], or use --at")
    runner, heard = Runner.of(engine.runtime), listened_to(engine, tasks)
    source = runner.note(as_met(engine, document))
    if any(first >= last for first, last in (source.tokens.covering(*mark) for mark in marks)):
        raise TrEngineError("--want needs words to be about, and these brackets hold none")
    wish = Wish.read(want, sorted(marks), tasks or heard, runner.pack)
    run = runner.run(source, heard)
    drafter = _Drafter(runner, source, run, _narrowed(wish, run), heard)
    if drafter.wish.is_met(run):
        return f"# The answer is {want} already.\n"
    if text := next(filter(None, map(drafter.proved, drafter.candidates())), None):
        return text
    raise TrEngineError(f"no rule about {drafter.name} gives {want}: {drafter.obstacle()}")


def _narrowed(wish: Wish, run: Run) -> Wish:
    """The wish with only the tasks that can be meant, given what was found at its marks."""
    mention = mention_at(run.note.document, wish.marks[0])
    asked = [it.task for it in run.about(wish.marks) if it.answer and it.task in wish.tasks]
    spans = [it for it in wish.tasks if isinstance(it, SpanTask) and len(wish.marks) == 1]
    if wish.key:
        key = "date" if wish.key == "value" and isinstance(mention, Event) and wish.value[0] not in "PRpr" else wish.key
        stage = "times" if key in ("value", "anchor", "direction") else "timeline"
        staged = [it for it in wish.tasks if stage_number(it) < len(STAGES) and STAGES[stage_number(it)].name == stage]
        deciding = "ending" if key in ("end_date", "end_day", "planned_end") else key
        named = [it for it in wish.tasks if it.name == deciding and isinstance(it, Task) and key != "day"]
        return replace(wish, key=key, tasks=named or staged)
    # The event type TEST is not the `test` of a day rule.
    if exact := [it for it in (*asked, *spans) if wish.value in run.runtime.pack.ruleset.kinds[it.keyword].labels]:
        asked, spans = [it for it in asked if it in exact], [it for it in spans if it in exact]
    if wish.value.upper() == NONE and (own := [it for it in spans if isinstance(mention, MENTIONS.get(it.name, ()))]):
        return replace(wish, tasks=own)
    if len(keywords := list(dict.fromkeys(it.keyword for it in asked))) > 1:
        raise TrEngineError(f"--want: {wish.value} is a label of {' and '.join(keywords)}; choose one with --task")
    fitting = [it for it in wish.tasks if isinstance(it, Task) and it.reversible == (len(wish.marks) == 2)]
    return replace(wish, tasks=asked or spans or fitting or wish.tasks)


@dataclass
class _Drafter:
    runner: Runner
    #: The note as it was given, and the run on it with no draft.
    source: Note
    run: Run
    wish: Wish
    heard: Sequence[BaseTask]

    @property
    def name(self) -> str:
        return " and ".join(text_of(self.source, *mark) for mark in self.wish.marks)

    def candidates(self) -> Iterator[list[Block]]:
        """Drafts that might work. A time is first given another anchor, unless its span is not the marked one."""
        run, wish = self.run, self.wish
        mention = mention_at(run.note.document, wish.marks[0])
        if wish.key == "concept":
            lists = [name for kind, name in SYNONYM_LISTS.items() if mention and type_of(kind) in (mention.type, None)]
            for name in lists if mention else ():
                words = " ".join(mention.text.lower().split()) if mention else ""
                yield [Block("words", "", [f"words {name} += {quoted(wish.value.lower())} = {quoted(words)}"])]
            return
        (start, end), is_new = wish.marks[0], wish.key == "value"
        if not is_new or (isinstance(mention, Time) and mention.start <= start and end <= mention.end):
            for plan in islice(plans(self.runner, self.source, run, wish), _PLANS_TRIED):
                yield [choice_block(run, question, label) for question, label in plan]
        for task in (it for it in wish.tasks if isinstance(it, SpanTask) and len(wish.marks) == 1):
            if wish.key is None:
                yield [span_block(run, task, wish, wish.label_in(task, self.runner.pack))]
            elif is_new and MENTIONS.get(task.name) is Time:
                yield from ([span_block(run, task, wish, *reading)] for reading in readings(run, wish))

    def obstacle(self) -> str:
        """Why no draft worked, and what to do instead."""
        run, wish = self.run, self.wish
        choices = [it for it in wish.tasks if isinstance(it, Task)]
        asked = [it for it in run.about(wish.marks) if it.task in choices and it.answer]
        mention = mention_at(run.note.document, wish.marks[0])
        if wish.key == "concept":
            return "a concept is an event's plain name; see docs/events.md for the lists of synonyms"
        if wish.key == "value" and not asked:
            return "write its captures yourself, as docs/facts.md lists them for `time` rules"
        if choices and not asked:
            return (
                f"such a rule {unasked(run, choices[-1 if wish.key is None else len(choices) // 2], wish.marks).words}"
            )
        if wish.key is None and asked and (label := wish.label_in(asked[-1].task, self.runner.pack)):
            if asked[-1].task.verdict(label) not in asked[-1].allowed:
                return f"the note offers it only {', '.join(sorted(asked[-1].allowed))}"
            return "that clashes with the note's dates; mend those first"
        if not asked and isinstance(mention, Time):
            return "no event overlaps a time; block the time first, with --want NONE"
        return "nothing that the note offers it leads there; mend the time, landmark or origin that it rests on first"

    def proved(self, blocks: Sequence[Block]) -> str | None:
        """The text of a draft, if it meets the wish. Each rule gets the shortest example that passes."""
        names = _new_names(blocks, self.runner.pack)
        examples = [list(self._examples(block, is_last=block is blocks[-1])) if block.label else [] for block in blocks]
        trial = _with_file(self.runner, "\n".join(map(_written, blocks, names, examples)), self.heard)
        if trial is None or not self.wish.is_met(after := trial.run(self.source, self.heard)):
            return None
        rules = {rule.name: rule for rule in trial.pack.rules() if rule.file is trial.pack.files[-1]}
        kept = []
        for name, lines in zip(names, examples, strict=True):
            tried = zip(lines, rules[name].examples, strict=True) if lines else ()
            kept.append(list(islice((it for it, one in tried if not try_example(trial, rules[name], one).remark), 1)))
        before, now = self.run.note.document, after.note.document
        places = {(it.start, it.end) for it in (*before.mentions(), *now.mentions())}
        others = [[it] for it in places if not any(it[0] < end and start < it[1] for start, end in self.wish.marks)]
        changed = sum(answers_at(before, it) != answers_at(now, it) for it in others)
        effect = f"changes {counted(changed, 'other mention')}" if changed else "changes no other mention"
        comment = f"# Tried on this note, where it gives {self.wish.value} and {effect}."
        if any(kept):
            comment += (
                "\n# Widen it by taking words or lines out. Its example quotes the note, so check that for names."
            )
        return "\n".join(["", comment, "\n\n".join(map(_written, blocks, names, kept)), ""])

    def _examples(self, block: Block, is_last: bool) -> Iterator[str]:
        wish, written = self.wish, key_days(self.run.note).writing
        gives = [wish.value if wish.key == "value" else f"{wish.key}={wish.value}"] if wish.key and is_last else []
        dated = [f"written={written.date}"] if written and "X" not in str(written.date) and wish.key else []
        lines = list(quotations(self.source, sorted(block.places)))
        # A rule about the start of a note has an example with no brackets.
        opening = [re.sub(r"(?<!\\)[][]", "", it) for it in lines if block.places[0][0] == self.source.tokens.starts[0]]
        for line in [*lines, *opening]:
            for after in dict.fromkeys([tuple(gives), (*gives, *dated)]):
                yield f"{line} -> {', '.join(after)}" if after else line


def _with_file(runner: Runner, text: str, tasks: Sequence[BaseTask]) -> Runner | None:
    """The runner with these rules on top of its pack, unless they have a mistake."""
    pack = runner.pack
    file = RuleFile(pack.folder / "draft.tr", "draft.tr", text, cached=False, level=pack.files[-1].level + 1)
    if (wider := Pack(pack.folder, pack.settings, [*pack.files, file])).mistakes:
        return None
    trial = Runner.of(runner.with_pack(wider))
    renew(trial, tasks, quiet=True)
    return trial


def _written(block: Block, name: str, examples: Sequence[str]) -> str:
    if not block.label:
        return "\n".join(block.lines)
    overrides = f", overrides {', '.join(block.overrides)}" if block.overrides else ""
    lines = [*block.lines, *(f"yes  {it}" for it in examples)]
    return "\n  ".join([f"{block.keyword} {name} -> {block.label}{overrides}", *lines])


def _new_names(blocks: Sequence[Block], pack: Pack) -> list[str]:
    taken = {rule.name.lower() for rule in pack.rules()}
    return [new_name(f"{' '.join(re.findall('[a-z]+', it.words)[:_NAME_WORDS])} {it.label}", taken) for it in blocks]
