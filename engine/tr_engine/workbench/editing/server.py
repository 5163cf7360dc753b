"""The language server: the protocol, and the packs of the files that are open."""

import asyncio
import re
from importlib.metadata import version
from itertools import accumulate
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from tr_engine.cascade.model import Model
from tr_engine.errors import TrEngineError
from tr_engine.language.source import WARNING, Mistake, RuleError
from tr_engine.pack import Pack
from tr_engine.workbench.editing import completion, lookup
from tr_engine.workbench.editing.cursor import Cursor
from tr_engine.workbench.lint import review

_TYPING_PAUSE_SECONDS = 0.2
_ICONS: dict[completion.Sort, types.CompletionItemKind] = {
    "keyword": types.CompletionItemKind.Keyword,
    "fact": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "definition": types.CompletionItemKind.Class,
}


def pack_folder(file: Path) -> Path:
    """The nearest folder above a file that has a pack.yaml, else the nearest called rules, else the file's own."""
    with_settings = (folder for folder in file.parents if (folder / "pack.yaml").is_file())
    return next(with_settings, None) or next((it for it in file.parents if it.name == "rules"), file.parent)


class RuleServer(LanguageServer):
    """Answers from the packs on disk, with each open file as the editor holds it."""

    def __init__(self) -> None:
        super().__init__("tr-engine", version("tr-engine"))
        self._packs: dict[Path, Pack] = {}
        self._flagged: dict[Path, set[Path]] = {}
        self._edits: dict[Path, int] = {}

    async def refresh(self, uri: str) -> None:
        """Once typing pauses, publish the mistakes of the whole pack that a file is in."""
        if (path := _path(uri)) is None:
            return
        folder = pack_folder(path)
        self._packs.pop(folder, None)
        edit = self._edits[folder] = self._edits.get(folder, 0) + 1
        await asyncio.sleep(_TYPING_PAUSE_SECONDS)
        if edit != self._edits[folder]:
            return
        try:
            mistakes = review(self._pack(folder))
        except RuleError as error:
            mistakes = error.mistakes
        except TrEngineError as error:
            mistakes = [Mistake(path, 1, 1, str(error), "")]
        found: dict[Path, list[types.Diagnostic]] = {file: [] for file in [path, *self._flagged.get(folder, ())]}
        lines = {file: self._lines(file) for file in {it.path.resolve() for it in mistakes}}
        for mistake in mistakes:
            file = mistake.path.resolve()
            found.setdefault(file, []).append(self._diagnostic(mistake, lines[file]))
        self._flagged[folder] = {file for file, diagnostics in found.items() if diagnostics}
        for file, diagnostics in found.items():
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(self.uri(file), diagnostics))

    def cursor(self, uri: str, position: types.Position) -> Cursor | None:
        """The place that a request is about, if it is in a pack that can be read."""
        if (path := _path(uri)) is None:
            return None
        try:
            pack = self._pack(pack_folder(path))
        except TrEngineError:
            return None
        text = "".join(self._lines(path)[position.line : position.line + 1])
        units = accumulate(self.workspace.position_codec.client_num_units(character) for character in text)
        column = sum(count <= position.character for count in units)
        return next((Cursor(pack, it, position.line, column) for it in pack.files if it.path.resolve() == path), None)

    def uri(self, path: Path) -> str:
        """The editor's own name for a file, which may go through a link."""
        return next((it.uri for it in self.workspace.text_documents.values() if _path(it.uri) == path), path.as_uri())

    def _drafts(self) -> dict[Path, str]:
        return {path: it.source for it in self.workspace.text_documents.values() if (path := _path(it.uri))}

    def _lines(self, path: Path) -> list[str]:
        """The lines of a file if it is open."""
        draft = self._drafts().get(path)
        return [] if draft is None else re.split(r"\r\n?|\n", draft)

    def _pack(self, folder: Path) -> Pack:
        if folder not in self._packs:
            self._packs[folder] = Pack.read(folder, self._drafts())
        return self._packs[folder]

    def _diagnostic(self, mistake: Mistake, lines: list[str]) -> types.Diagnostic:
        text = lines[mistake.line - 1] if mistake.line <= len(lines) else mistake.source_line
        start = mistake.column - 1
        word = re.match(r'"[^"]*"|[\w.]+|.?', text[start:])
        severity = types.DiagnosticSeverity.Warning if mistake.severity == WARNING else types.DiagnosticSeverity.Error
        place = self.range(mistake.line - 1, text, start, start + (word.end() if word else 0))
        return types.Diagnostic(place, mistake.message, severity, source="tr-engine")

    def range(self, line: int, text: str, start: int, end: int) -> types.Range:
        """Part of a line, in the units that the editor counts."""
        units = self.workspace.position_codec.client_num_units
        return types.Range(types.Position(line, units(text[:start])), types.Position(line, units(text[:end])))


def _path(uri: str) -> Path | None:
    name = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(name).resolve() if name else None


def build_server(model: Model) -> RuleServer:
    """A server with all its features. `model` gives the figures of rules."""
    server = RuleServer()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    async def changed(params: types.DidSaveTextDocumentParams) -> None:
        await server.refresh(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[".", ":", "="]))
    def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        if (cursor := server.cursor(params.text_document.uri, params.position)) is None:
            return []
        end = params.position
        typed = server.workspace.position_codec.client_num_units(completion.typed_so_far(cursor))
        replaced = types.Range(types.Position(end.line, end.character - typed), end)
        return [
            types.CompletionItem(
                it.text,
                kind=_ICONS[it.sort],
                documentation=_markdown(it.description) if it.description else None,
                text_edit=types.TextEdit(replaced, it.text),
            )
            for it in completion.choices(cursor)
        ]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        cursor = server.cursor(params.text_document.uri, params.position)
        text = lookup.hover(cursor, model) if cursor else None
        return types.Hover(_markdown(text)) if text else None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    def definition(params: types.DefinitionParams) -> types.Location | None:
        cursor = server.cursor(params.text_document.uri, params.position)
        if not (cursor and (found := lookup.definition(cursor))):
            return None
        file, block = found
        header = file.lines[block.line - 1]
        start = header.find(block.name, header.lower().find(block.keyword) + len(block.keyword))
        place = server.range(block.line - 1, header, start, start + len(block.name))
        return types.Location(server.uri(file.path.resolve()), place)

    return server


def _markdown(text: str) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown, text)
