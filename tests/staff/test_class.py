"""A class of 1,000, one in twenty of them faulty, through `stat418 grade`."""

import csv
import subprocess
import time
from dataclasses import replace
from random import Random

import psutil
import pytest

from graders.settings import dump_settings
from tests import messy
from tests.commands import BIN
from tests.notebooks import text

pytestmark = pytest.mark.slow


def test_every_row_is_right_twice_and_the_class_fits_in_300_mb(keys, settings, tmp_path):
    key, random = keys["intervals"], Random(1)
    table = [row for row in messy.table(key, keys["likelihood"]).values() if row.held or row.said]
    standalone = ["season_totals", "early_counts", messy.ID, "concept_confidence", "coin_mean"]
    rows = {}
    for number in range(1000):
        blank = tuple(random.sample(standalone, random.randint(0, 3)))
        row = messy.Row(text(key, **dict.fromkeys(blank, "")), lost=blank)
        row = row if number % 20 else table[number // 20 % len(table)]
        rows[f"{number:04} {row.file}"] = row
    (tmp_path / "class").mkdir()
    for file, row in rows.items():
        content = row.content if isinstance(row.content, bytes) else row.content.encode()
        (tmp_path / "class" / file).write_bytes(content)
    (tmp_path / "otter_config.json").write_text(
        dump_settings(replace(settings, limits=messy.QUICK))
    )

    written = []
    for out in ("first", "second"):
        command = [BIN / "stat418", "grade", key.name, "class", "-o", out]
        with psutil.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
            memory = []
            while run.poll() is None:
                memory.append(run.memory_info().rss)
                time.sleep(0.2)
        assert run.returncode == 0
        assert max(memory) < 300e6
        written.append((tmp_path / out / "final_grades.csv").read_text(encoding="utf-8-sig"))
    assert written[0] == written[1]

    graded = {row["file"]: row for row in csv.DictReader(written[0].splitlines())}
    assert len(graded) == 1 + len(rows)
    for file, row in rows.items():
        assert row.held in graded[file]["grading_status"]
        for question in key.autograded:
            points = 0 if question.id in row.lost else question.points
            score = graded[file][question.id]
            assert score == "" if row.held else float(score) == points, (file, question.id)
