"""What every page that carries its own scripts and data needs."""

import json
from pathlib import Path

FOLDER = Path(__file__).parent


def script_json(value: object) -> str:
    """JSON for the inside of a script element, where a `<` could end the script or start a comment."""
    return json.dumps(value).replace("<", "\\u003c")
