"""From a submission to its result: open it, run it confined, and judge its values."""
