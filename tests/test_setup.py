"""Installing: the Makefile's choice of Python, the pinned requirements and the wheel."""

import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def make_venv(folder, *arguments, **options):
    command = ["make", "--file", ROOT / "Makefile", "--directory", folder, ".venv/bin/pip", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def fake_python(path, version):
    """It answers as that version would, and only says so when asked for an environment."""
    path.write_text(
        f"#!{sys.executable}\nimport sys\nsys.version_info = {version}\n"
        f"exec(sys.argv[2]) if sys.argv[1] == '-c' else print('Python {'.'.join(map(str, version))}')\n"
    )
    path.chmod(0o755)


def test_an_unsupported_python_gets_a_clear_message(tmp_path):
    fake_python(tmp_path / "python3", (3, 13, 0))
    result = make_venv(tmp_path, f"PYTHON={tmp_path / 'python3'}")
    assert result.returncode != 0
    assert "needs Python 3.11 or 3.12, as scispaCy does, and found Python 3.13.0" in result.stderr


def test_a_supported_python_is_found_beside_the_default(tmp_path, monkeypatch):
    fake_python(tmp_path / "python3", (3, 13, 0))
    fake_python(tmp_path / "python3.12", (3, 12, 99))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    monkeypatch.delenv("MAKEFLAGS", raising=False)
    monkeypatch.delenv("PYTHON", raising=False)
    assert "Creating .venv with Python 3.12.99" in make_venv(tmp_path).stdout


def test_every_dependency_is_pinned_within_its_range():
    pins = [Requirement(line) for line in (ROOT / "requirements.txt").read_text().splitlines()]
    versions = {
        pin.name: str(pin.specifier).removeprefix("==") for pin in pins if not pin.marker or pin.marker.evaluate()
    }
    assert not any(pin.url for pin in pins)
    assert "torch" not in versions
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert versions[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_wheel_holds_the_whole_product_under_one_name(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert [path.name for path in (tmp_path / "site").iterdir() if path.suffix != ".dist-info"] == ["eventmine"]

    # With the unpacked wheel as the working folder, it is imported before the checkout.
    script = "from eventmine.resources import resource; print(resource(''))"
    found = subprocess.run([sys.executable, "-c", script], cwd=tmp_path / "site", capture_output=True, text=True)
    resources = Path(found.stdout.strip())
    assert resources.is_relative_to(tmp_path)
    for name in ("app.py", ".streamlit/config.toml", "pages/review.py", "db/env.py", "sample_docs/README.md"):
        assert (resources / name).read_bytes() == (ROOT / name).read_bytes()
    assert not list(resources.rglob("secrets.toml"))
    assert (resources.parent / "models" / "ge").is_dir()
