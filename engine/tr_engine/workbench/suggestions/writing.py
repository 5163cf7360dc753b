"""Suggestions as the text of a rule file."""

import textwrap
from collections.abc import Sequence

from tr_engine.evaluation.ranking import Ranking
from tr_engine.support.display import counted, one_line
from tr_engine.workbench.quoting import new_name
from tr_engine.workbench.rank_report.wording import percent
from tr_engine.workbench.suggestions.choosing import Suggestion
from tr_engine.workbench.suggestions.examples import passing_examples


def rule_file(ranking: Ranking, suggestions: Sequence[Suggestion], examples: bool = False) -> str:
    """A file that passes `check` in the ranked pack. With `examples` it quotes the corpus."""
    taken = {rule.name.lower() for rule in ranking.runtime.pack.rules()}
    blocks = [
        _block(it, new_name(" ".join([it.label, *(part.word for part in it.clauses)]), taken)) for it in suggestions
    ]
    if examples:
        lines = passing_examples(ranking, suggestions, blocks)
        blocks = [f"{block}\n  yes  {line}" if line else block for block, line in zip(blocks, lines, strict=True)]
    opening = (
        f"{counted(len(blocks), 'rule')} suggested from {counted(len(ranking.documents), 'document')}. "
        "Keep those that state something true of the language, and give them better names. Held-out cases are in "
        "documents that a rule was found without; since rules were kept for them, those figures flatter too."
    )
    if examples:
        opening += " The examples quote the corpus, so this file is as private as its notes."
    described = (f"{_comment(_figures(it))}\n{block}" for it, block in zip(suggestions, blocks, strict=True))
    profile = ranking.runtime.profile
    limit = [f"profile {profile}"] if any(it.report.task.per_profile for it in suggestions) else []
    return "\n\n".join([_comment(opening), *limit, *described]) + "\n"


def _block(suggestion: Suggestion, name: str) -> str:
    condition = " and ".join(clause.text for clause in suggestion.clauses)
    return f"{suggestion.report.task.keyword} {name} -> {suggestion.label}\n  when {condition}"


def _figures(it: Suggestion) -> str:
    return (
        f"Right in {it.tally.correct} of {it.tally.applied} cases ({percent(it.tally.accuracy)}) in {it.documents} "
        f"documents; held out, {it.held_out.correct} of {it.held_out.applied}. Mends {it.mends}, breaks {it.breaks}."
    )


def _comment(text: str) -> str:
    return textwrap.fill(one_line(text), 100, initial_indent="# ", subsequent_indent="# ")
