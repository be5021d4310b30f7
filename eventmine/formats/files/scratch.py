"""Clears up after `swapping.py`. Run as a script, it waits until the process that started it has ended, however."""

import shutil
import sys
from pathlib import Path

OLD = "old"


def clear(scratch: Path) -> None:
    """Remove a scratch folder. If the swap got no further than moving the old folder in, put that back first."""
    for old in scratch.glob(f"{OLD}/*"):
        if not (scratch.parent / old.name).exists():
            old.rename(scratch.parent / old.name)
    shutil.rmtree(scratch, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()
    clear(Path(sys.argv[1]))
