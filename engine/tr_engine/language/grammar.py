"""The pyparsing grammar of one line of a rule file."""

import re
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

import pyparsing as pp

from tr_engine.language import syntax
from tr_engine.language.words import Value

#: Where in its file the text being parsed begins.
OFFSET: ContextVar[int] = ContextVar("offset", default=0)


def _built(element: pp.ParserElement, build: Callable[..., Any]) -> pp.ParserElement:
    """The element, giving `build(offset, *its results)`."""
    return element.copy().add_parse_action(lambda _, at, results: [build(OFFSET.get() + at, *results)])


def _joined(part: pp.ParserElement, mark: pp.ParserElement, node: Callable[[list[Any]], Any]) -> pp.ParserElement:
    return _built(part + pp.ZeroOrMore(mark.suppress() - part), lambda _, *parts: _one_or(node, parts))


def _one_or(node: Callable[[list[Any]], Any], parts: Sequence[Any]) -> Any:
    return parts[0] if len(parts) == 1 else node(list(parts))


def _mark(text: str) -> pp.ParserElement:
    return pp.Suppress(text).set_name(f'"{text}"')


def _keyword(*words: str) -> pp.ParserElement:
    spelt = "|".join(word.replace(" ", r"\s+") for word in words)
    found = pp.Regex(rf"(?i:{spelt})(?![\w.:-])").set_name(" or ".join(words))
    return _built(found, lambda _, word: " ".join(word.lower().split()))


def _refused(pattern: str, message: str) -> pp.ParserElement:
    """A common slip, with its own message."""

    def refuse(text: str, at: int, _: pp.ParseResults) -> None:
        raise pp.ParseFatalException(text, at, message)

    return pp.Regex(pattern).set_parse_action(refuse)


def _value(text: str) -> Value:
    if re.fullmatch(r"-?\d{1,12}", text):
        return int(text)
    return float(text) if re.fullmatch(r"-?\d{1,12}\.\d+", text) else text


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if "\\" in text else text[1:-1]


def _leaf(at: int, text: str) -> syntax.Pattern:
    if text[0] == '"':
        return syntax.Quoted(_unquoted(text), at)
    if text[0].isdecimal():
        low, high = text.split("..")
        return syntax.Range(low, high, at)
    return syntax.Glue() if text == "~" else syntax.Name(text, at)


def _cased(_: int, case: Any, part: syntax.Pattern) -> syntax.Cased:
    """A tag such as VBD needs no quotes."""

    def spelt(it: syntax.Pattern) -> syntax.Pattern:
        return syntax.Quoted(it.name, it.at) if isinstance(it, syntax.Name) and it.name.isupper() else it

    if case == "tag":
        part = syntax.Choice(list(map(spelt, part.parts))) if isinstance(part, syntax.Choice) else spelt(part)
    return syntax.Cased(case, part)


def _plain_items(at: int, text: str) -> list[syntax.Pattern]:
    items = []
    for found in re.finditer(_PLAIN, text):
        item = _leaf(at + found.start(2), found[2])
        if found[3]:
            item = syntax.Repeat(item, 0, 1, at + found.start(3))
        items.append(syntax.Capture(found[1], item, at + found.start()) if found[1] else item)
    return items


QUOTATION = r'"(?:[^"\\\n]|\\.)*"'
_CASE = r"(?:upper|lower|capital|ending|lemma|tag)(?=\s*\()"
_LEAF = rf"(?>{QUOTATION}|\d{{1,12}}\.\.\d{{1,12}}|~|(?!{_CASE})[^\W\d]\w*(?:\.\w+(?:[-:]\w+)*)?)"
_END = r"[)\]→]|->|\Z"
_SPACE = r"[ \t\r\n]*+"
# Each element that pyparsing tries costs microseconds, so runs of plain items, such as name:Unit?, are read whole.
_PLAIN = rf"(?>(?:([^\W\d]\w*):)?({_LEAF})(\?)?)(?!\s*[?{{*+:])"

