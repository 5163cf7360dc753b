"""The rule files of a format-1 pack in today's language. Of a copy of the shipped pack, only the edits are left."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from tr_engine.language import syntax
from tr_engine.language.layering import Key, key_of
from tr_engine.language.patterns import BUILT_IN
from tr_engine.language.ruleset import RuleSet
from tr_engine.language.source import WARNING, Mistake, RuleError, RuleFile
from tr_engine.language.syntax import ADD, DISABLE, Block
from tr_engine.language.upgrading.differences import removed_lines, takes_words, word_edits
from tr_engine.language.upgrading.draft import Draft
from tr_engine.language.upgrading.record import record
from tr_engine.language.upgrading.renaming import Renamer
from tr_engine.language.upgrading.retired import advice, renamed, retired

#: More files than base/ has, since a pack that is no copy may have copied that folder alone.
_FILES_OF_A_COPY = 8


def is_copy(names: Collection[str]) -> bool:
    """Whether a format-1 pack with these files began as a copy of the shipped one."""
    return len(names) >= _FILES_OF_A_COPY and len(record().files.keys() & set(names)) >= _FILES_OF_A_COPY


class _Piece(NamedTuple):
    """A block in its file. For lines added to a phrase, the block holds only those."""

    draft: Draft
    block: Block


class Migration:
    """`today` is what the result will run with: the shipped rules for a copy, and otherwise the pack as it stands."""

    def __init__(self, folder: Path, files: Sequence[RuleFile], today: RuleSet, pack: Any, *, copied: bool) -> None:
        self.warnings: list[Mistake] = []
        self._folder, self._model = folder, files[0]
        self._today = today
        self._renamer = Renamer(today, pack)
        self._drafts = [Draft(file) for file in files]
        pieces = [_Piece(draft, block) for draft in self._drafts for block in draft.file.tree.blocks]
        self._own = {key_of(piece.block): piece for piece in pieces}
        self._kept: list[_Piece] = []
        #: The lists and phrases that the result defines, by their old names, with their new ones.
        self._defined: dict[str, str] = {}
        self._generated: list[str] = []
        #: The line that disables a shipped rule, by the offset and file of the rule that takes its place.
        self._replaces: dict[tuple[Draft, int], str] = {}
        self._off: set[tuple[Draft, int]] = set()
        if copied:
            self._keep_edits(pieces)
        else:
            self._keep_all(pieces)
        self._keep_needed_lists()
        self._rewrite()

    def files(self) -> list[RuleFile]:
        """The files of the result."""
        used = {piece.draft for piece in self._kept}
        files = [draft.finished() for draft in self._drafts if draft in used or not draft.dropped]
        replaced = [line for place, line in self._replaces.items() if place not in self._off]
        if lines := [*self._generated, *replaced]:
            name = next(
                it for n in range(len(files) + 1) if (it := f"edits{n or ''}.tr") not in {f.name for f in files}
            )
            files.append(self._file(name, "\n".join(["# Changes to the shipped lists and rules.", *lines, ""])))
        return files

    def _file(self, name: str, text: str) -> RuleFile:
        return RuleFile(self._folder / name, name, text, pack=self._model.pack, level=self._model.level)

    def _warn(self, piece: _Piece, message: str, at: int | None = None) -> None:
        self.warnings.append(piece.draft.file.mistake(piece.block.at if at is None else at, message, WARNING))

    def _keep(self, piece: _Piece) -> None:
        self._kept.append(piece)
        piece.draft.dropped.difference_update(piece.draft.lines_of(piece.block))

    def _define(self, piece: _Piece, name: str) -> None:
        self._defined[piece.block.name] = name
        self._keep(piece)

    def _free(self, keyword: str, name: str) -> str:
        """The name, or one like it if the shipped pack has taken it since."""
        free = name
        while (keyword, free) in self._today.layering.blocks or (free != name and (keyword, free) in self._own):
            free = f"own_{free}" if keyword else f"Own{free}"
        return free

    def _keep_all(self, pieces: list[_Piece]) -> None:
        for piece in pieces:
            if key_of(piece.block)[0] or piece.block.amends:
                self._kept.append(piece)
                continue
            name = piece.block.name
            new = renamed("words", name) if name in record().engine_words else name
            self._define(piece, name if ("", new) in self._own else new)

    def _keep_edits(self, pieces: list[_Piece]) -> None:
        files = {draft.file.name: draft.file for draft in self._drafts}
        if faults := [file.mistake(it.at, it.message) for file in files.values() for it in file.tree.faults]:
            raise RuleError(faults)
        same = {name for name, file in files.items() if file.text == record().files.get(name)}
        others = [self._file(name, text) for name, text in record().files.items() if name not in {*same, "pack.yaml"}]
        olds = {key_of(block): (file, block) for file in others for block in file.tree.blocks}
        for draft in self._drafts:
            if (text := record().files.get(draft.file.name)) is not None:
                shipped = {line for line in text.split("\n") if not line.startswith("profile")}
                draft.dropped = {number for number, line in enumerate(draft.file.lines, start=1) if line in shipped}
        for piece in pieces:
            piece.draft.dropped.update(piece.draft.lines_of(piece.block))
            if piece.draft.file.name not in same:
                self._keep_edit(piece, olds[key][1] if (key := key_of(piece.block)) in olds else None)
        self._delete([found for key, found in olds.items() if key not in self._own], files)

    def _keep_edit(self, piece: _Piece, old: Block | None) -> None:
        block, keyword = piece.block, key_of(piece.block)[0]
        if old is None and keyword:
            if (name := self._free(self._renamer.keyword(block), block.name)) != block.name:
                piece.draft.rename(block, name)
            self._keep(piece)
        elif old is None:
            self._define(piece, self._free("", block.name))
        elif (old.digest, syntax.meaning(old.profiles)) == (block.digest, syntax.meaning(block.profiles)):
            if {(it.kind, it.text) for it in block.examples} - {(it.kind, it.text) for it in old.examples}:
                self._warn(piece, f"only the examples of {block.name} were changed, and they are not carried over")
        elif keyword:
            self._keep(piece)
            if successor := self._successor(block):
                self._replaces[piece.draft, block.at] = f"{DISABLE} {' '.join(successor)}"
            elif not any(self._renamer.rewrite(block, Draft(piece.draft.file))):
                self._warn(piece, f"the shipped {block.name} is gone, so your version of it is now a rule of your own")
        else:
            self._amend(piece, old)

    def _successor(self, old: Block) -> Key | None:
        """The shipped rule that an old one has become."""
        key = self._renamer.keyword(old), renamed("rule", old.name, old.keyword)
        return key if key in self._today.layering.blocks else None

    def _amend(self, piece: _Piece, old: Block) -> None:
        draft, block = piece
        today = self._today.definitions.get(renamed("words", block.name))
        if today is None or not takes_words(old, block, today):
            gone = f"the shipped {block.name} {'has other values now' if today else 'is gone'}"
            message = f"{gone}, so your change to it is left out; {advice(retired('words', block.name))}"
            self._warn(piece, message)
            edits = word_edits(old, block, None) or draft.file.lines[block.line - 1 : block.last_line]
            self._generated += (f"# {line}" for line in "\n".join([message, *edits]).split("\n"))
        elif block.keyword == "words":
            self._generated += word_edits(old, block, today)
        else:
            self._generated += removed_lines(old, block, today)
            known = set(map(syntax.meaning, [*old.matches, *today.matches]))
            if added := [match for match in block.matches if syntax.meaning(match) not in known]:
                self._keep(_Piece(draft, replace(block, matches=added, amends=ADD)))
                draft.rename(block, f"{today.name} {ADD}")
                starts = [*(draft.file.line_of(match.at) for match in block.matches), block.last_line + 1]
                for match, first, stop in zip(block.matches, starts, starts[1:], strict=False):
                    draft.dropped.update(() if match in added else range(first, stop))

    def _delete(self, deleted: list[tuple[RuleFile, Block]], files: Collection[str]) -> None:
        """Switch off the rules that the owner took out, and empty the engine's lists likewise."""
        left = {self._renamer.keyword(piece.block) for piece in self._own.values()}
        emptied = {self._renamer.keyword(block) for _, block in deleted} - left
        keys = {(rule.keyword, rule.name) for rule in self._today.rules if rule.keyword in emptied}
        lost: dict[RuleFile, list[str]] = {}
        for file, block in deleted:
            if not key_of(block)[0]:
                today = self._today.definitions.get(renamed("words", block.name))
                if today and file.name in files and block.name in record().engine_words:
                    self._generated += word_edits(block, None, today)
            elif successor := self._successor(block):
                keys.add(successor)
            elif self._renamer.keyword(block) not in emptied:
                lost.setdefault(file, []).append(block.name)
        self._generated += (f"{DISABLE} {keyword} {name}" for keyword, name in sorted(keys))
        for file, names in lost.items():
            message = (
                f"the shipped pack no longer has {', '.join(names)}, which you deleted; other rules may do the same"
            )
            self.warnings.append(Mistake(file.path, 1, 1, message, "", WARNING))

    @cached_property
    def _borrowed(self) -> dict[Key, _Piece]:
        """What base/ lent to a pack that had no such folder."""
        texts = {name: text for name, text in record().files.items() if name.startswith("base/")}
        drafts = [Draft(self._file(name.replace("base/", "borrowed/"), text)) for name, text in texts.items()]
        for draft in drafts:
            draft.dropped.update(range(1, len(draft.file.lines) + 1))
        self._drafts += drafts
        return {key_of(block): _Piece(draft, block) for draft in drafts for block in draft.file.tree.blocks}

    def _keep_needed_lists(self) -> None:
        """A list or phrase that is gone from the shipped pack stays with the rules that use it."""
        for piece in self._kept:  # it grows
            for name, needs_words in self._renamer.lists_in(piece.block):
                whole, dot, value = name.name.partition(".")
                new = renamed("words", whole) + dot + value
                is_there = self._today.find_words(new) or (not needs_words and new in self._today.definitions)
                if is_there or whole in self._defined or whole in BUILT_IN or whole.lower() == "none":
                    continue
                if old := self._own.get(("", whole)) or self._borrowed.get(("", whole)):
                    self._define(old, self._free("", whole))

    def _rewrite(self) -> None:
        broken: list[str] = []
        for piece in self._kept:
            draft, block = piece
            if not key_of(block)[0] and not block.amends and self._defined[block.name] != block.name:
                draft.rename(block, self._defined[block.name])
            for name, whole in self._lists_in(piece):
                draft.change(name.at, len(whole), self._defined.get(whole) or renamed("words", whole))
            if problems := list(self._renamer.rewrite(block, draft)):
                broken += self._switch_off(piece, problems)
        for phrase in broken:  # it grows
            for piece in (it for it in self._kept if (it.draft, it.block.at) not in self._off):
                if at := next((name.at for name, whole in self._lists_in(piece) if whole == phrase), None):
                    broken += self._switch_off(piece, [(at, f"it uses {phrase}; mend that first")])

    def _lists_in(self, piece: _Piece) -> Iterator[tuple[syntax.Name, str]]:
        return ((name, name.name.partition(".")[0]) for name, _ in self._renamer.lists_in(piece.block))

    def _switch_off(self, piece: _Piece, problems: list[tuple[int, str]]) -> list[str]:
        """Turn a block into comments, and return the name that is then undefined, if any."""
        draft, block = piece
        self._off.add((draft, block.at))
        draft.switched_off.update(dict.fromkeys(range(block.line, block.last_line + 1), ""))
        for at, message in problems:
            draft.switched_off[draft.file.line_of(at)] = message
            self._warn(piece, f"{block.name} is switched off: {message}", at)
        return [] if key_of(block)[0] or block.amends else [block.name]
