"""What the name under the cursor means, and where it is defined."""

from tr_engine.cascade.model import Model
from tr_engine.cascade.registry import task_of
from tr_engine.cascade.standings import standings
from tr_engine.language.patterns import BUILT_IN
from tr_engine.language.rule import Rule
from tr_engine.language.source import RuleFile
from tr_engine.language.syntax import DISABLE, Block
from tr_engine.runtime import Options, Runtime
from tr_engine.workbench.editing.cursor import Cursor
from tr_engine.workbench.reference import declared_words, describe

_SHOWN_LINES = 12


def definition(cursor: Cursor) -> tuple[RuleFile, Block] | None:
    """The list or phrase that the cursor names, or the rule that it disables or overrides."""
    blocks, block = cursor.pack.ruleset.layering.blocks, cursor.block
    keywords = [""]
    if cursor.keyword == DISABLE:
        keywords += cursor.pack.ruleset.kinds
    elif block and block.line == cursor.line + 1 and {*cursor.names()} & {it.name for it in block.overrides}:
        keywords = [block.keyword]
    keys = ((keyword, name.partition(".")[0]) for name in cursor.names() for keyword in keywords)
    return next((blocks[key] for key in keys if key in blocks), None)


def hover(cursor: Cursor, model: Model) -> str | None:
    """Markdown about the rule, fact, list or phrase under the cursor."""
    kind, found = cursor.kind, definition(cursor)
    if kind and cursor.block and cursor.block.line == cursor.line + 1:
        named = found[1] if found and found[1].keyword == kind.keyword else cursor.block
        if rule := next((rule for rule in cursor.pack.rules() if rule.block is named), None):
            return _about_rule(rule, cursor, model)
    if found:
        file, block = found
        lines = file.lines[block.line - 1 : block.last_line]
        shown = "\n".join(line[:160] for line in lines[:_SHOWN_LINES]) + ("\n…" if lines[_SHOWN_LINES:] else "")
        about = block.comment or declared_words().get(block.name, "")
        return f"{about}\n\n```tr\n{shown}\n```\n{file.name}:{block.line}".strip()
    for name in cursor.names():
        if name in BUILT_IN:
            return f"**{name}**: {BUILT_IN[name][1]}"
        captures = (it.captures[name] for it in cursor.pack.ruleset.kinds.values() if name in it.captures)
        if fact := (kind.facts.find(name) if kind else next(captures, None)):
            needs = f", needs {fact.layer}" if fact.layer else ""
            return f"**{fact.name}** ({fact.kind}{needs})\n\n{describe(fact, cursor.pack)}"
    return None


def _about_rule(rule: Rule, cursor: Cursor, model: Model) -> str:
    pack = cursor.pack
    profile = next(it for it in [*rule.profiles, *pack.settings.profiles] if it in pack.settings.profiles)
    part = Runtime(pack, model, None, Options(profile)).part(task_of(rule))
    if part is None or rule.name not in part.measurements:
        figures = "The model has not measured it; `tr-engine rank` does."
    else:
        (standing,) = standings([rule], part, pack.gate)
        figures = f"Accuracy: {standing.figures}" + ("." if rule.kind.spans else f"; {standing.status}.")
        if standing.stale:
            figures += " That was before it was edited; `tr-engine rank` measures it again."
    return f"**{rule.name}** gives {rule.label}. {rule.block.comment}\n\n{figures}"
