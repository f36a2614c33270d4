from pathlib import Path

import pytest
from lesson_runs import stored_cells
from pytest import approx

from tokenlab import load
from tokenlab.sources import corpora
from tokenlab.sources.bundled import lessons

pytestmark = pytest.mark.network


def test_the_piles_share_no_document(lesson):
    assert sorted(lesson.training + lesson.validation + lesson.test) == sorted(lesson.stand_in)
    assert not {*lesson.english_validation} & {*lesson.english_test}


def test_baselines(lesson):
    course, gpt2 = (lesson.per_thousand(tok, lesson.validation) for tok in lesson.small)
    assert course < gpt2
    lesson.says(f"the course tokenizer's {course:.0f}")
    lesson.says(f"All four beat {course:.0f}")
    assert lesson.by_pattern.max() < 0.85 * course
    assert {*corpora.hold_out(corpora.code())[0][::3]} & {*lesson.training}


def test_patterns(lesson):
    scores, by_lines = lesson.by_pattern, lesson.designs["whole lines"]
    assert scores["cl100k"] == approx(scores["o200k"], rel=0.01)
    lesson.says(f"whole lines need {1 - scores['whole lines'] / scores['cl100k']:.0%} fewer")
    assert len({t.id for t in by_lines.tokenize(lesson.line) if b"self" in t.piece}) == 2


def test_the_mix(lesson):
    ours, english = lesson.by_mix.loc[10] / lesson.by_mix.loc[0] - 1
    lesson.says(f"takes {-english:.0%} off the English score, and puts only {ours:.0%} on ours")
    steps = lesson.by_mix.diff().dropna()
    assert (steps["English"] / steps["your text"]).is_monotonic_increasing
    assert lesson.mine.vocab_size == lesson.BUDGET


def test_the_curve(lesson):
    lesson.says(f"With {lesson.as_good.index.min():,} entries")
    assert lesson.curves["yours"][4096] < 0.99 * lesson.curves["yours"][3500]


def test_try_this(lesson):
    mine, course, plain = lesson.mine, lesson.small[0], lesson.designs["cl100k"]
    for word in " self", " None":
        assert len(mine.truncate(512).encode(word)) == 1 < len(course.truncate(512).encode(word))
    lesson.says(duty := "It is the duty of the government to keep the peace.")
    assert len(course.encode(duty)) < len(mine.encode(duty)) < len(plain.encode(duty))
    assert len(mine.encode(" government")) == 4
    assert {len(tok.encode("草莓")) for tok in [mine, *lesson.designs.values()]} == {6}


def test_the_test(lesson):
    ours, _, _, gpt2, o200k = lesson.final["your test text"]
    lesson.says(f"needs {1 - ours / gpt2:.0%} fewer tokens")
    assert o200k < ours and lesson.final["English"].argmax() == 0
    assert load("gpt2").vocab_size // lesson.BUDGET == 12
    assert 48 < load("o200k_base").vocab_size / lesson.BUDGET < 50
    lone_spaces = sum(load("gpt2").encode(text).count(220) for text in lesson.test)
    assert 1000 * lone_spaces / lesson.characters(lesson.test) > 0.9 * (gpt2 - ours)
    on_validation = lesson.by_mix["your text"][lesson.percent]
    lesson.says(f"score, {ours:.0f}, is worse than the {on_validation:.0f}")
    lesson.says(f"anything from {lesson.saving.min():.0f}% to {lesson.saving.max():.0f}%")
    assert lesson.saving.min() > 0


def test_all_three_files_give_the_same_ids(lesson):
    for tok in lesson.saved, lesson.exported:
        assert [tok.encode(text, special=True) for text in lesson.texts] == lesson.ours
    assert lesson.encoding.encode_batch(lesson.texts, allowed_special="all") == lesson.ours


def run_with_upload(text, my_files="None", until=None):
    """The lesson's variables, after an upload and with `my_files` filled in."""
    names = {}
    for cell in stored_cells(lessons()[-1]):
        exec(cell.source.replace("my_files = None", f"my_files = {my_files}"), names)
        if "Upload()" in cell.source:
            file = {"name": "mine.txt", "size": 0, "content": memoryview(text.encode("utf-16"))}
            names["upload"].button.set_state({"value": [file]})
        if until in names:
            break
    return names


@pytest.mark.parametrize("locale", ["zh_Hans", "hi"])
def test_it_runs_on_a_small_uploaded_file(lesson, locale, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    text = "".join(corpora.translations([locale]).values())[:3000]
    names = run_with_upload(text)
    assert "".join(names["documents"]) == text
    assert load(Path(names["folder"], "mine.json")) == names["mine"] != lesson.mine
    assert names["folder"] != lesson.folder
    out = capsys.readouterr().out
    assert "Using your upload, mine.txt" in out and f"Saved in the folder {names['folder']}" in out


def test_listed_files_outrank_an_upload_and_must_exist(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("diary.md").write_text("listed")
    assert run_with_upload("old", 'Path().glob("*.md")', "documents")["documents"] == ["listed"]
    assert "Using your files: 1 in all, starting with diary.md" in capsys.readouterr().out
    with pytest.raises(AssertionError, match="my_files is empty"):
        run_with_upload("old", 'sorted(Path("notes").glob("*.md"))', "documents")
