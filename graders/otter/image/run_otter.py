"""Grades the submission in the folder that holds this file's folder."""

import gc
import sys
from pathlib import Path

if __name__ == "__main__":
    gc.disable()  # this process is brief, and spends most of its time importing
    source = Path(__file__).resolve().parent
    sys.path.insert(0, str(source / "files" / "stat418"))
    from graders.otter.container import main

    main(source.parent)
    gc.freeze()  # or Python would collect it all on the way out
