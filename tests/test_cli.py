import json
from dataclasses import asdict

import pytest

from graders.settings import FILE, PLUGIN, ROOT, Limits, Settings, dump_settings, load_settings
from tests.commands import stat418, stat418_here
from tests.messages import mentions


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["build", "interval"], ("axioms", "intervals")),
        (["grade", "intervals", "no-such-folder"], "no-such-folder"),
        (["grade", "intervals", ".", "-j", "0"], "stat418 grade --help"),
        (["grde"], "grde"),
        (["--config", "absent.json", "build"], "absent.json"),
    ],
)
def test_a_slip_of_the_keyboard_gets_one_line(arguments, advice):
    (line,) = stat418(*arguments, fails=True).splitlines()
    assert mentions(line, advice), line


@pytest.mark.parametrize(
    ("config", "advice"),
    [
        ({"show_hiden": True}, ("show_hiden", "show_hidden")),
        ({"show_hidden": "yes"}, ("show_hidden", "true", "false")),
        ({"score_threshold": 70}, ("score_threshold", "0.7")),
        ({"plugins": [{PLUGIN: {"limits": {"cell_secs": 3}}}]}, '"cell_seconds"'),
        ({"plugins": [{PLUGIN: {"limits": {"cell_seconds": -1}}}]}, ("cell_seconds", "0", "-1")),
        ({"plugins": [{PLUGIN: {"data_folder": "absent"}}]}, "absent"),
        ({"plugins": [{PLUGIN: {"libraries": ["-r other.txt"]}}]}, ("-r other.txt", "libraries")),
        ([], "object"),
    ],
)
def test_a_mistyped_setting_gets_one_line(config, advice, tmp_path):
    (tmp_path / FILE).write_text(json.dumps(config))
    (line,) = stat418_here(
        "--config", tmp_path / FILE, "audit", "updating", fails=True
    ).splitlines()
    assert mentions(line, advice), line


def test_a_name_that_the_terminal_cannot_print_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    (tmp_path / "Zoë.ipynb").touch()
    assert "Zo?.ipynb" in stat418(
        "grade", "likelihood", tmp_path, "-o", tmp_path / "out", "--unconfined"
    )


def test_the_settings_file_spells_out_the_defaults():
    assert load_settings(ROOT / FILE) == Settings()
    assert json.loads((ROOT / FILE).read_text())["plugins"][0][PLUGIN]["limits"] == asdict(Limits())


def test_settings_survive_the_zip_and_notepad(tmp_path):
    settings = Settings({"points_possible": 10}, Limits(cell_seconds=5), None, ("arviz>=0.2, <2",))
    (tmp_path / FILE).write_text(dump_settings(settings), encoding="utf-8-sig", newline="\r\n")
    assert load_settings(tmp_path / FILE) == settings
