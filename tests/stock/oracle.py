"""Stock `otter run`, whose scores ours must equal."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from graders.settings import ROOT
from tests.commands import BIN

# Otter's own sample assignments, which are not part of this project.
SAMPLES = Path(os.environ.get("OTTER_SAMPLES", ROOT.parent / "shared/otter-samples"))


def otter_run(zip, submission):
    """Each question's score. It is empty if the notebook killed Otter's kernel."""
    with tempfile.TemporaryDirectory() as out:
        environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        command = [BIN / "otter", "run", "-a", zip, "-o", out, submission]
        subprocess.run(command, capture_output=True, env=environment)
        results = Path(out, "results.json")
        tests = json.loads(results.read_text())["tests"] if results.exists() else []
    return {test["name"]: test["score"] for test in tests if "score" in test}
