"""Reads text and tables as people save them, and writes tables that a spreadsheet leaves alone."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from accentor.errors import ManifestError, OutputError
from accentor.files import write_file

MAX_MEGABYTES = 200
SEPARATORS = "\t,;|"
_FORMULA = re.compile(r"'*[=+\-@\t\r]")  # a spreadsheet would run a cell that starts so

Row = tuple[int, dict[str, str]]
"""A line number, and the cells by their lower-case column names."""


def read_text(path: Path) -> str:
    """UTF-8, or the UTF-16 that Excel calls Unicode text. Every line ends in a plain newline."""
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise ManifestError(path, f"larger than the limit of {MAX_MEGABYTES} MB")
        with path.open("rb") as file:
            return io.TextIOWrapper(file, json.detect_encoding(file.peek(4))).read()
    except UnicodeError as error:
        raise ManifestError(path, "not UTF-8 text; save it as UTF-8, or 'CSV UTF-8'") from error
    except OSError as error:
        raise ManifestError(path, f"cannot be read ({error.strerror})") from error


def read_table(
    path: Path, key: str, others: Sequence[str] = (), *, gaps: bool = False
) -> list[Row]:
    """The rows under the first line that names the column `key`, which may have no `gaps`."""
    lines = read_text(path).splitlines(keepends=True)
    for index, line in enumerate(lines):
        for separator in SEPARATORS:
            header = [cell.strip().strip('"').strip().lower() for cell in line.split(separator)]
            if key in header and (len(header) > 1 or separator == SEPARATORS[0]):
                for name in (key, *others):
                    if header.count(name) > 1:
                        raise ManifestError(path, f"two columns are named '{name}'")
                cells = _cells(path, lines[index + 1 :], separator, first_line=index + 2)
                rows = list(_rows(path, header, cells))
                for number, row in rows:
                    if not (gaps or row.get(key)):
                        raise ManifestError(path, f"line {number} has no {key}")
                return rows
    raise ManifestError(path, f"no header row has a column named '{key}'")


def format_table(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """Text that looks like a formula gets a leading apostrophe, which `read_table` drops."""
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return output.getvalue()


def encode_csv(rows: Iterable[Sequence[object]]) -> bytes:
    return format_table(rows).encode("utf-8-sig", "replace")  # the mark tells Excel it is UTF-8


def save_csv(content: bytes, path: Path) -> None:
    """Replaces only a table that has the same columns. Only its owner may read it."""
    if path.exists():
        with path.open("rb") as file:
            if not content.startswith(file.readline(len(content))):
                raise OutputError(path, "not a table of this kind, so it will not be replaced")
    write_file(path, content, private=True)


def _cells(
    path: Path, lines: list[str], separator: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    if separator == "\t" and not _has_quoted_line_break(lines):
        # Such files are often unquoted, where a quotation mark must not swallow the next rows.
        for number, line in enumerate(lines, start=first_line):
            yield number, [_unquote(cell.strip()) for cell in line.split("\t")]
        return
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            yield first_line + reader.line_num - 1, [cell.strip() for cell in row]
    except csv.Error as error:
        raise ManifestError(
            path, f"line {first_line + reader.line_num - 1}: broken quoting ({error})"
        ) from error


def _has_quoted_line_break(lines: list[str]) -> bool:
    """Whether a spreadsheet has quoted a tab-separated cell that runs over several lines."""
    cell = r'(?:^|\t)"(?:[^"\t\n]|"")*\n(?:[^"\t]|"")*"(?=\t|$)'
    return re.search(cell, "".join(lines), re.MULTILINE) is not None


def _unquote(cell: str) -> str:
    inner = cell[1:-1]
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"').strip() if is_quoted else cell


def _rows(path: Path, header: list[str], lines: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    width = max(index for index, name in enumerate(header) if name) + 1
    for number, cells in lines:
        if not any(cells) or [cell.lower() for cell in cells[:width]] == header[:width]:
            continue
        if any(cells[width:]):
            raise ManifestError(
                path, f"line {number} has more cells than the header; is a text not quoted?"
            )
        plain = (cell.removeprefix("'") if _FORMULA.match(cell) else cell for cell in cells)
        yield number, dict(zip(header, plain, strict=False))
