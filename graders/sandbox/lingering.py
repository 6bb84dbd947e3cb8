"""Tells the judge which of the student's functions a long step is stuck in.

Once one has run out of time, the judge can stop it early wherever else it is called from.
"""

import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from types import FrameType


def report_lingering(seconds: float, folder: Path, report: Callable[[str], None]) -> None:
    """From now on, names the innermost call of theirs that has lasted that much CPU time."""
    main, their_files = threading.get_ident(), ("<cell", str(folder))

    def watch() -> None:
        began: dict[FrameType, float] = {}  # the innermost first
        while True:
            time.sleep(min(0.1, seconds / 2))
            now, earlier, began = time.process_time(), began, {}
            frame: FrameType | None = sys._current_frames().get(main)
            while frame:
                code = frame.f_code
                if code.co_filename.startswith(their_files) and code.co_name.isidentifier():
                    began[frame] = earlier.get(frame, now)
                frame = frame.f_back
            if stuck := next((each for each, then in began.items() if now - then > seconds), None):
                report(f"{Path(stuck.f_code.co_filename).name} {stuck.f_code.co_name}")

    threading.Thread(target=watch, daemon=True).start()
