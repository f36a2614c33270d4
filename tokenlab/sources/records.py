"""Taking one field's text from each record of a JSON or CSV file."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tokenlab.errors import TokenlabError
from tokenlab.support.checks import checked_text

STANDARD_INPUT = "Standard input"
JSON_LINES, TABLES = (".jsonl", ".ndjson"), (".csv", ".tsv")
ENDINGS = (".json", *JSON_LINES, *TABLES)
SEPARATORS = ",;\t|"  # a spreadsheet picks one by its user's country
HEADER_WITHIN = 20  # rows: a title and notes may stand above the header


class FieldNeeded(TokenlabError):
    """A file of records, and no field of theirs has been named."""

    def __init__(self, message: str, fields: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.fields = [field.strip() for field in fields if field.strip()]


def field_texts(text: str, name: str, field: str | None) -> Iterator[str] | None:
    """The field of each record in a file's text, or None if the file is not one of records.

    >>> list(field_texts('id;text\\n1;"Ripe; red"\\n', "a.csv", "text"))
    ['Ripe; red']
    """
    ending = Path(name).suffix.lower()
    if not re.search(r"\S", text):
        return iter([]) if ending in ENDINGS else None
    if ending not in TABLES and (records := _json_records(text, name, ending, field)):
        first = next(records)
        if field is None or (isinstance(first, dict) and not _named(first, field)):
            raise _no_field(name, field, first if isinstance(first, dict) else ["text"])
        return _from_json(chain([first], records), name, field)
    if ending in TABLES or (field is not None and name == STANDARD_INPUT):
        return _from_table(text, name, field, HEADER_WITHIN)
    if field is not None and ending in (".txt", ".tab", ".dat", ""):  # as Excel can name a table
        is_table = any(_named(rows[0], field) for rows in _first_rows(text, 1).values())
        return _from_table(text, name, field, 1) if is_table else None
    return None


def _no_field(name: str, field: str | None, fields: Iterable[str]) -> FieldNeeded:
    fault = "holds records" if field is None else f"has no field named {field!r}"
    return FieldNeeded(f"{name} {fault}.", fields)


def _named(labels: Iterable[str], field: str | None) -> list[str]:
    """The labels that name the field. Capitals matter only where they tell two apart."""
    alike = [label for label in labels if field and label.strip().lower() == field.lower()]
    return [label for label in alike if label.strip() == field] or alike


def _json_values(text: str, name: str) -> Iterator[Any]:
    decoder, visible, end = json.JSONDecoder(), re.compile(r"\S"), 0
    while start := visible.search(text, end):
        try:
            value, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            raise TokenlabError(f"{name} is cut short, or is not JSON: {error}. Mend it.") from None
        yield value


def _json_records(text: str, name: str, ending: str, field: str | None) -> Iterator[Any] | None:
    """Records stand in a list or one after another. One object, like a package.json, is text."""
    is_json, values = ending == ".json" or name == STANDARD_INPUT, _json_values(text, name)
    try:
        first, *second = islice(values, 2)
    except TokenlabError:
        if ending in JSON_LINES or (is_json and re.match(r'\s*(\[\s*[{"]|{".*}\s*\n\s*{)', text)):
            raise
        return None
    if isinstance(first, list) and not second:
        return iter(first) if any(isinstance(item, dict | list | str) for item in first) else None
    if is_json and not second and _wraps_records(first):
        raise FieldNeeded(f"{name} has its records inside one object. Save them as JSON Lines.")
    if ending in JSON_LINES or (isinstance(first, dict) and (second or _named(first, field))):
        return chain([first], second, values)
    return None


def _wraps_records(value: Any) -> bool:
    """Whether most of it is a list, or rows or columns that are alike, as pandas writes them."""
    if not isinstance(value, dict) or not value:
        return isinstance(value, list) and any(isinstance(v, dict | list | str) for v in value[1:])
    shapes = {(*v,) if type(v) is dict else type(v) is list and len(v) for v in value.values()}
    if len(value) > 1 and (all(map(str.isdigit, value)) or (len(shapes) == 1 and all(shapes))):
        return True
    sizes = {key: len(str(part)) for key, part in value.items()}
    largest = max(sizes, key=sizes.__getitem__)
    return sizes.pop(largest) > 4 * sum(sizes.values()) and _wraps_records(value[largest])


def _from_json(records: Iterator[Any], name: str, field: str) -> Iterator[str]:
    for number, value in enumerate(records, start=1):
        if isinstance(value, dict):
            if len(labels := _named(value, field)) != 1:
                raise TokenlabError(
                    f"Record {number:,} of {name} lacks the field {field!r}, and has "
                    f"{list(value)!r:.200}. Give every record that field, or take this one out."
                )
            value = value[labels[0]]
        if not isinstance(value, str | None):
            raise TokenlabError(
                f"In record {number:,} of {name}, {json.dumps(value):.40} is not text. "
                "Name a field that holds text."
            )
        yield checked_text(value or "")  # JSON can spell half of a character


def _lines(text: str) -> Iterator[str]:
    """Not `splitlines`, which also cuts at characters that a cell may hold."""
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _first_rows(text: str, lines: int) -> dict[str, list[list[str]]]:
    """The first lines, as each separator would cut them."""
    csv.field_size_limit(2**31 - 1)  # a cell can be a whole document
    first = list(islice(_lines(text), lines))
    return {s: [next(csv.reader([line], delimiter=s)) for line in first] for s in SEPARATORS}


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _heads_columns(cells: list[str], rows: list[list[str]], number: int) -> bool:
    """A sentence has a space after each comma, and seldom as many commas as the next."""
    is_sentence = all(cell.startswith(" ") for cell in cells[1:])
    return _filled(cells) > 1 and (
        not is_sentence or len(cells) in map(len, rows[number + 1 :][:1])
    )


def _from_table(text: str, name: str, field: str | None, within: int) -> Iterator[str]:
    """The header is the first row that names the field, unless that is a title or a record."""
    cuts = _first_rows(text, within)
    rows = [(n, s, cells) for s in cuts for n, cells in enumerate(cuts[s]) if _filled(cells)]
    rows.sort(key=lambda row: (row[0], -len(row[2])))
    if not (naming := [row for row in rows if _named(row[2], field)]):
        shapes = Counter((s, len(cells)) for _, s, cells in rows if _filled(cells) > 1)
        scores = [(shapes[s, len(c)] - 1) * len(c) if _filled(c) > 1 else 0 for _, s, c in rows]
        raise _no_field(name, field, rows[scores.index(max(scores))][2] if rows else [])
    number, separator, header = naming[0]
    rival = next((row for row in naming if _heads_columns(row[2], cuts[row[1]], row[0])), naming[0])
    if header[0] and _filled(header) == 1 < len(header):  # a title, as a spreadsheet pads it
        number, separator, header = rival
    above = [cells[1:] for cells in cuts[separator][:number] if len(cells) == len(header) > 1]
    is_record = any(all(re.match(r"\s*[^\s\d]", cell) for cell in labels) for labels in above)
    if is_record or rival[0] != number:
        raise TokenlabError(
            f"Line {rival[0] + 1} of {name} has {field!r}, but could be the header or a record. "
            "Check the field's name, delete any title, and quote any text that has a comma."
        )
    if len(labels := _named(header, field)) > 1:
        raise TokenlabError(f"{name} has several columns named {field!r}. Rename the others.")
    return _column(text, name, number + 1, separator, header, header.index(labels[0]))


def _column(
    text: str, name: str, done: int, separator: str, header: list[str], column: int
) -> Iterator[str]:
    wide, above, labels = len(header) > 1, done, "\0".join(header)
    spaced = wide and all(cell.startswith(" ") for cell in header[1:])  # typed by hand
    lines = islice(_lines(text), above, None)
    delimiter = separator if wide else "\0"  # one column has no separator, and no text holds this
    has_tabs = delimiter == "\t" or (not wide and name.lower().endswith(".tsv"))
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    try:
        for cells in rows:
            repeats_header = wide and "\0".join(cells).lstrip("\ufeff") == labels
            if _filled(cells) and not repeats_header:  # as it does where files were joined
                if column >= len(cells) or any(cells[len(header) :]):
                    raise csv.Error(f"{len(cells)} cells, where the header has {len(header)}")
                # Many programs write tabs with no quoting, so a " may be only a character.
                inner = re.split("\n+", "\t".join(cells)) if has_tabs else []
                if inner[1:] and all(line.count("\t") == len(header) - 1 for line in inner):
                    raise csv.Error("a quotation mark joins what look like several rows")
                yield cells[column]
            done = above + rows.line_num
    except csv.Error as error:
        raise TokenlabError(
            f"Cannot read the row at line {done + 1:,} of {name} ({error}). Put quotation marks "
            "round its text and double any inside it, or save the file again with commas."
        ) from None
