"""Stacking packs: which rules and lists are in force after each `disable`, definition, `-=` and `+=`."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from tr_engine.errors import with_mend
from tr_engine.language import syntax
from tr_engine.language.source import WARNING, Mistake, RuleFile
from tr_engine.language.syntax import ADD, DEFINITION_KEYWORDS, DISABLE, REMOVE, Block
from tr_engine.language.tokens import split_words
from tr_engine.support.cache import digest

#: A rule's keyword and name. Lists and phrases share their names, so their keyword is "".
Key = tuple[str, str]

_VALUES_SHOWN = 12


def key_of(block: Block) -> Key:
    """What a block defines or amends."""
    return "" if block.keyword in DEFINITION_KEYWORDS else block.keyword, block.name


class Layering:
    """The blocks in force. `lent` files give the lists and phrases that no other defines."""

    def __init__(self, files: Sequence[RuleFile], keywords: Collection[str], lent: Sequence[RuleFile]) -> None:
        self.blocks = {key_of(block): (file, block) for file in lent for block in _definitions(file)}
        self.disabled: set[Key] = set()
        #: The lists and phrases that `+=` or `-=` has changed.
        self.amended: set[str] = set()
        self.mistakes: list[Mistake] = []
        self._replaceable = set(self.blocks)
        self._dropped: set[tuple[RuleFile, int]] = set()
        for _, pack in groupby(files, key=lambda file: file.level):
            self._add([(file, block) for file in pack for block in file.tree.blocks], keywords)

    def is_disabled(self, file: RuleFile, block: Block) -> bool:
        """Whether a `disable` line has taken this very block out."""
        return (file, block.at) in self._dropped

    def _add(self, blocks: list[tuple[RuleFile, Block]], keywords: Collection[str]) -> None:
        """Lay one pack on those below. The order of its lines means nothing."""
        named = [(file, name) for file, block in blocks if block.keyword == DISABLE for name in block.options]
        # What lies below goes first, so that the pack can define the name again.
        own = [(file, name) for file, name in named if not self._disable(file, name)]
        for file, block in blocks:
            if block.name and not block.amends and (block.keyword in keywords or block.keyword in DEFINITION_KEYWORDS):
                self._define(file, block)
        for file, name in own:
            if not self._disable(file, name):
                wrong, known = name.name.split()[-1], [it for _, it in self.blocks]
                message = _absent(f"there is no {name.name} to disable", wrong, known, file)
                self.mistakes.append(file.mistake(name.at, message))
        for how in (REMOVE, ADD):
            for file, block in blocks:
                if block.amends == how:
                    self._amend(file, block)

    def _define(self, file: RuleFile, block: Block) -> None:
        key = key_of(block)
        if key not in self.blocks or key in self._replaceable:
            self._replaceable.discard(key)
            self.blocks.pop(key, None)
            self.blocks[key] = file, block
            return
        other_file, other = self.blocks[key]
        message = f"{block.name} is already defined at {other_file.name}:{other.line}"
        if other_file.level != file.level:
            adding = "" if key[0] else f"write `{other.keyword} {block.name} +=` to add to it, "
            replacing = f"write `disable {block.name}` as well to replace it"
            message += f" in the pack {other_file.pack}; {adding}{replacing}, or choose another name"
        self.mistakes.append(file.mistake(block.at, message))

    def _disable(self, file: RuleFile, name: syntax.Name) -> bool:
        keyword, _, wanted = name.name.rpartition(" ")
        found = [it for (_, known), it in self.blocks.items() if known == wanted]
        found = [(home, block) for home, block in found if keyword.lower() in ("", block.keyword)]
        if len(found) > 1:
            choices = " or ".join(f"`disable {block.keyword} {wanted}`" for _, block in found)
            self.mistakes.append(file.mistake(name.at, f"several blocks are called {wanted}; write {choices}"))
        elif found:
            home, block = found[0]
            self._dropped.add((home, block.at))
            self.disabled.add(key := key_of(block))
            self._replaceable.add(key)
            # Other rules may use a list or phrase, so it stays, with nothing in it.
            entries = [replace(entry, spellings=[]) for entry in block.entries]
            self.blocks[key] = home, replace(block, entries=entries, matches=[], overrides=[], digest=DISABLE)
        return bool(found)

    def _amend(self, file: RuleFile, change: Block) -> None:
        name = change.name
        if (found := self.blocks.get(("", name))) is None:
            known = [it for keyword, it in self.blocks if not keyword]
            message = _absent(f"there is no {name} to change", name, known, file)
            self.mistakes.append(file.mistake(change.at, message))
            return
        home, block = found
        if block.keyword != change.keyword:
            self.mistakes.append(file.mistake(change.at, f"{name} is another kind of block; write {block.keyword}"))
            return
        amended = replace(block, digest=digest(block.digest, change.digest, change.amends, str(block.default_value())))
        if block.keyword == "phrase":
            self.mistakes += _amend_phrase(amended, change, file)
        else:
            self.mistakes += (_add_words if change.amends == ADD else _remove_words)(amended, change, file)
        self.blocks["", name] = home, amended
        self.amended.add(name)


def _definitions(file: RuleFile) -> Iterator[Block]:
    return (block for block in file.tree.blocks if block.keyword in DEFINITION_KEYWORDS)


def _amend_phrase(phrase: Block, change: Block, file: RuleFile) -> Iterator[Mistake]:
    if change.amends == ADD:
        phrase.matches = [*change.matches, *phrase.matches]
        return
    for match in change.matches:
        kept = [it for it in phrase.matches if syntax.meaning(it) != syntax.meaning(match)]
        if len(kept) == len(phrase.matches):
            yield file.mistake(match.at, f"{phrase.name} has no such line, so none is taken out", WARNING)
        phrase.matches = kept


def _add_words(words: Block, change: Block, file: RuleFile) -> Iterator[Mistake]:
    valued = {entry.value is not None for entry in words.entries if entry.spellings}
    default = words.default_value()
    entries = [replace(entry, value=default) if entry.value is None else entry for entry in change.entries]
    for entry in entries:
        if valued == {entry.value is None}:
            if entry.value is None:
                values = ", ".join(list(dict.fromkeys(str(it.value) for it in words.entries))[:_VALUES_SHOWN])
                mend = f'gives each spelling a value, such as {values}; write words {words.name} += VALUE = "..."'
            else:
                mend = f'is a plain list, with no values; write words {words.name} += "..."'
            yield file.mistake(entry.at, f"{words.name} {mend}")
    # A spelling that is added again takes its new value.
    added = {split_words(spelling) for entry in change.entries for spelling in entry.spellings}
    words.entries = [*(_without(entry, added) for entry in words.entries), *entries]


def _remove_words(words: Block, change: Block, file: RuleFile) -> Iterator[Mistake]:
    for entry in change.entries:
        chosen = [entry.value is None or str(it.value) == str(entry.value) for it in words.entries]
        held = [text for it, is_chosen in zip(words.entries, chosen, strict=True) if is_chosen for text in it.spellings]
        unwanted, present = set(map(split_words, entry.spellings)), set(map(split_words, held))
        for spelling in entry.spellings:
            if split_words(spelling) not in present:
                message = with_mend(f'{change.name} has no "{spelling}" to take out', spelling, held)
                yield file.mistake(entry.at, message, WARNING)
        pairs = zip(words.entries, chosen, strict=True)
        words.entries = [_without(it, unwanted) if is_chosen else it for it, is_chosen in pairs]


def _without(entry: syntax.Entry, spellings: set[tuple[str, ...]]) -> syntax.Entry:
    return replace(entry, spellings=[it for it in entry.spellings if split_words(it) not in spellings])


def _absent(message: str, wrong: str, known: list[str], file: RuleFile) -> str:
    """The message with its mend. In a pack that lies on no other, the name is likely a shipped one."""
    mended = with_mend(message, wrong, known)
    if file.level or "did you mean" in mended:
        return mended
    return f"{message}; if it is a shipped one, write `extends: shipped` in pack.yaml"
