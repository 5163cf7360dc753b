import io
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tr_engine.analysis.installing import install_parser
from tr_engine.analysis.parsers import load_parser
from tr_engine.analysis.spacy_parser import models_folder
from tr_engine.errors import SetupError

FETCHER = """
import pathlib, sys
print("chatter")
if "absent" in sys.argv[-1]:
    sys.exit("nothing provides it")
folder = pathlib.Path(sys.argv[sys.argv.index("-p") + 1], "en_toy", "en_toy-3.8.0")
folder.mkdir(parents=True)
(folder / "config.cfg").touch()
(folder / "meta.json").write_text('{"lang": "en", "name": "toy"}')
"""


@pytest.fixture
def fresh_machine(tmp_path, monkeypatch):
    """No models, and a micromamba that makes one up."""
    program = tmp_path / "micromamba"
    program.write_text(f"#!{sys.executable}\n{FETCHER}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / name)


@pytest.fixture
def releases(fresh_machine, tmp_path, monkeypatch):
    """No micromamba, and a local server in the place of spaCy's releases."""
    wheel, over = io.BytesIO(), threading.Event()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("en_toy/en_toy-3.8.0/config.cfg", "")
        archive.writestr("en_toy/en_toy-3.8.0/meta.json", '{"lang": "en", "name": "toy"}')
    files = {"en_toy": wheel.getvalue(), "en_blocked": b"<html>Sign in to the proxy</html>"}

    class Releases(BaseHTTPRequestHandler):
        def do_GET(self):
            model = self.path.split("/")[1].removesuffix("-3.8.0")
            if model == "en_stalled":
                over.wait()
                return
            self.send_response(200 if model in files else 404)
            self.end_headers()
            self.wfile.write(files.get(model, b""))

        def log_message(self, *arguments):
            pass

    (tmp_path / "micromamba").unlink()
    with ThreadingHTTPServer(("127.0.0.1", 0), Releases) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr("spacy.about.__download_url__", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "*")
        yield
        over.set()
        server.shutdown()


def test_the_default_parser_needs_no_setup(read, fresh_machine, cli):
    assert read("He fell.", load_parser()).parse.lemma == ["he", "fall", "."]
    done = cli("setup")
    assert done.status == 0
    assert "spacy:en_core_web_sm is ready" in done.err
    assert not models_folder().exists()


def test_another_model_is_fetched_without_pip_or_micromamba(releases, monkeypatch):
    monkeypatch.setenv("PIP_USER", "1")
    assert install_parser("spacy:en_toy").folder() == models_folder() / "en_toy"


@pytest.mark.parametrize(
    ("model", "seconds", "cause"),
    [("en_absent", 60, "404"), ("en_blocked", 60, "not a zip file"), ("en_stalled", 1, "not done in 1 seconds")],
)
def test_a_failed_download_names_the_file_to_carry_in(releases, monkeypatch, model, seconds, cause):
    monkeypatch.setattr("tr_engine.analysis.installing.TIME_LIMIT", seconds)
    with pytest.raises(SetupError, match=f"{cause}.*carry in .*/{model}-3.8.0-py3-none-any.whl"):
        install_parser(f"spacy:{model}")
    assert not any(models_folder().iterdir())


def test_the_library_never_downloads(read, fresh_machine):
    with pytest.raises(SetupError, match="tr-engine setup"):
        load_parser("spacy:en_toy").parse([read("He fell.")])
    assert not models_folder().exists()


def test_setups_at_once_leave_one_model_and_print_nothing(fresh_machine, capfd):
    with ThreadPoolExecutor(3) as pool:
        parsers = list(pool.map(install_parser, ["spacy:en_toy"] * 3))
    assert all(parser.installed() for parser in parsers)
    assert [path.name for path in models_folder().iterdir()] == ["en_toy"]
    assert capfd.readouterr().out == ""


def test_a_failed_fetch_gives_its_cause_and_leaves_nothing(fresh_machine):
    with pytest.raises(SetupError, match="nothing provides it"):
        install_parser("spacy:en_absent")
    assert not any(models_folder().iterdir())


def test_a_folder_has_the_name_of_its_model(spacy_parser, monkeypatch):
    folder, name = spacy_parser.folder(), spacy_parser.name
    monkeypatch.setenv("TR_ENGINE_PARSER", str(folder))
    assert load_parser().name == load_parser(f"spacy:{folder}").name == name


@pytest.mark.parametrize(("spec", "message"), [("spacey", "did you mean spacy"), ("spacy:no/such", "no such model")])
def test_a_wrong_name_is_refused(spec, message):
    with pytest.raises(SetupError, match=message):
        install_parser(spec)


def test_work_on_time_rules_fetches_nothing(fresh_machine, cli, write_pack):
    pack = write_pack('time feast -> DATE\n  match "easter" -> month=4\n  yes At [Easter].')
    assert cli("test", pack, "--parser", "spacy:en_toy").status == 0
    assert not models_folder().exists()


def test_setup_says_once_that_it_fetches(fresh_machine, cli):
    assert cli("setup", "--parser", "spacy:en_toy").err.count("fetching") == 1
