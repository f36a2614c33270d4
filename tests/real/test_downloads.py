"""Downloads, against a server on loopback that stands in for both hosts."""

import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from tokenlab import compare, load, show
from tokenlab.errors import TokenlabError, VocabularyUnavailable
from tokenlab.formats.components import spell_bytes
from tokenlab.formats.ranked import write_table
from tokenlab.sources import download, published
from tokenlab.sources.named import NOTICE, available
from tokenlab.sources.reference import prepare_tiktoken

IDS = {bytes([value]): value for value in range(256)} | {b"ab": 256}
VOCAB = {spell_bytes(piece): id for piece, id in IDS.items()}
DOCUMENT = {
    "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False},
    "model": {"vocab": VOCAB, "merges": ["a b"]},
}
FILES = {
    "cl100k_base.tiktoken": write_table(IDS).encode(),
    "vocab.json": json.dumps(VOCAB).encode(),
    "tokenizer.json": json.dumps(DOCUMENT).encode(),
}
NAMES = ["cl100k_base", "gpt2"]  # one from each host


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault, body = self.server.fault, FILES.get(self.path.rpartition("/")[2])
        if body is None:  # the hub's client also makes requests of its own
            self.send_error(404)
            return
        self.server.requests.append(self.path)
        if fault == "silence":
            self.server.finished.wait()
            return
        if fault == "gated" or (fault == "busy" and len(self.server.requests) <= 2):
            self.send_response(403 if fault == "gated" else 429)
            self.send_header(
                *("X-Error-Code", "GatedRepo") if fault == "gated" else ("Retry-After", "0")
            )
            self.send_header("Content-Length", "0")
            self.end_headers()
            return
        if fault == "wrong hash":
            body = body.swapcase()
        self.send_response(404 if fault == "404" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", published.GPT2_REVISION)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:100] if fault == "cut off" else body)

    do_HEAD = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """Empty caches under tmp_path, with both hosts and their pinned hashes swapped for ours."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.fault, server.requests, server.finished = None, [], threading.Event()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("TOKENLAB_CACHE_DIR", str(tmp_path / "tokenlab"))
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    monkeypatch.delenv("TOKENLAB_OFFLINE", raising=False)
    monkeypatch.setattr(published, "OPENAI", address)
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10)
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}
    encoding = published.ENCODINGS["cl100k_base"]._replace(sha256=hashes["cl100k_base.tiktoken"])
    monkeypatch.setitem(published.ENCODINGS, "cl100k_base", encoding)
    monkeypatch.setitem(published.GPT2_HASHES, "vocab.json", hashes["vocab.json"])
    yield server
    server.finished.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", 0.2)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.2)


def cached(folder):
    """The files and links in the caches, less the hub's own bookkeeping."""
    paths = [path for path in folder.rglob("*") if path.is_file() or path.is_symlink()]
    return [path for path in paths if not {".locks", "CACHEDIR.TAG", "refs"} & set(path.parts)]


@pytest.mark.parametrize("name", [*NAMES, "someone/model"])
def test_a_file_is_downloaded_once(name, server, monkeypatch, capfd):
    assert load(name).encode("ab") == [256]
    assert server.requests
    server.requests.clear()
    assert load(name).name == name
    monkeypatch.setenv("TOKENLAB_OFFLINE", "1")
    assert load(name).encode("ab") == [256]
    assert not server.requests
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("silence", "did not answer in time"),
        ("404", "answered 404"),
        ("cut off", "was cut off"),
        ("wrong hash", "wrong hash"),
    ],
)
def test_a_fault_gives_one_message_and_no_file(
    name, fault, cause, server, tmp_path, request, capfd
):
    server.fault = fault
    if fault == "silence":
        request.getfixturevalue("impatient")
    with pytest.raises(VocabularyUnavailable, match=cause) as caught:
        load(name)
    message = str(caught.value)
    assert server.requests[0] in message
    assert f"save it as {tmp_path}" in message
    assert "\n" not in message
    assert capfd.readouterr() == ("", "")
    assert cached(tmp_path) == []


@pytest.mark.parametrize("name", NAMES)
def test_a_time_out_is_not_waited_for_twice_running(name, server, impatient, monkeypatch):
    server.fault = "silence"
    assert available([name, name])[0] == []
    assert len(server.requests) == 1
    server.fault = None
    monkeypatch.setattr(download, "PAUSE", 0)
    monkeypatch.setattr(download, "TIMEOUT", 10)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10)
    assert load(name).encode("ab") == [256]


@pytest.mark.parametrize("name", NAMES)
def test_a_busy_server_is_asked_again(name, server):
    server.fault = "busy"
    assert load(name).encode("ab") == [256]


def test_a_gated_repository_gets_its_own_remedy(server):
    server.fault = "gated"
    with pytest.raises(
        VocabularyUnavailable, match=r"gated\. Accept its licence.*log in"
    ) as caught:
        load("someone/model")
    assert "later" not in str(caught.value)


def test_tiktoken_is_told_which_of_gpt2s_files_is_missing(server, capsys):
    assert load("gpt2") and not prepare_tiktoken("gpt2")
    assert "merges.txt. The server answered 404" in capsys.readouterr().err


@pytest.mark.parametrize("name", [*NAMES, "someone/model"])
def test_a_damaged_file_in_the_cache_is_fetched_again(name, server, tmp_path):
    load(name)
    for path in cached(tmp_path):
        path.write_bytes(b"damaged")
    assert load(name).encode("ab") == [256]
    assert all(path.read_bytes() in FILES.values() for path in cached(tmp_path))


@pytest.mark.parametrize(
    ("name", "filename"), list(zip([*NAMES, "someone/model"], FILES, strict=True))
)
def test_following_the_message_works_offline(name, filename, server, monkeypatch):
    monkeypatch.setenv("TOKENLAB_OFFLINE", "1")
    with pytest.raises(VocabularyUnavailable, match=f"{filename}. TOKENLAB_OFFLINE") as caught:
        load(name)
    path = download.checked_path(str(caught.value).partition("save it as ")[2].removesuffix("."))
    download.store(path, FILES[filename])
    assert load(name).encode("ab") == [256]
    assert not server.requests


def test_show_and_compare_carry_on_with_a_notice(server, capsys):
    server.fault = "404"
    tokenizers, (notice,) = available(["course", "cl100k_base"])
    assert tokenizers == [load("course")]
    assert notice.startswith(f"{NOTICE}cl100k_base")
    view = show("cl100k_base", "ab")
    assert repr(view) == notice
    assert NOTICE in view._repr_html_()
    assert compare(["cl100k_base", "course"], "ab").index.tolist() == ["course"]
    assert compare({"GPT-4": "cl100k_base"}, "ab").empty
    assert capsys.readouterr().err == f"{notice}\n" * 2
    assert not prepare_tiktoken("cl100k_base")
    assert capsys.readouterr().err.startswith(f"{NOTICE}cl100k_base")
    with pytest.raises(TokenlabError, match="Did you mean"):
        show("cl100k", "ab")


@pytest.mark.parametrize("chosen", [True, False])
def test_tiktoken_finds_the_file_in_its_cache(chosen, server, tmp_path, monkeypatch):
    from tiktoken.load import load_tiktoken_bpe

    if chosen:
        monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "chosen"))
    assert prepare_tiktoken("cl100k_base")
    folder = tmp_path / ("chosen" if chosen else "tokenlab/tiktoken")
    assert os.environ["TIKTOKEN_CACHE_DIR"] == str(folder)
    assert load_tiktoken_bpe(published.encoding_url("cl100k_base")) == IDS
    assert len(server.requests) == 1
