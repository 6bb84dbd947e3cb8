"""From replies to a result: verdicts, credit and follow-through."""
