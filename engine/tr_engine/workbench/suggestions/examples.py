"""Examples for suggested rules, quoted from the corpus."""

from collections.abc import Iterator, Sequence
from itertools import islice

from tr_engine.analysis.note import Note
from tr_engine.cascade.examples import run_example
from tr_engine.cascade.task import Place
from tr_engine.document import Time
from tr_engine.evaluation.ranking import Ranking
from tr_engine.formats.inline import escape, quote
from tr_engine.language.source import RuleFile
from tr_engine.pack import Pack
from tr_engine.support.display import harmless
from tr_engine.workbench.suggestions.choosing import Suggestion
from tr_learners.bitsets import members

_CASES_TRIED = 12
_LONGEST = 600
#: Some facts look back, at a heading or an earlier date, so longer stretches are tried as well.
_SENTENCES_BEFORE = (0, 1, 3)


def passing_examples(ranking: Ranking, suggestions: Sequence[Suggestion], blocks: Sequence[str]) -> list[str | None]:
    """For each suggestion and the text of its rule, the shortest example that passes, if any does."""
    pack = ranking.runtime.pack
    drafts = [
        "\n  yes ".join([block, *sorted(dict.fromkeys(_drafts(ranking, suggestion)), key=len)])
        for suggestion, block in zip(suggestions, blocks, strict=True)
    ]
    file = RuleFile(pack.folder / "suggested.tr", "suggested.tr", "\n".join(drafts), cached=False)
    runtime = ranking.runtime.with_pack(Pack(pack.folder, pack.settings, [*pack.files, file]))
    passing = (
        (it for it in rule.examples if run_example(runtime, rule, it).status == "passed")
        for rule in runtime.pack.rules()
        if rule.file is file
    )
    firsts = (next(examples, None) for examples in passing)
    return [" -> ".join([it.text, *it.gives]) if it else None for it in firsts]


def _drafts(ranking: Ranking, suggestion: Suggestion) -> Iterator[str]:
    sites, right = suggestion.report.evidence.sites, suggestion.right
    for case in islice(members(right), 0, None, max(1, right.bit_count() // _CASES_TRIED)):
        note, places = ranking.runtime.note(ranking.documents[sites.documents[case]]), sorted(set(sites.places(case)))
        for before in _SENTENCES_BEFORE if places else ():
            if len(line := _marked(note, places, before)) <= _LONGEST and line == harmless(line):
                yield line
                if note.document.date:
                    yield f"{line} -> written={note.document.date}"


def _marked(note: Note, places: Sequence[Place], before: int) -> str:
    """The sentences that hold the places, and some before them, as one line of markup."""
    tokens, text = note.tokens, note.document.text
    first, last = tokens.covering(places[0][0], max(end for _, end in places))
    opening, closing = note.sentence_of[min(first, len(tokens) - 1)], note.sentence_of[last - 1]
    position, pieces = tokens.starts[note.sentences[max(0, opening - before)][0]], []
    labels = {
        (it.start, it.end): " ".join(map(quote, filter(None, (it.type, it.value if isinstance(it, Time) else None))))
        for it in note.document.mentions()
    }
    for start, end in places:
        label = labels.get((start, end))
        pieces += [escape(text[position:start]), f"[{escape(text[start:end])}]", f"({label})" if label else ""]
        position = end
    pieces.append(escape(text[position : tokens.ends[note.sentences[closing][1] - 1]]))
    return "".join(pieces).replace("\n", r"\n")
