"""The course's files give the same clean text however they were saved, or a message."""

import errno
import io
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from reference.course_files import CAREER, PLAYER, SEASON, SHIPPED, read_course_files
from tests.messages import about

FULL_SEASON = Path(__file__).parents[2].parent / "shared" / "data" / SEASON
CLEAN = {name: (SHIPPED / name).read_text(encoding="utf-8") for name in (SEASON, CAREER)}


def with_lines(change):
    def save(text):
        header, *rows = text.splitlines()
        return "\n".join(change(header, rows))

    return save


WAYS_TO_SAVE = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "padded cells": lambda text: text.replace(",", " , "),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n,,\n\n"),
    "title row": lambda text: "Free throws; 2023-24\n" + text,
    "header in words": with_lines(lambda head, rows: [head.replace("_", " ").upper(), *rows]),
    "extra column": with_lines(lambda head, rows: [f"team,{head}", *(f'"a, b",{r}' for r in rows)]),
    "newest first": with_lines(lambda head, rows: [head, *reversed(rows)]),
    "decimal points": with_lines(lambda head, rows: [head, *(f"{row}.0" for row in rows)]),
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "data")


def test_the_shipped_files_are_read_by_default():
    assert read_course_files(None) == CLEAN


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_the_way_of_saving_makes_no_difference(folder, way):
    for name, text in CLEAN.items():
        (folder / name).write_bytes(WAYS_TO_SAVE[way](text).encode())
    assert read_course_files(folder) == CLEAN


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (SEASON, ",6,15,17,", ",6,18,17,", ("row 4", "makes", "18", "17")),
        (SEASON, ",34,36", ",33,36", ("row 4", "cum_ft", "33", "34")),
        (SEASON, ",128,137", ",128,138", ("row 5", "cum_fta", "138", "137")),
        (SEASON, "Curry,3,", "Curry,1,", ("row 3", "game 1", PLAYER, "twice")),
        (SEASON, "Stephen Curry,3,12,", "\n\nStephen Curry,3,DNP,", ("row 5", "ft", "DNP")),
        (SEASON, ",3,12,", ",3,-12,", ("row 3", "ft", "-12")),
        (SEASON, ",299,324", "", ("row 6", "cum_ft", "''")),
        (SEASON, "Stephen Curry,3,", ",3,", ("row 3", "player", "empty")),
        (SEASON, ",fta,", ",attempts,", ("column", "fta", "none")),
        (SEASON, "player,", "ft,player,", ("column", "ft", " 2")),
        (SEASON, CLEAN[SEASON], "", ("column", "player")),
        (CAREER, "Stephen", "Seth", PLAYER),
        (CAREER, "4236", "4.236", ("row 2", "career_ft", "4.236")),
        (CAREER, "4236,4645", "4,236,4,645", ("row 2", "header")),
        (CAREER, "4236", "4700", ("row 2", "makes", "4700", "4645")),
        (CAREER, "4236,4645", "200,400", ("row 2", "299", "324")),
        (CAREER, "4645\n", "4645\nStephen Curry,400,500\n", ("row 3", PLAYER, "twice")),
        (CAREER, "4645\n", "4645\nTotal,4236,4645\n", ("row 3", "'Total'", "player")),
        (CAREER, "Stephen", "GRAND TOTAL,9,9\nStephen", ("row 2", "'GRAND TOTAL'", "player")),
        (CAREER, "4645\n", "4645\nAda,4,5\nGesamt,4240,4650\n", ("row 4", "'Gesamt'", "sum")),
        (SEASON, ",299,324", ",299,324\nTotals,,299,324,,", ("row 7", "'Totals'", "player")),
    ],
)
def test_a_fault_is_refused_with_its_file_and_cause(folder, name, old, new, message):
    (folder / name).write_text(CLEAN[name].replace(old, new), encoding="utf-8")
    with pytest.raises(ValueError, match=about(name, message)):
        read_course_files(folder)


def test_the_player_whom_the_files_must_hold_is_the_one_in_the_lessons():
    lessons = [p.read_text("utf-8") for p in SHIPPED.parents[1].glob("assignments/*/lesson.md")]
    assert [f'"{PLAYER}"' in lesson for lesson in lessons if SEASON in lesson] == [True, True]


def test_a_missing_file_is_named(folder):
    (folder / CAREER).unlink()
    with pytest.raises(ValueError, match=about(CAREER, os.strerror(errno.ENOENT))):
        read_course_files(folder)


def test_another_encoding_is_refused_with_the_remedy(folder):
    (folder / SEASON).write_text(CLEAN[SEASON], encoding="utf-16")
    with pytest.raises(ValueError, match=about(SEASON, "UTF-8")):
        read_course_files(folder)


@pytest.mark.skipif(not FULL_SEASON.exists(), reason="no game-by-game season file is at hand")
def test_the_shipped_spans_agree_with_a_full_season(folder):
    shutil.copyfile(FULL_SEASON, folder / SEASON)
    full = pd.read_csv(io.StringIO(read_course_files(folder)[SEASON]))
    spans = pd.read_csv(SHIPPED / SEASON)
    assert (full["player"] == "Stephen Curry").sum() == 74
    assert len(spans.merge(full, on=["player", "game", "cum_ft", "cum_fta"])) == len(spans)
