"""Taking one field's text from each record of a JSON Lines or CSV file."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from tokenlab.errors import TokenlabError

SEPARATORS = ",;\t|"  # a spreadsheet picks one by its user's country
HEADER_WITHIN = 20  # lines: a title and notes may stand above the header
JSON_ENDINGS, TABLE_ENDINGS = (".jsonl", ".ndjson"), (".csv", ".tsv")


class NoSuchField(TokenlabError):
    """A file in which no record has the field."""

    def __init__(self, name: str, field: str, fields: list[str]) -> None:
        remedy = "Leave --field out, unless it is JSON Lines or a CSV file with a header."
        if fields:
            remedy = f"Use one of: {listed(fields)}."
        super().__init__(f"{name} has no field named {field!r}. {remedy}")


def field_texts(text: str, name: str, field: str) -> Iterator[str]:
    """Yield the field of each record in a file's text, "" where it has none.

    >>> list(field_texts('id;text\\n1;"Ripe; red"\\n', "a.csv", "text"))
    ['Ripe; red']
    """
    return (_from_json if _is_json(text, name) else _from_table)(text, name, field)


def field_names(text: str, name: str) -> list[str]:
    """The fields of a file that holds records, and none for any other."""
    if _is_json(text, name):
        with suppress(TokenlabError):
            return list(next(_json_records(text, name))[1])
    elif name.lower().endswith(TABLE_ENDINGS):
        return [cell.strip() for cell in _likely_header(text) if cell.strip()]
    return []


def listed(fields: list[str]) -> str:
    """Some fields' names, for a message."""
    return ", ".join(f"{field:.40}" for field in fields[:20]) + ", ..." * (len(fields) > 20)


def _is_json(text: str, name: str) -> bool:
    if name.lower().endswith(JSON_ENDINGS) and text.strip():
        return True
    return bool(re.match(r'\s*(\[\s*)?\{\s*["}]', text))


def _lines(text: str) -> Iterator[str]:
    """Not `splitlines`, which also cuts at characters that a JSON string may hold."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _json_records(text: str, name: str) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(_lines(text), start=1):
        if line.strip():
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise TokenlabError(
                    f"Line {number:,} of {name} is not one whole JSON object: {line!r:.40}. "
                    "Save it as JSON Lines, with one {...} on each line."
                )
            yield number, record


def _from_json(text: str, name: str, field: str) -> Iterator[str]:
    found = False
    for number, record in _json_records(text, name):
        value = record.get(field)
        if not isinstance(value, str | None):
            raise TokenlabError(
                f"On line {number:,} of {name}, {field!r} is {json.dumps(value):.40}, not text. "
                "Name a field that holds text."
            )
        found = found or field in record
        yield value or ""
    if not found:
        raise NoSuchField(name, field, field_names(text, name))


def _first_rows(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each of the first lines, with its number, as each separator would cut it."""
    csv.field_size_limit(2**31 - 1)  # a cell can be a whole document
    for number, line in enumerate(islice(_lines(text), HEADER_WITHIN), start=1):
        for separator in SEPARATORS:
            yield number, separator, next(csv.reader([line], delimiter=separator))


def _likely_header(text: str) -> list[str]:
    """For messages only: the first row that is no title and is as wide as many others."""
    rows = [row for row in _first_rows(text) if any(row[2])]
    shapes = Counter((separator, len(cells)) for _, separator, cells in rows if len(cells) > 1)
    usual = max(shapes, key=lambda shape: (shapes[shape] - 1) * shape[1], default=("", 0))
    for _, separator, cells in rows:
        if (separator, len(cells)) == usual and shapes[usual] > 1 and sum(map(bool, cells)) > 1:
            return cells
    return max((cells for _, _, cells in rows[: len(SEPARATORS)]), key=len, default=[])


def _from_table(text: str, name: str, field: str) -> Iterator[str]:
    def columns(cells: list[str]) -> list[int]:
        exact = [i for i, cell in enumerate(cells) if cell.strip() == field]
        return exact or [i for i, cell in enumerate(cells) if cell.strip().lower() == field.lower()]

    headers = [row for row in _first_rows(text) if columns(row[2])]
    if not headers:
        raise NoSuchField(name, field, field_names(text, name))
    above, separator, header = max(headers, key=lambda row: sum(map(bool, row[2])))
    column, *others = columns(header)
    if others:
        raise TokenlabError(f"{name} has several columns named {field!r}. Rename the others.")
    if len(header) == 1:
        separator = "\0"  # one column has no separator, and no text holds this
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])  # typed by hand
    lines = islice(_lines(text), above, None)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
    done = above
    try:
        for cells in rows:
            if any(cells[len(header) :]):
                raise csv.Error(f"{len(cells)} cells, where the header has {len(header)}")
            repeats_header = cells == header and len(header) > 1  # as where files were joined
            if "".join(cells).strip() and not repeats_header:
                yield cells[column] if column < len(cells) else ""
            done = above + rows.line_num
    except csv.Error as error:
        raise TokenlabError(
            f"Cannot read the row at line {done + 1:,} of {name} ({error}). Put quotation marks "
            "round its text and double any inside it, or save the file again from a spreadsheet."
        ) from None
