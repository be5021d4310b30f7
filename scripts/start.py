"""Install EventMine into .venv, if that is not done yet, and open the app with the sample documents.

    python3 scripts/start.py [options of `eventmine app`]
    python3 scripts/start.py --install [EXTRA,EXTRA]      # only install

It needs nothing but Python, on any system. Where this Python is of the wrong version, it looks for another.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def supported_versions() -> list[str]:
    """ONNX Runtime has no wheels for Python 3.14 on Intel Macs, or before macOS 14."""
    macos = platform.mac_ver()[0]
    older_mac = macos and (platform.machine() == "x86_64" or int(macos.split(".")[0]) < 14)
    return ["3.11", "3.12", "3.13"] + ([] if older_mac else ["3.14"])


def interpreters(versions: list[str]) -> Iterator[list[str]]:
    """Commands that may start a Python, this one first."""
    yield [sys.executable]
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    for version in versions:
        yield [f"python{version}"]
        yield ["py", f"-{version}"]
        # pyenv's shims run only the chosen version, so its others are tried by path.
        yield from ([str(path)] for path in pyenv.glob(f"versions/{version}.*/bin/python"))


def version_of(python: list[str]) -> str:
    if not shutil.which(python[0]):
        return ""
    script = "import sys; print('%d.%d' % sys.version_info[:2])"
    return subprocess.run([*python, "-c", script], capture_output=True, text=True).stdout.strip()


def create_environment() -> None:
    versions = supported_versions()
    for python in interpreters(versions):
        version = version_of(python)
        if version in versions:
            print(f"Creating .venv with Python {version}", flush=True)
            subprocess.run([*python, "-m", "venv", str(VENV)], check=True)
            return
    sys.exit(
        f"EventMine needs Python {versions[0]} to {versions[-1]} on this machine, "
        f"and found only {platform.python_version()}. Install one, then run this again."
    )


def install(extras: str) -> None:
    """A file in .venv marks each set of extras as installed, until the requirements change."""
    requirements = ROOT / "requirements.txt"
    digest = hashlib.sha256(requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    marks = {VENV / ".installed", VENV / f".installed{'-' if extras else ''}{extras}"}
    if PYTHON.exists() and all(mark.exists() and mark.read_text() == digest for mark in marks):
        return

    # An environment that was cut short, as it is where Debian's python3-venv is missing, has no pip.
    if not (PYTHON.exists() and any(PYTHON.parent.glob("pip*"))):
        create_environment()
    project = f"{ROOT}[{extras}]" if extras else str(ROOT)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check"]
    subprocess.run([*pip, "--requirement", str(requirements), "--editable", project], check=True)
    for mark in marks:
        mark.write_text(digest)


def open_app(options: list[str]) -> int:
    command = [str(PYTHON), "-m", "eventmine", "app", "--samples", *options]
    if os.name != "nt":
        sys.stdout.flush()
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the app too, which then stops by itself
    return subprocess.run(command).returncode


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("--install", nargs="?", const="", metavar="EXTRAS", help="only install, with these extras")
    given, app_options = parser.parse_known_args()
    try:
        install(given.install or "")
    except subprocess.CalledProcessError:
        sys.exit("EventMine could not be installed, for the reason above.")
    return open_app(app_options) if given.install is None else 0


if __name__ == "__main__":
    sys.exit(main())
