"""Why a rule's conditions do not hold of one instance."""

from tr_engine.language import syntax
from tr_engine.language.batch import Batch
from tr_engine.language.printing import show_condition, statement
from tr_engine.language.rule import Rule


def failed_condition(rule: Rule, batch: Batch, place: int = 0) -> str | None:
    """The first condition that fails, with its line and the values that it met; None if all hold."""

    def holds(condition: syntax.Condition) -> bool:
        return bool(rule.compile(condition)(batch) >> place & 1)

    def culprit(condition: syntax.Condition) -> syntax.Condition:
        if isinstance(condition, syntax.AllOf):
            return culprit(next(part for part in condition.parts if not holds(part)))
        if isinstance(condition, syntax.Not) and isinstance(condition.part, syntax.AnyOf):
            return syntax.Not(next(part for part in condition.part.parts if holds(part)))
        return condition

    if holds(whole := syntax.AllOf(rule.block.conditions)):
        return None
    failed = culprit(whole)
    tests = [node for node in syntax.walk(failed) if isinstance(node, syntax.Test)]
    facts = dict.fromkeys(fact for test in tests if (fact := rule.kind.facts.find(test.fact)))
    actual = " and ".join(statement(fact, batch.column(fact)[place]) for fact in facts)
    if isinstance(failed, syntax.Not):
        verdict = f"rules out `{show_condition(failed.part)}`"
    else:
        verdict = f"needs `{show_condition(failed)}`"
    return f"line {rule.file.line_of(tests[0].at)} {verdict}, but here `{actual}`"
