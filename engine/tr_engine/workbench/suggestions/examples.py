"""Examples for suggested rules, quoted from the corpus."""

from collections.abc import Iterator, Sequence
from itertools import islice

from tr_engine.cascade.measuring import renew
from tr_engine.cascade.registry import all_tasks
from tr_engine.document import Time
from tr_engine.evaluation.ranking import Ranking
from tr_engine.formats.inline import quote
from tr_engine.language.source import RuleFile
from tr_engine.pack import Pack
from tr_engine.workbench.quoting import quotations
from tr_engine.workbench.runs import Runner
from tr_engine.workbench.suggestions.choosing import Suggestion
from tr_engine.workbench.testing import try_example
from tr_learners.bitsets import members

_CASES_TRIED = 12
_LONGEST = 600


def passing_examples(ranking: Ranking, suggestions: Sequence[Suggestion], blocks: Sequence[str]) -> list[str | None]:
    """For each suggestion and the text of its rule, the shortest example that passes, if any does."""
    pack = ranking.runtime.pack
    drafts = [
        "\n  yes ".join([block, *sorted(dict.fromkeys(_drafts(ranking, suggestion)), key=len)])
        for suggestion, block in zip(suggestions, blocks, strict=True)
    ]
    file = RuleFile(
        pack.folder / "suggested.tr", "suggested.tr", "\n".join(drafts), cached=False, level=pack.files[-1].level
    )
    runner = Runner.of(ranking.runtime.with_pack(Pack(pack.folder, pack.settings, [*pack.files, file])))
    rules = [rule for rule in runner.pack.rules() if rule.file is file]
    renew(runner, [task for task in all_tasks() if any(it.keyword == task.keyword for it in rules)], quiet=True)
    passing = ((it for it in rule.examples if try_example(runner, rule, it).status == "passed") for rule in rules)
    firsts = [next(examples, None) for examples in passing]
    return [" -> ".join([it.text, *it.gives]) if it else None for it in firsts]


def _drafts(ranking: Ranking, suggestion: Suggestion) -> Iterator[str]:
    report, right = suggestion.report, suggestion.right
    sites = report.evidence.sites
    for case in islice(members(right), 0, None, max(1, right.bit_count() // _CASES_TRIED)):
        note, places = ranking.runtime.note(report.documents[sites.documents[case]]), sorted(set(sites.places(case)))
        labels = {
            (it.start, it.end): " ".join(
                map(quote, filter(None, (it.type, it.value if isinstance(it, Time) else None)))
            )
            for it in note.document.mentions()
        }
        for line in (it for it in quotations(note, places, labels) if len(it) <= _LONGEST) if places else ():
            yield line
            if note.document.date:
                yield f"{line} -> written={note.document.date}"
