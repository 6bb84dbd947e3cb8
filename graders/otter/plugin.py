"""Grades for `otter run`, which ignores the zip's scripts but loads its plugins."""

import json
import shutil
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin

from graders.checks.model.key import load_key
from graders.errors import UserError
from graders.intake.files import uploads_in
from graders.marking.engine import Engine
from graders.marking.handouts import decided_by_setting
from graders.otter.adapter import to_otter
from graders.otter.package import FINGERPRINT, KEY, OURS, fingerprint
from graders.sandbox.installed import require_libraries
from graders.settings import FILE, load_settings

EMPTY_NOTEBOOK = '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'


class Stat418(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        submitted = Path(self.submission_path)
        folder, source = submitted.parent, Path(config.autograder_dir, "source")
        text = (source / KEY).read_text(encoding="utf-8")
        if (source / FINGERPRINT).read_text(encoding="utf-8") != fingerprint():
            name = json.loads(text)["name"]  # only the engine that wrote a key can read the rest
            raise SystemExit(f"This zip was built by another version: run `stat418 build {name}`.")
        key = load_key(text)
        added_by_otter = (f"{Path(OURS).name}/", "tests/", "__init__.py")
        uploads = [file for file in uploads_in(folder) if not file.name.startswith(added_by_otter)]
        try:
            settings = load_settings(source / FILE)
            require_libraries(settings)
            with Engine(settings.limits, single=True) as engine:
                result = engine.grade(key, uploads)
        except UserError as error:
            raise SystemExit(str(error)) from None
        result = decided_by_setting(key, result, settings.earlier_handouts)
        self.results = to_otter(key, result)
        if result.held:  # Otter's own summary would not say why
            print(self.results.output)

        # Otter now starts a kernel here, unconfined, and unpickles any log: leave it nothing.
        for path in folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        submitted.write_text("" if submitted.suffix == ".py" else EMPTY_NOTEBOOK)

    def after_grading(self, results: Any) -> None:
        vars(results).update(vars(self.results))
