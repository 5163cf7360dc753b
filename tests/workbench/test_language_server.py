"""`tr-engine lsp`, driven over standard input and output by pygls's own client."""

import asyncio
import json
import re
import sys
from types import SimpleNamespace

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from tr_engine.cascade.model import Model
from tr_engine.locations import SHIPPED_RULES
from tr_engine.pack import Pack

WORDS = '# Pictures of the body.\nwords Scan\n  ct = "ct" | "cat scan"\n  mri = "mri"\n'


@pytest.fixture(scope="module")
def editor(write_pack):
    folder = write_pack("", "")
    (folder / "words.tr").write_text(WORDS)
    client, published, uri = LanguageClient("test", "1"), asyncio.Queue(), (folder / "my.tr").as_uri()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    document = types.TextDocumentIdentifier(uri)

    async def start():
        await client.start_io(sys.executable, "-m", "tr_engine", "lsp")
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        client.initialized(types.InitializedParams())
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "tr", 0, "")))

    def change(text):
        whole = types.TextDocumentContentChangeWholeDocument(text)
        client.text_document_did_change(
            types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(1, uri), [whole])
        )

    async def diagnose(text, wanted):
        change(text)
        while not wanted(params := await published.get()):
            pass
        return params.diagnostics

    async def ask(request, params, marked):
        above = marked.partition("»")[0].split("\n")
        change(marked.replace("»", ""))
        position = types.Position(len(above) - 1, len(above[-1].encode("utf-16-le")) // 2)
        return await request(params(text_document=document, position=position))

    async def stop():
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()

    with asyncio.Runner() as runner:

        def run(step):
            return runner.run(asyncio.wait_for(step, 120))

        run(start())
        yield SimpleNamespace(
            folder=folder,
            uri=uri,
            diagnose=lambda text, wanted: run(diagnose(text, wanted)),
            complete=lambda text: run(ask(client.text_document_completion_async, types.CompletionParams, text)),
            hover=lambda text: run(ask(client.text_document_hover_async, types.HoverParams, text)),
            define=lambda text: run(ask(client.text_document_definition_async, types.DefinitionParams, text)),
        )
        run(stop())


def test_unsaved_text_is_diagnosed_in_utf16_columns_and_cleared(editor):
    text = 'event r -> TEST\r\n  match "😀" | Scna\r\n  yes A [ct].\r\n'
    (found,) = editor.diagnose(text, lambda it: it.uri == editor.uri and it.diagnostics)
    assert (str(found.range), found.severity) == ("1:15-1:19", types.DiagnosticSeverity.Error)
    assert "did you mean Scan?" in found.message
    assert not editor.diagnose(text.replace("Scna", "Scan"), lambda it: it.uri == editor.uri)
    assert (editor.folder / "my.tr").read_text() == ""


def test_an_edit_brings_warnings_to_other_files(editor):
    (found,) = editor.diagnose("# nothing\n", lambda it: it.uri.endswith("words.tr") and it.diagnostics)
    assert (found.range.start.line, found.severity) == (1, types.DiagnosticSeverity.Warning)


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        ("li»", "link", "when"),
        ("link r -> BEFORE\n  wh»", "when", "link"),
        ("link r -> »", "DURING", "TEST"),
        ("link r -> AFTER, »", "either order", "AFTER"),
        ("link r -> AFTER\n  when e1.ty»", "e1.type", "Scan"),
        ("link r -> AFTER\n  when distance < 3\n    and »", "dep(e1, e2)", "Scan"),
        ("link r -> AFTER\n  when e1.type »", "is", "has"),
        ("link r -> AFTER\n  when e1.type is TEST | »", "PROBLEM", "Scan"),
        ('link r -> AFTER\n  when between has "😀" | S»', "Scan", "Number"),
        ("event r -> TEST\n  match »", "Number", "distance"),
        ("event r -> TEST\n  match Scan.»", "Scan.mri", "distance"),
        ("event r -> TEST\n  match Scan -> »", "widen=", "Scan"),
        ("event r -> TEST\n  match Scan -> widen=»", "yes", "widen="),
        ("dis»", "disable", "when"),
        ("words S»", "Scan", "Number"),
        ("event r -> TEST\n  match »", "lemma", "when"),
        ("time r -> DATE\n  match »", "Number", "lemma"),
        ("time a -> DATE\n  match Scan\ndisable »", "a", "when"),
        ("time a -> DATE\n  match Scan\ntime b -> DATE, overrides »", "a", "b"),
        ("profile »", "news", "link"),
    ],
)
def test_completion_offers_what_fits(editor, text, offered, withheld):
    labels = {item.label for item in editor.complete(text)}
    assert offered in labels
    assert withheld not in labels


def test_completion_replaces_the_whole_dotted_name_and_keeps_out_of_prose(editor):
    assert str(editor.complete("link r -> AFTER\n  when e1.ty»")[0].text_edit.range) == "1:7-1:12"
    for line in ('match "Sc»', "match Scan # Sc»", "yes A Sc»"):
        assert not editor.complete(f"event r -> TEST\n  {line}")


def test_hover_describes_facts_and_lists(editor):
    fact = Pack.load().ruleset.kinds["link"].facts.find("dep(e1, e2)")
    assert fact.description in editor.hover("link r -> AFTER\n  when de»p(e1,e2) is obj").contents.value
    assert "Pictures of the body." in editor.hover("event r -> TEST\n  match Sc»an.ct").contents.value
    assert editor.hover('event r -> TEST\n  match "Sc»an"') is None


def test_hover_gives_a_rules_accuracy(editor):
    name, measured = next(it for it in Model.load().parts["relation"].measurements.items() if it[1].applied)
    shown = editor.hover(f"link »{name} -> AFTER\n  when distance < 1").contents.value
    assert f"{measured.correct} of {measured.applied} right" in shown
    assert "before it was edited" in shown
    assert "has not measured it" in editor.hover("link »brand_new -> AFTER\n  when distance < 1").contents.value


def test_go_to_definition_crosses_files(editor):
    found = editor.define('link r -> AFTER\n  when between has "😀😀😀😀😀" | Scan»')
    assert (found.uri, str(found.range)) == ((editor.folder / "words.tr").as_uri(), "1:6-1:10")
    assert editor.define("event r -> TEST\n  match Num»ber").uri == (SHIPPED_RULES / "base/numbers.tr").as_uri()


def test_the_grammar_knows_every_shipped_header_and_example(root):
    folder = root / "editors" / "vscode"
    (listed,) = json.loads((folder / "package.json").read_text())["contributes"]["grammars"]
    patterns = json.loads((folder / listed["path"]).read_text(encoding="utf-8"))["patterns"]
    (header,) = (it["match"] for it in patterns if "entity.name.function.tr" in str(it))
    for rule in Pack.load().rules():
        assert re.match(header, rule.file.lines[rule.line - 1]).group(2, 4) == (rule.name, rule.label)
        assert all(re.match(patterns[0]["begin"], rule.file.lines[it.line - 1]) for it in rule.examples)


@pytest.mark.parametrize("line", ["disable fi»rst", "time second -> DATE, overrides fi»rst"])
def test_a_disabled_or_overridden_rule_leads_to_its_definition(editor, line):
    assert str(editor.define(f"time first -> DATE\n  match Scan\n{line}").range) == "0:5-0:10"
