"""A short name for some data, which is the same whichever libraries computed it."""

import hashlib
import json

from .stored import dumps


def digest(data: object) -> str:
    """Numbers are rounded first, since their last bits vary with the libraries."""
    rounded = json.loads(
        dumps(data),
        parse_float=lambda x: f"{round(float(x), 9) + 0:.7g}",
        parse_int=lambda x: f"{int(x):.7g}",
    )
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:10]
