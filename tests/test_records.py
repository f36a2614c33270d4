"""--field, on JSON Lines and on CSV as spreadsheets save it."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenlab import TokenlabError
from tokenlab.sources.records import field_names, field_texts

TEXTS = ['Ripe, "red"; sweet', "two\nlines\tand a | bar", "किताब\u2028草莓", "007"]


def table(rows, separator=","):
    csv.writer(file := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return file.getvalue()


def read(text):
    return list(field_texts(text, "a.csv", "text"))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "above",
    [[], [["Posts, 2026"], []], [["text", "", ""], ["", "", ""]], [["sep=;"]]],
    ids=["nothing", "a title", "a title like the field", "Excel's hint"],
)
@pytest.mark.parametrize("name", ["text", " Text "])
def test_every_form_of_a_table_gives_the_same_texts(separator, above, name):
    rows = [*above, ["id", name, "price"], *([n, text, "2,50"] for n, text in enumerate(TEXTS))]
    saved = table([*rows[:-1], [], ["", "", ""], rows[-1], []], separator)
    assert read(saved) == TEXTS
    assert field_names(saved, "A.CSV") == ["id", name.strip(), "price"]


@pytest.mark.parametrize("separator", ",;\t")
def test_one_column_has_no_separator(separator):
    assert read(table([[text] for text in ["text", *TEXTS, "text"]], separator)) == [*TEXTS, "text"]


@given(st.lists(st.text('ab ,;"\n\t|{').filter(str.strip)), st.sampled_from(",;\t|"))
def test_any_texts_come_back(texts, separator):
    assert read(table([["n", "text"], *enumerate(texts)], separator)) == texts


def test_a_cell_may_be_a_whole_document():
    assert read(f"id,text\n1,{'a' * 200_000}") == ["a" * 200_000]


@pytest.mark.parametrize("escaped", [True, False])
def test_json_lines(escaped):
    lines = [json.dumps({"id": 1, "text": text}, ensure_ascii=escaped) for text in TEXTS]
    saved = "\n\n".join([*lines, '{"text": null}', "{}"])
    assert read(saved) == [*TEXTS, "", ""]
    assert field_names(saved, "Standard input") == ["id", "text"]


@pytest.mark.parametrize("text", ["Ripe, red; sweet\nberries, too", '{"a" is not JSON', ""])
def test_prose_has_no_fields(text):
    assert field_names(text, "notes.txt") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,body\n1,a", "no field named 'text'. Use one of: id, body"),
        ('{"body": "a"}', "no field named 'text'. Use one of: body"),
        ("", "Leave --field out"),
        ("text,text\na,b", "several columns"),
        ("id,text\n1,a\n2,ripe, red", "line 3.*3 cells.*quotation marks"),
        ('id,text\n1,"a\nb"\n2,"cut sh', "line 4.*quotation marks"),
        ('{"text": "a"}\n{"text": "cut sh', "Line 2 of a.csv is not one whole JSON object"),
        ('[{"text": "a"}]', "one {...} on each line"),
        ('{"text": ["a"]}', "line 1.*not text"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(TokenlabError, match=message):
        read(text)


def test_a_table_typed_with_spaces_after_its_commas():
    assert read('id, text\n1, plums\n2, "ripe, red"') == ["plums", "ripe, red"]
    assert read("id,text\n1,    indented") == ["    indented"]


def test_a_remark_above_json_lines_is_named():
    with pytest.raises(TokenlabError, match=r"Line 1 of a\.jsonl"):
        list(field_texts('# posts\n{"text": "a"}', "a.jsonl", "text"))
