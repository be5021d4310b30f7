"""Replace a folder all at once, and leave nothing behind if the process is killed meanwhile."""

import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from eventmine.formats.files import scratch
from eventmine.formats.files.output import writing_to

_PREFIX = ".saving-"
_ABANDONED_SECONDS = 3600  # far longer than any save takes


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Yield a path that does not exist yet. The folder that the caller makes there then takes `folder`'s place."""
    folder = folder.resolve()
    work = folder.with_name(_PREFIX + secrets.token_hex(8))
    with writing_to(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned(folder.parent)
        # A process cannot clear up after its own SIGKILL. This one does, once its input is closed.
        command = [sys.executable, "-I", "-S", scratch.__file__, str(work)]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, start_new_session=True
        ) as janitor:
            try:
                (work / scratch.OLD).mkdir(parents=True)
                yield work / "new"
                if folder.exists():
                    folder.rename(work / scratch.OLD / folder.name)
                (work / "new").rename(folder)
            finally:
                scratch.clear(work)
                janitor.kill()


def _clear_abandoned(parent: Path) -> None:
    """What a power cut left."""
    for work in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # another process may be clearing it too
            if time.time() - work.stat().st_mtime > _ABANDONED_SECONDS:
                scratch.clear(work)
