"""Reads the course's two free-throw files, however they were saved, into clean CSV text.

The copies in `data/` hold only the figures that the chapter publishes: Curry's career totals, and
his season as five spans of games, each named for its last game.
"""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

SHIPPED = Path(__file__).parent / "data"
SEASON = "nba_freethrows_2023_24.csv"
CAREER = "nba_freethrow_career.csv"
COUNTS = {SEASON: ("game", "ft", "fta", "cum_ft", "cum_fta"), CAREER: ("career_ft", "career_fta")}
# Both files must have his rows, since the lessons name him and quote his figures. This is not a
# setting: to follow someone else, rewrite the lessons, their questions and `printed.py`.
PLAYER = "Stephen Curry"

# Spreadsheets write 7 as 7.0 or 7,00. Three digits after the mark could be thousands: refused.
WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]00?)?")
# What a spreadsheet's summary row has in place of a name.
SUMMARY = re.compile(r"((grand|sub|league|team) ?)?(totals?|sum|average|all( players)?):?", re.I)


@dataclass(frozen=True)
class Row:
    where: str  # the file and row, as a message names them
    player: str
    counts: dict[str, int]


def read_course_files(folder: Path | None) -> dict[str, str]:
    """Both files by name, from `folder` or else as shipped. A ValueError says what to mend."""
    season = _in_game_order(_read((folder or SHIPPED) / SEASON))
    career = _read((folder or SHIPPED) / CAREER)
    _check_season(season)
    _check_careers(career, season)
    return {SEASON: _as_csv(season), CAREER: _as_csv(career)}


def _read(path: Path) -> list[Row]:
    columns = ("player", *COUNTS[path.name])
    try:
        table, top = _find_header(path.read_text(encoding="utf-8-sig"), columns)
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error):
        raise ValueError(f"{path}: cannot be read as text. Save it as CSV UTF-8.") from None
    header = _names(table[top])
    for column in columns:
        if (count := header.count(column)) != 1:
            raise ValueError(f"{path}: needs one column named {column}, and has {count or 'none'}.")
    rows = [
        _row(f"{path}, row {number}", header, cells, COUNTS[path.name])
        for number, cells in enumerate(table[top + 1 :], start=top + 2)
        if "".join(cells).strip()
    ]
    if not any(row.player == PLAYER for row in rows):
        raise ValueError(f"{path}: no row has the player {PLAYER}, whom the lessons follow.")
    return rows


def _find_header(text: str, columns: Sequence[str]) -> tuple[list[list[str]], int]:
    """The cells, split so that some row names most columns, and that row's position."""
    tables = [list(csv.reader(io.StringIO(text), delimiter=mark)) or [[]] for mark in ",;\t"]
    candidates = [
        (len(set(columns) & set(_names(cells))), table, position)
        for table in tables
        for position, cells in enumerate(table)
    ]
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _names(cells: list[str]) -> list[str]:
    return ["_".join(cell.lower().split()) for cell in cells]


def _row(where: str, header: list[str], cells: list[str], columns: Sequence[str]) -> Row:
    if "".join(cells[len(header) :]).strip():  # such as 4,236 without quotes
        raise ValueError(f"{where}: more cells than the header has columns.")
    text = {name: " ".join(cell.split()) for name, cell in zip_longest(header, cells, fillvalue="")}
    if not text["player"]:
        raise ValueError(f"{where}: player is empty.")
    if SUMMARY.fullmatch(text["player"]):
        raise ValueError(f"{where}: {text['player']!r} is not a player. Delete that row.")
    counts = {}
    for column in columns:
        if not (number := WHOLE_NUMBER.fullmatch(text[column])):
            raise ValueError(
                f"{where}: {column} is {text[column]!r}; write a count, in digits only."
            )
        counts[column] = int(number[1])
    return Row(where, text["player"], counts)


def _in_game_order(rows: list[Row]) -> list[Row]:
    first_seen = {player: i for i, player in enumerate(dict.fromkeys(row.player for row in rows))}
    return sorted(rows, key=lambda row: (first_seen[row.player], row.counts["game"]))


def _check_season(rows: list[Row]) -> None:
    latest: dict[str, dict[str, int]] = {}
    for row in rows:
        now, before = row.counts, latest.get(row.player, {})
        _check_makes(row, "ft", "fta")
        if now["game"] == before.get("game"):
            raise ValueError(f"{row.where}: game {now['game']} of {row.player} is listed twice.")
        for column, running in [("ft", "cum_ft"), ("fta", "cum_fta")]:
            total = before.get(running, 0) + now[column]
            if now[running] != total:
                raise ValueError(
                    f"{row.where}: {running} is {now[running]}, "
                    f"but {row.player}'s {column} adds up to {total} by this game."
                )
        latest[row.player] = now


def _check_careers(rows: list[Row], season: list[Row]) -> None:
    totals = {row.player: row.counts for row in season}  # the last game's
    seen = set()
    for row in rows:
        _check_makes(row, "career_ft", "career_fta")
        if row.player in seen:
            raise ValueError(f"{row.where}: {row.player} is listed twice.")
        seen.add(row.player)
        if last := totals.get(row.player):
            other_makes = row.counts["career_ft"] - last["cum_ft"]
            if not 0 <= other_makes <= row.counts["career_fta"] - last["cum_fta"]:
                raise ValueError(
                    f"{row.where}: {row.player}'s career totals are too small to include "
                    f"the season's {last['cum_ft']} of {last['cum_fta']}."
                )
    *above, final = rows  # a summary row may have any name, in any language
    if above and all(n == sum(row.counts[c] for row in above) for c, n in final.counts.items()):
        raise ValueError(f"{final.where}: {final.player!r} is the sum of the others. Delete it.")


def _check_makes(row: Row, makes: str, attempts: str) -> None:
    if row.counts[makes] > row.counts[attempts]:
        raise ValueError(
            f"{row.where}: more makes than attempts "
            f"({makes} is {row.counts[makes]}, {attempts} is {row.counts[attempts]})."
        )


def _as_csv(rows: list[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["player", *rows[0].counts])
    writer.writerows([row.player, *row.counts.values()] for row in rows)
    return text.getvalue()
