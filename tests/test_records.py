"""--field, on JSON and on CSV as spreadsheets save it."""

import csv
import io
import json
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tokenlab import TokenlabError
from tokenlab.sources.records import FieldNeeded, field_texts

TEXTS = ['Ripe, "red"; sweet', "two\nlines\tand a | bar", "किताब\u2028草莓", "007"]


def table(rows, separator=","):
    csv.writer(file := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return file.getvalue()


def read(text, name="a.csv"):
    return list(field_texts(text, name, "text"))


def field_names(text, name):
    with pytest.raises(FieldNeeded, match="holds records") as stop:
        field_texts(text, name, None)
    return stop.value.fields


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
    saved = table([["n", "text"], *enumerate(texts)], separator)
    could_be_rows = [[line.count("\t") for line in re.split("\n+", f"n\t{text}")] for text in texts]
    if separator == "\t" and any(len(tabs) > 1 and {*tabs} == {1} for tabs in could_be_rows):
        with pytest.raises(TokenlabError, match="several rows"):
            read(saved)
    else:
        assert read(saved) == texts


def test_a_cell_may_be_a_whole_document():
    assert read(f"id,text\n1,{'a' * 200_000}") == ["a" * 200_000]


def test_a_record_that_spells_the_fields_name_is_no_header():
    frame = pd.DataFrame({"text": TEXTS, "type": ["email", "text", "text", "post"]})
    assert read(frame.to_csv(lineterminator="\n")) == TEXTS
    assert read(frame[["text"]].to_csv(lineterminator="\n")) == TEXTS


def test_a_review_that_spells_it_is_no_header_either():
    reviews = ["Good", "I love the font, text, and layout", "Bad, sadly"]
    assert read("\n".join(["text", *reviews])) == reviews


@pytest.mark.parametrize("name", ["a.txt", "a.dat", "Standard input"])
def test_a_table_by_another_name(name):
    assert read("id\ttext\n1\tplums\n", name) == ["plums"]


RECORDS = [{"id": 1, name: text} for name, text in zip(["text", "Text"] * 2, TEXTS, strict=True)]


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.log", "Standard input"])
@pytest.mark.parametrize(
    "saved",
    [
        "\n".join(map(json.dumps, RECORDS)),
        "\n\n".join(json.dumps(record, ensure_ascii=False, indent=1) for record in RECORDS),
        json.dumps(RECORDS, indent=2),
    ],
    ids=["lines", "indented", "a list"],
)
def test_every_form_of_json_gives_the_same_texts(saved, name):
    assert read(saved, name) == TEXTS
    assert field_names(saved, name) == ["id", "text"]


def test_a_list_of_strings_is_records_with_one_field():
    assert read(json.dumps(TEXTS), "a.json") == TEXTS
    assert field_names(json.dumps(TEXTS), "a.json") == ["text"]


@pytest.mark.parametrize("above", ["Survey,\nDate:,2026-01-01", "Report,2026"])
def test_a_title_may_fill_two_cells_and_joined_files_repeat_their_header(above):
    assert read(f"{above}\nid,text\n1,a\n\ufeffid,text\n2,b") == ["a", "b"]


def test_half_of_a_character_is_read_as_encode_reads_it():
    assert read('{"text": "a \\ud83d"}', "a.jsonl") == ["a \ufffd"]


def test_an_empty_text_is_no_fault():
    assert read('{"text": null}\n{"text": ""}', "a.jsonl") == ["", ""]
    assert read("id,text\n1,\n") == [""]


@pytest.mark.parametrize("field", [None, "text"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("notes.txt", "Ripe, red; sweet\nberries, text, too"),
        ("notes.txt", '{"a" is not JSON'),
        ("notes.txt", "1984"),
        ("a.py", "text, other = 1, 2"),
        ("package.json", '{"name": "a", "files": ["a.js"], "authors": [{"name": "b"}]}'),
        ("tsconfig.json", '{\n  // a remark\n  "strict": true\n}'),
        ("sizes.json", "[1, 2, 3]"),
        ("empty.txt", ""),
    ],
)
def test_other_files_hold_no_records(name, text, field):
    assert field_texts(text, name, field) is None


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "id,body\n1,a", "no field named 'text'"),
        ("a.csv", "body,type\nhello,text\nbye,post", "Line 2 .* header or a record"),
        ("a.csv", "Text\n\nid,text\n1,plums", "Line 3 .* header or a record"),
        ("a.csv", "id,body,type\n\n1,hi,text\n\n2,bye,post", "Line 3 .* header or a record"),
        ("a.tsv", 'text\n"Great\nok\n\nfine 5"', "several rows"),
        ("a.json", pd.DataFrame(RECORDS)[1:].to_json(), "inside one object"),
        ("a.json", pd.DataFrame(RECORDS).to_json(orient="index"), "inside one object"),
        ("a.json", json.dumps({"text": "Blog", "data": {"posts": RECORDS}}), "inside one object"),
        ("a.csv", "text,text\na,b", "several columns"),
        ("a.csv", "id,text\n1,a\n2,ripe, red", "line 3.*3 cells.*quotation marks"),
        ("a.csv", "id,text\n1,a\nripe and red", "line 3.*1 cells"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,"cut sh', "line 4.*quotation marks"),
        ("a.tsv", 'id\ttext\n1\t"So it\n2\tgoes\n3\ton, 6"\n', "line 2.*several rows"),
        ("a.jsonl", '{"body": "a"}', "no field named 'text'"),
        ("a.jsonl", '{"text": "a"}\n{"content": "b"}', "Record 2 .* lacks the field .*content"),
        ("a.jsonl", '{"text": "a"}\n{"text": "cut sh', "cut short.*line 2"),
        ("a.jsonl", '# posts\n{"text": "a"}', "not JSON.*line 1"),
        ("a.jsonl", '{"text": ["a"]}', "record 1.*not text"),
        ("a.json", '[{"text": "a"}, {"te', "cut short"),
        ("a.json", json.dumps({"count": 4, "data": RECORDS * 3}), "inside one object"),
        ("a.json", pd.DataFrame({"body": TEXTS * 9}).to_json(), "inside one object"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named(name, text, message):
    with pytest.raises(TokenlabError, match=message):
        read(text, name)


def test_a_table_typed_with_spaces_after_its_commas():
    assert read('id, text\n1, plums\n2, "ripe, red"') == ["plums", "ripe, red"]
    assert read("id,text\n1,    indented") == ["    indented"]
