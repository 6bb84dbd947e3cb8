"""CSV files that have been, or will be, through Excel."""

import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from graders.errors import UserError

from .terminal import figure, one_line

BOM = "\ufeff"  # without it Excel misreads accents


@dataclass(frozen=True)
class Sheet:
    """A table, and the way it was saved, so that it can be saved that way again."""

    header: list[str]
    rows: list[list[str]]
    above: tuple[list[str], ...] = ()  # whatever came before the header
    delimiter: str = ","
    newline: str = "\r\n"
    bom: str = BOM

    @property
    def columns(self) -> list[str]:
        return [column_name(cell) for cell in self.header]

    @property
    def first_row(self) -> int:
        """The number that a spreadsheet shows beside `rows[0]`."""
        return len(self.above) + 2

    def cells(self, row: list[str]) -> dict[str, str]:
        return {column: cell.strip() for column, cell in zip(self.columns, row, strict=False)}

    def number(self, value: float) -> str:
        # Semicolons are what Excel uses where the comma is the decimal mark.
        return figure(value).replace(".", "," if self.delimiter == ";" else ".")

    def text(self) -> str:
        out = io.StringIO()
        writer = csv.writer(out, delimiter=self.delimiter, lineterminator=self.newline)
        writer.writerows([*self.above, self.header, *self.rows])
        return self.bom + out.getvalue()


def column_name(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split())


def read_sheet(path: Path, is_header: Callable[[set[str]], bool], wanted: str) -> Sheet:
    """`is_header` knows the header by its column names, and `wanted` describes it to a person."""
    try:
        text = path.read_bytes().decode("utf-8")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f'{path} is not UTF-8 text. In Excel, save it as "CSV UTF-8".') from error
    for delimiter in ",;\t":
        rows, fault = _split(text.removeprefix(BOM), delimiter)
        for at, header in enumerate(rows):
            if is_header(set(map(column_name, header))):
                if fault:
                    raise UserError(f"{path}, row {len(rows) + 1}: {fault}. Check its quotes.")
                body = [row + [""] * (len(header) - len(row)) for row in rows[at + 1 :]]
                newline = "\r\n" if "\r\n" in text else "\n"
                bom = BOM if text.startswith(BOM) else ""
                return Sheet(header, body, tuple(rows[:at]), delimiter, newline, bom)
    raise UserError(f"{path} has no header row with {wanted}.")


def _split(text: str, delimiter: str) -> tuple[list[list[str]], str]:
    """The rows up to the first malformed one, and what is wrong with that."""
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True))
    except csv.Error as error:
        return rows, str(error)
    return rows, ""


def read_number(cell: str) -> float | None:
    """A number of points, with either decimal mark."""
    if re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", cell.strip()):
        return float(cell.replace(",", "."))
    return None


def as_text(text: str) -> str:
    """A student's words as a cell that is no formula, even if Excel splits it at semicolons."""
    return re.sub(r'(^|;)(?=[ "]*[=+\-@])', r"\1'", one_line(text))
