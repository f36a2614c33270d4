import json
from pathlib import Path

import pytest

from tokenlab import BPETokenizer, TokenlabError
from tokenlab.course.capstone import folder_for, read_documents
from tokenlab.course.widgets import Upload

DIARY = "We picked pears. " * 100


@pytest.fixture
def upload(tmp_path, monkeypatch):
    """An earlier upload, in a folder that holds some notes."""
    monkeypatch.chdir(tmp_path)
    Path("notes").mkdir()
    Path("empty").mkdir()
    Path("notes/diary.md").write_text(DIARY)
    Path("notes/scan.pdf").write_bytes(b"%PDF-1.4")
    Path("short.txt").write_text("plums")
    upload = Upload()
    upload.name, upload.texts = "old.txt", ["old " * 500]
    return upload


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("notes/diary.md", f"your file {Path('notes/diary.md')}"),
        (Path("notes"), "your folder notes"),
        (["notes/diary.md"], f"your 1 file, starting with {Path('notes/diary.md')}"),
    ],
)
def test_it_names_the_text_and_ignores_an_old_upload(upload, capsys, source, named):
    assert "".join(read_documents(source, upload)) == DIARY
    out = capsys.readouterr().out
    assert f"Using {named}: 1,700 characters, as 50 documents" in out
    assert ("left out: 1, such as notes" in out) == ("folder" in named)


def test_many_files_stay_whole(upload):
    texts = [f"{number} {DIARY}" for number in range(10, 40)]
    for text in texts:
        Path("empty", text[:2]).write_text(text)
    assert read_documents("empty", upload) == texts


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("example", "Nothing named 'example'"),
        ("", "Nothing named"),
        (None, "Nothing named"),
        ("notes/*.txt", "Nothing named"),
        ([], "list of files is empty"),
        ("empty", "empty holds no text files"),
        ("short.txt", "5 characters"),
        ("notes/scan.pdf", "is a PDF"),
    ],
)
def test_it_never_falls_back_on_another_text(upload, source, message):
    with pytest.raises(TokenlabError, match=message):
        read_documents(source, upload)


def test_an_upload_is_used_only_if_there_is_one(upload):
    assert "".join(read_documents("upload", upload)) == "old " * 500
    with pytest.raises(TokenlabError, match="Nothing has been uploaded"):
        read_documents("upload", Upload())


def test_records_are_read_as_the_commands_read_them(upload):
    posts = [f"{number} किताब {DIARY}" for number in range(40)]
    Path("posts.jsonl").write_text(saved := "\n".join(json.dumps({"body": p}) for p in posts))
    with pytest.raises(TokenlabError, match=r'pass field="NAME".*It has: body.*whole=True'):
        read_documents("posts.jsonl", upload)
    assert read_documents("posts.jsonl", upload, field="body") == posts
    assert "".join(read_documents("posts.jsonl", upload, whole=True)) == saved


def test_each_design_has_its_own_folder(upload):
    designs = [(260, "gpt2", []), (261, "gpt2", []), (260, "cl100k", []), (261, "gpt2", ["<|a|>"])]
    folders = [folder_for(BPETokenizer.train(DIARY, *design)) for design in designs * 2]
    assert len(set(folders)) == len(designs) and all(map(Path.is_dir, folders))