_OPEN_QUOTE = _refused('"', 'this quotation is not closed; end it with "')
_SINGLE_QUOTE = _refused("'", 'words go in double quotes, as in "day"')
_STRING = (_built(pp.Regex(QUOTATION), lambda _, text: _unquoted(text)) | _OPEN_QUOTE | _SINGLE_QUOTE).set_name(
    'a word in quotes, as in "day"'
)
_QUOTED = _built(_STRING, lambda at, text: syntax.Quoted(text, at))
_IDENTIFIER = pp.Regex(r"[^\W\d]\w*(?:-\w+)*").set_name("a name")
_UNQUOTED = r"-?\w+(?:[-:.]\w+)*\$?"
_BARE = pp.Regex(_UNQUOTED).set_name("a value")
_LABEL = _built(_BARE, lambda at, name: syntax.Name(name, at)).set_name("a label")
_VALUE = (_built(_BARE, lambda _, text: _value(text)) | _STRING).set_name("a value")
_ARROW = pp.Regex("->|→").suppress().set_name('"->"')


def _pattern() -> pp.ParserElement:
    pattern = pp.Forward()
    pattern.set_name("a pattern")
    group = _mark("(") - pattern + _mark(")")
    atom = (
        _built(pp.Regex(_LEAF), _leaf)
        | group
        | _built(_mark("[") - pattern + _mark("]"), lambda at, part: syntax.Marked(part, at))
        | _built(pp.Regex(_CASE) + group, _cased)
        | _OPEN_QUOTE
        | _SINGLE_QUOTE
        | _refused(r"\d", 'write a number in quotes, as in "12", or as a range, as in 1..12')
    ).set_name("a word in quotes, a name or a bracket")
    count = pp.Regex(r"\?|\{\s*\d{1,6}\s*(?:,\s*\d{1,6}\s*)?\}")
    unbounded = _refused(r"[*+{]", "a repeat needs both its bounds, as in Word{0,3}")
    repeated = _built(
        atom + pp.Opt(_built(count, _bounds) | unbounded),
        lambda _, part, how=None: syntax.Repeat(part, *how) if how else part,
    )
    item = (
        _built(pp.Regex(_PLAIN), lambda *one: _plain_items(*one)[0])
        | _built(
            pp.Regex(r"[^\W\d]\w*\s*:") - repeated, lambda at, name, part: syntax.Capture(name[:-1].strip(), part, at)
        )
        | _built(_mark("!") - repeated, lambda _, part: syntax.Absent(part))
        | repeated
    ).set_name(atom.name)
    series = _built(
        item + pp.ZeroOrMore(pp.Regex(rf"(?!{_END}|\|)").suppress() + item),
        lambda _, *parts: _one_or(syntax.Series, parts),
    )
    plain_series = _built(
        pp.Regex(rf"(?:{_PLAIN}{_SPACE})+(?={_END}|\|)"), lambda *run: _one_or(syntax.Series, _plain_items(*run))
    )
    plain_choice = _built(
        pp.Regex(rf"{_PLAIN}(?:{_SPACE}\|{_SPACE}{_PLAIN})+(?={_SPACE}(?:{_END}))"),
        lambda *run: syntax.Choice(_plain_items(*run)),
    )
    choice = _joined((plain_series | series).set_name(atom.name), _mark("|"), syntax.Choice)
    pattern <<= (plain_choice | choice).set_name(atom.name)
    return pattern


def _bounds(at: int, text: str) -> tuple[int, int, int]:
    numbers = re.findall(r"\d+", text) or ["0", "1"]  # a question mark
    return int(numbers[0]), int(numbers[-1]), at


def _test(text: str, _: int, results: pp.ParseResults) -> syntax.Condition:
    start, (fact, *rest), end = results
    operator, operands = (rest[0], rest[1:]) if rest else ("", [])
    name = re.sub(r"\s+", "", fact).replace(",", ", ")
    start = text.index(fact, start)  # past any white space
    written = " ".join(text[start:end].split())
    if operator == "is not":
        affirmed = re.sub(r" not\b", "", written, count=1, flags=re.IGNORECASE)
        return syntax.Not(syntax.Test(name, "is", operands, OFFSET.get() + start, affirmed))
    return syntax.Test(name, operator, operands, OFFSET.get() + start, written)


