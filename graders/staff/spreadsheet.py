"""CSV files that have been, or will be, through Excel."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from msgspec import Struct

from graders.errors import UserError

from .terminal import one_line, points_text


class Sheet(Struct, frozen=True, dict=True):
    """A table, and the way it was saved, so that it can be saved that way again."""

    header: list[str]
    rows: list[list[str]]
    above: tuple[list[str], ...] = ()  # whatever came before the header
    delimiter: str = ","
    newline: str = "\r\n"
    encoding: str = "utf-8-sig"  # without the byte-order mark, Excel misreads accents
    decimal: str = "."
    added: Sequence[str] = ()  # the headings that the file did not have

    @cached_property
    def columns(self) -> list[str]:
        return [column_name(cell) for cell in self.header]

    @property
    def first_row(self) -> int:
        """The number that a spreadsheet shows beside `rows[0]`."""
        return len(self.above) + 2

    def cells(self, row: Sequence[str]) -> dict[str, str]:
        return {column: cell.strip() for column, cell in zip(self.columns, row, strict=False)}

    def number(self, value: float) -> str:
        return points_text(value).replace(".", self.decimal)

    def decimal_in(self, cells: Iterable[str]) -> str:
        """The decimal mark that those cells use. "1,000" and "10" do not show one."""
        shown = (re.fullmatch(r"[-+\d., ]*([.,])\d\d?", cell.strip()) for cell in cells)
        return next((match[1] for match in shown if match), self.decimal)

    def content(self) -> bytes:
        with io.TextIOWrapper(buffer := io.BytesIO(), self.encoding, "replace", newline="") as out:
            writer = csv.writer(out, delimiter=self.delimiter, lineterminator=self.newline)
            writer.writerows(chain(self.above, [self.header], self.rows))
            out.flush()
            return buffer.getvalue()


def column_name(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split())


def read_sheet(path: Path, is_header: Callable[[set[str]], object], wanted: str) -> Sheet:
    """`is_header` knows the header by its column names, and `wanted` describes it to a person."""
    try:
        text, encoding = _decoded(path.read_bytes())
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    for delimiter in ",;\t":
        rows, fault = _split(text, delimiter)
        for at, header in enumerate(rows):
            if is_header(set(map(column_name, header))):
                if fault:
                    raise UserError(f"{path}, row {len(rows) + 1}: {fault}. Check its quotes.")
                body = [row + [""] * (len(header) - len(row)) for row in rows[at + 1 :]]
                newline = "\r\n" if "\r\n" in text else "\n"
                # Semicolons are what Excel uses where the comma is the decimal mark.
                decimal = "," if delimiter == ";" else "."
                return Sheet(header, body, tuple(rows[:at]), delimiter, newline, encoding, decimal)
    raise UserError(f"{path} is not a CSV file with the headings {wanted}.")


def _decoded(content: bytes) -> tuple[str, str]:
    """With the encoding to write it back in. The sites want UTF-8, which can also hold any name."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as Blackboard saves it
        return content.decode("utf-16", "replace"), "utf-16"
    try:
        encoding = "utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8"
        return content.decode(encoding), encoding
    except UnicodeDecodeError:  # Excel's plain CSV
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"), "utf-8-sig"


def _split(text: str, delimiter: str) -> tuple[list[list[str]], str]:
    """The rows up to the first malformed one, and what is wrong with that."""
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error as error:
        return rows, str(error)
    return rows, ""


def read_number(cell: str, decimal: str = ".") -> float | None:
    """Either decimal mark is read. The file's own settles only what "1,000" and "1.000" mean."""
    cell, thousands = cell.strip(), "[,\\s]" if decimal == "." else "[.\\s]"
    if re.fullmatch(rf"[-+]?[1-9]\d?\d?({thousands}\d{{3}})+([{decimal}]\d*)?", cell):
        cell = re.sub(thousands, "", cell)
    if re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]\d\d)?", cell):
        return float(cell.replace(",", "."))
    return None


def as_text(text: str) -> str:
    """A student's words as a cell that is no formula, even if Excel splits it at semicolons."""
    return re.sub(r'(^|;)(?=[ "]*[=+\-@])', r"\1'", one_line(text))


def from_text(cell: str) -> str:
    """The inverse of `as_text`. Some spreadsheets keep its apostrophe, and some drop it."""
    return re.sub(r"""(^|;)'(?=[ "]*[=+\-@])""", r"\1", cell) if "'" in cell else cell
