"""From the syntax of a pattern to its compiled parts."""

from collections.abc import Callable, Mapping
from functools import partial

from tr_engine.language import patterns, syntax
from tr_engine.language.patterns import Found, Part
from tr_engine.language.tokens import Tokens
from tr_engine.language.words import Value, WordList

_CASES: dict[str, Callable[[str], bool]] = {
    "upper": str.isupper,
    "lower": str.islower,
    "capital": lambda text: text[:1].isupper(),
}
_PARSED = {"lemma": ("lemma",), "tag": ("tag", "pos")}


class PatternCompiler:
    """Compiles patterns that have passed the checks. Equal leaves and phrases become one shared part."""

    def __init__(self, definitions: Mapping[str, syntax.Block], lists: Callable[[str], WordList | None]) -> None:
        self._definitions = definitions
        self._lists = lists
        self._shared: dict[str, Part] = {}

    def line(self, match: syntax.Match) -> Part:
        """A `match` line, with what its arrow gives."""
        part = self.compile(match.pattern)
        if not match.outputs:
            return part
        outputs = tuple((output.name, output.value) for output in match.outputs)
        return patterns.Series(part.parts if isinstance(part, patterns.Series) else [part], outputs)

    def compile(self, node: syntax.Pattern) -> Part:
        """Any piece of a pattern."""
        match node:
            case syntax.Quoted(text=text):
                return self._share(f'"{text.lower()}', lambda: patterns.Spelt(WordList([(text, text)]), valued=False))
            case syntax.Name(name=name):
                return self._share(name, lambda: self._named(name))
            case syntax.Range(low=low, high=high):
                return self._share(f"{low}..{high}", lambda: _range(low, high))
            case syntax.Glue():
                return patterns.GLUE
            case syntax.Series(parts=parts):
                return patterns.Series([_remembered(part, self.compile(part)) for part in parts])
            case syntax.Choice(parts=parts):
                return self._choice(parts)
        inner = self.compile(node.part)
        match node:
            case syntax.Repeat(least=least, most=most):
                if (least, most) == (0, 1):
                    return patterns.Maybe(inner)
                inner = _remembered(node.part, inner)
                return patterns.Series([inner] * least + [patterns.Maybe(inner)] * (most - least))
            case syntax.Capture(name=name, part=syntax.Name(name=phrase)) if isinstance(inner, patterns.Phrase):
                return self._share(f"{name}:{phrase}", lambda: patterns.Captured(inner, partial(_captured, name)))
            case syntax.Capture(name=name):
                return patterns.Wrapped(inner, partial(_captured, name))
            case syntax.Cased(case="ending"):
                return _ending(inner)
            case syntax.Cased(case="lemma" | "tag" as case):
                assert isinstance(inner, patterns.Spelt)
                return patterns.Parsed(bool, columns=_PARSED[case], values=inner.words)
            case syntax.Cased(case=case):
                return patterns.Wrapped(inner, partial(_cased, _CASES[case]))
            case syntax.Absent():
                return patterns.Absent(inner)
            case syntax.Marked():
                return patterns.Wrapped(inner, _marked)

    def _choice(self, options: list[syntax.Pattern]) -> Part:
        texts = [option.text for option in options if isinstance(option, syntax.Quoted)]
        if len(texts) < len(options):
            return patterns.Choice([self.compile(option) for option in options])
        return self._share(str(texts), lambda: patterns.Spelt(WordList(zip(texts, texts, strict=True)), valued=False))

    def _share(self, key: str, build: Callable[[], Part]) -> Part:
        if key not in self._shared:
            self._shared[key] = build()
        return self._shared[key]

    def _named(self, name: str) -> Part:
        block = self._definitions.get(name.partition(".")[0])
        if block is None:
            return patterns.BUILT_IN[name][0]
        if words := self._lists(name):
            return patterns.Spelt(words, valued=any(entry.value is not None for entry in block.entries))
        options = [self.line(match) for match in block.matches]
        lines = options[0] if len(options) == 1 else patterns.Choice(options)
        return patterns.Phrase(
            patterns.Wrapped(lines, _phrase_value) if any(map(_sets_value, block.matches)) else lines
        )


def _sets_value(match: syntax.Match) -> bool:
    captures = (node for node in syntax.walk(match.pattern) if isinstance(node, syntax.Capture))
    return any(it.name == "value" for it in captures) or any(it.name == "value" for it in match.outputs)


def _remembered(node: syntax.Pattern, part: Part) -> Part:
    """A step that has steps of its own is matched once at each place, or nesting would cost exponential time."""
    has_steps = any(
        isinstance(it, syntax.Series) or (isinstance(it, syntax.Repeat) and it.most > 1) for it in syntax.walk(node)
    )
    return patterns.Phrase(part) if has_steps else part


def _range(low: str, high: str) -> Part:
    least, most, widths = int(low), int(high), range(len(low), len(high) + 1)
    return patterns.OneToken(
        lambda text: len(text) in widths and text.isdecimal() and least <= int(text) <= most, True, is_range=True
    )


def _ending(endings: Part) -> Part:
    spelt = tuple(text.lower() for text, _ in endings.words.entries) if isinstance(endings, patterns.Spelt) else ()
    return patterns.OneToken(lambda text: text.endswith(spelt), endings=spelt)


def _captured(name: str, tokens: Tokens, first: int, last: int, found: Found) -> Found:
    if first == last:
        return found
    if len(found) == 1 and not found[0][0]:
        return ((name, found[0][1]),)
    values = [value for key, value in found if not key]
    value: Value = values[0] if len(values) == 1 else " ".join(tokens.written(first, last).lower().split())
    return (*(entry for entry in found if entry[0]), (name, value))


def _cased(has_case: Callable[[str], bool], tokens: Tokens, first: int, last: int, found: Found) -> Found | None:
    return found if has_case(tokens.written(first, last)) else None


def _marked(_: Tokens, first: int, last: int, found: Found) -> Found:
    return (*found, (patterns.SPAN_START, first), (patterns.SPAN_END, last))


def _phrase_value(_tokens: Tokens, _first: int, _last: int, found: Found) -> Found:
    """A phrase's `value` is what a capture of the phrase gets. Several numbers add up, as in "twenty-one"."""
    if len(found) == 1 and found[0][0] == "value":
        return (("", found[0][1]),)
    values = [value for key, value in found if key == "value"]
    if not values:
        return found
    numbers = [value for value in values if not isinstance(value, str)]
    total = sum(numbers) if len(numbers) == len(values) else values[-1]
    return (*(entry for entry in found if entry[0] not in ("", "value")), ("", total))
