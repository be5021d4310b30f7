"""Installing: the start script, the pinned requirements and the wheel."""

import importlib.util
import os
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
PYTHONS = ["3.11", "3.12", "3.13", "3.14"]

# uv's name for each system, the oldest macOS that it must serve, and its Pythons.
SYSTEMS = {
    "Windows": ("x86_64-pc-windows-msvc", "", PYTHONS),
    "Intel Mac": ("x86_64-apple-darwin", "13.0", PYTHONS[:-1]),
    "ARM Mac 13": ("aarch64-apple-darwin", "13.0", PYTHONS[:-1]),
    "ARM Mac 14": ("aarch64-apple-darwin", "14.0", PYTHONS[-1:]),
    "x86 Linux": ("x86_64-manylinux_2_28", "", PYTHONS),
    "ARM Linux": ("aarch64-manylinux_2_28", "", PYTHONS),
}


@pytest.fixture
def start(tmp_path, monkeypatch):
    """The start script, for a project in a new folder, on a machine with no Python but those that a test adds."""
    spec = importlib.util.spec_from_file_location("start", ROOT / "scripts" / "start.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    script.ROOT, script.VENV, script.PYTHON = tmp_path, tmp_path / ".venv", tmp_path / ".venv" / "bin" / "python"
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).write_text("")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path))
    return script


def fake_python(path, version):
    """It answers as that version would, and logs its other commands in the file `commands` beside it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'#!/bin/sh\nif [ "$1" = -c ]; then echo {version}; else echo "$@" >>"{path.parent}/commands"; fi\n'
    )
    path.chmod(0o755)
    return str(path)


def test_an_unsupported_python_gets_a_clear_message(start, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", fake_python(tmp_path / "python3", "3.9"))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 to 3\.1[34] on this machine"):
        start.create_environment()


@pytest.mark.parametrize("place", ["python3.12", "versions/3.12.4/bin/python"])
def test_a_supported_python_is_found_beside_the_default(start, tmp_path, monkeypatch, capsys, place):
    monkeypatch.setattr(sys, "executable", fake_python(tmp_path / "python3", "3.9"))
    fake_python(tmp_path / place, "3.12")
    start.create_environment()
    assert "Creating .venv with Python 3.12" in capsys.readouterr().out
    assert (tmp_path / place).with_name("commands").read_text() == f"-m venv {tmp_path / '.venv'}\n"


@pytest.mark.parametrize(
    ("macos", "machine", "newest"),
    [("", "x86_64", "3.14"), ("15.1", "x86_64", "3.13"), ("13.6", "arm64", "3.13"), ("14.0", "arm64", "3.14")],
)
def test_older_macs_get_a_python_that_has_their_wheels(start, monkeypatch, macos, machine, newest):
    monkeypatch.setattr("platform.mac_ver", lambda: (macos, (), machine))
    monkeypatch.setattr("platform.machine", lambda: machine)
    assert start.supported_versions()[-1] == newest


def test_it_installs_again_only_when_more_is_needed(start, tmp_path):
    fake_python(start.PYTHON, "3.12")
    start.PYTHON.with_name("pip").touch()
    for extras in ("", "", "dev", "dev", ""):
        start.install(extras)
    (tmp_path / "requirements.txt").write_text("numpy")
    start.install("")

    projects = [line.split("--editable ")[1] for line in start.PYTHON.with_name("commands").read_text().splitlines()]
    assert projects == [f"{tmp_path}", f"{tmp_path}[dev]", f"{tmp_path}"]


@pytest.mark.index
@pytest.mark.parametrize("system", SYSTEMS)
def test_the_pins_are_complete_and_have_wheels(system):
    target, macos, pythons = SYSTEMS[system]
    pinned = {line.split(" ;")[0] for line in (ROOT / "requirements.txt").read_text().splitlines()}
    for python in pythons:
        command = [sys.executable, "-m", "uv", "pip", "compile", "requirements.txt", "pyproject.toml", "--quiet"]
        command += ["--only-binary", ":all:", "--python-platform", target, "--python-version", python]
        command += ["--no-header", "--no-annotate"]
        environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": macos}
        run = partial(subprocess.run, cwd=ROOT, env=environment, capture_output=True, text=True)
        result = run([*command, "--offline"])  # much quicker, once uv's cache knows the pins
        if result.returncode:
            result = run(command)
        assert result.returncode == 0, result.stderr

        resolved = set(result.stdout.split())
        assert resolved <= pinned
        has_scispacy = any(pin.startswith("scispacy==") for pin in resolved)
        assert has_scispacy == (python in ("3.11", "3.12") and system != "ARM Linux")


def test_every_dependency_is_pinned_within_its_range():
    pins = [Requirement(line) for line in (ROOT / "requirements.txt").read_text().splitlines()]
    versions = {
        pin.name: str(pin.specifier).removeprefix("==") for pin in pins if not pin.marker or pin.marker.evaluate()
    }
    assert not any(pin.url for pin in pins)
    assert "torch" not in versions
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        if not wanted.marker or wanted.marker.evaluate():
            assert versions[canonicalize_name(wanted.name)] in wanted.specifier


@pytest.fixture(scope="module")
def unpacked_wheel(tmp_path_factory):
    """With this as the working folder, the wheel is imported before the checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    [built] = folder.glob("*.whl")
    assert built.stat().st_size < 100_000_000, "PyPI takes no larger file"
    with ZipFile(built) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def test_the_wheel_holds_the_whole_product_under_one_name(unpacked_wheel):
    assert [path.name for path in unpacked_wheel.iterdir() if path.suffix != ".dist-info"] == ["eventmine"]

    script = "from eventmine.resources import resource; print(resource(''))"
    found = subprocess.run([sys.executable, "-c", script], cwd=unpacked_wheel, capture_output=True, text=True)
    resources = Path(found.stdout.strip())
    assert resources.is_relative_to(unpacked_wheel)
    for name in ("app.py", ".streamlit/config.toml", "pages/review.py", "db/env.py", "sample_docs/README.md"):
        assert (resources / name).read_bytes() == (ROOT / name).read_bytes()
    assert not list(resources.rglob("secrets.toml"))
    assert (resources.parent / "models" / "ge").is_dir()
    assert (resources.parent / "py.typed").is_file()


def test_spacy_finds_the_component_and_imports_little_for_it(unpacked_wheel):
    script = (
        "import sys, spacy; nlp = spacy.blank('en');"
        "print(*(name for name in sys.modules if name.count('.') == 1 and name.startswith('eventmine.')));"
        "nlp.add_pipe('eventmine'); print(nlp('TRAF2 binds to CD40.')._.events[0].type)"
    )
    imported, found = subprocess.check_output(
        [sys.executable, "-c", script], cwd=unpacked_wheel, text=True
    ).splitlines()
    light = {"annotations", "document", "errors", "schema", "spacy_component"}
    assert {name.removeprefix("eventmine.") for name in imported.split()} == light
    assert found == "Binding"