def _condition() -> pp.ParserElement:
    condition = pp.Forward()
    condition.set_name("a condition")
    no_joiner = r"(?!(?i:and|or|not)(?![\w.:-]))"
    fact = pp.Regex(no_joiner + r"[^\W\d]\w*(?:\.\w+)*(?:[ \t]*\([\w\s,.]*\))?").set_name("a fact")
    operator = (
        _keyword("is not", "is", "has", "starts", "ends")
        | pp.Regex("<=|>=|<|>")
        | _refused("[=!]?=", 'write "is" or "is not", as in e1.type is TEST')
    )
    label = _built(pp.Regex(no_joiner + _UNQUOTED), lambda at, name: syntax.Name(name, at))
    operand = (label | _QUOTED).set_name("a label, a word list or a word in quotes")
    compared = operator - operand + pp.ZeroOrMore(_mark("|") - operand)
    test = pp.Located(fact + pp.Opt(compared)).set_parse_action(_test)
    simple = (test | _mark("(") - condition + _mark(")")).set_name("a fact")
    negated = _built(_keyword("not").suppress() - simple, lambda _, part: syntax.Not(part))
    conjunction = _joined((simple | negated).set_name("a fact"), _keyword("and"), syntax.AllOf)
    condition <<= _joined(conjunction, _keyword("or"), syntax.AnyOf)
    return condition


def _line(element: pp.ParserElement, then: str) -> pp.ParserElement:
    return (element + pp.StringEnd().set_name(then)).parse_with_tabs()


_SPELLINGS = _built(
    pp.Regex(rf"{QUOTATION}(?:{_SPACE}\|{_SPACE}{QUOTATION})*\Z"),
    lambda _, text: list(map(_unquoted, re.findall(QUOTATION, text))),
) | pp.Group(_STRING + pp.ZeroOrMore(_mark("|") - _STRING), aslist=True)
_SPELLINGS.set_name(_STRING.name)
_OUTPUT = _built(_IDENTIFIER - _mark("=") + _VALUE, lambda at, name, value: syntax.Output(name, value, at))
_OUTPUTS = _OUTPUT + pp.ZeroOrMore(_mark(",") - _OUTPUT)
_OPTION = _built(pp.Regex(r"\w+(?:[ \t]+\w+)?"), lambda at, name: syntax.Name(" ".join(name.lower().split()), at))
_NAME = _built(_IDENTIFIER, lambda at, name: syntax.Name(name, at)).set_name("the name of a rule")
_OTHER_RULE = (_mark("|") - _NAME) | (_mark(",") + ~_keyword("always", "either", "overrides") + _NAME)
_OVERRIDES = _keyword("overrides").suppress() - pp.Group(_NAME + pp.ZeroOrMore(_OTHER_RULE), aslist=True)
_DISABLED = _built(
    pp.Regex(r"[^\W\d][\w-]*(?:[ \t]+[^\W\d][\w-]*)?"), lambda at, name: syntax.Name(" ".join(name.split()), at)
).set_name("the name of a rule")
_AMENDS = pp.Regex(r"[+-]=")
_NOTHING = _built(_keyword("none"), lambda *_: None)
_LISTED = _mark("=") - (_NOTHING | _SPELLINGS).set_name(_STRING.name)
_DEFAULT = _mark(",") - _keyword("default").suppress() - _LABEL

# Each reads what follows the first word of its line.
WORDS = _line(_IDENTIFIER + pp.Opt(_LISTED | _DEFAULT), '"=", "|" or the end of the line')
AMENDED_WORDS = _line(
    _IDENTIFIER
    + pp.Opt(pp.Suppress(".") - _VALUE)
    + _AMENDS.suppress()
    + pp.Opt(pp.FollowedBy(_VALUE + "=") + _VALUE + _mark("="))
    + _SPELLINGS,
    '"|" or the end of the line',
)
PHRASE = _line(_IDENTIFIER + pp.Opt(_AMENDS).suppress(), "the end of the line")
DISABLE = _line(_DISABLED + pp.ZeroOrMore(pp.Regex("[,|]").suppress() - _DISABLED), '"," or the end of the line')
PROFILES = _line(_LABEL + pp.ZeroOrMore(_mark("|") - _LABEL), '"|" or the end of the line')
RULE = _line(
    _IDENTIFIER
    + _ARROW
    + _LABEL
    + pp.ZeroOrMore(_mark(",") - (_OVERRIDES | _OPTION).set_name("always, overrides or either order")),
    '"," or the end of the line',
)
MATCH = _line(_pattern() + pp.Opt(_ARROW - _OUTPUTS), 'more of the pattern, "->" or the end of the line')
CONDITION = _line(_condition(), "is, has, starts, ends, a comparison, and, or, or the end of the line")
# This one reads a whole line.
ENTRY = _line(_VALUE + _mark("=") + _SPELLINGS, '"|" or the end of the line')
