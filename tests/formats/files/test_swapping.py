import os
import subprocess
import sys
import time

import pytest

from eventmine.formats.files.swapping import replacing_folder
from tests.formats.examples import save

SAVING = """
import sys, time
from pathlib import Path
from eventmine.formats.files.swapping import replacing_folder

with replacing_folder(Path(sys.argv[1])) as new:
    new.mkdir()
    print(flush=True)
    time.sleep(600)
"""


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    save(tmp_path, {"model/old": b""})
    with pytest.raises(ZeroDivisionError), replacing_folder(tmp_path / "model") as new:
        save(new, {"half": b""})
        raise ZeroDivisionError
    assert listing(tmp_path) == ["model", "model/old"]
    with replacing_folder(tmp_path / "model") as new:
        save(new, {"new": b""})
    assert listing(tmp_path) == ["model", "model/new"]


def test_a_kill_leaves_no_scratch_folder(tmp_path):
    save(tmp_path, {"model/old": b""})
    with subprocess.Popen([sys.executable, "-c", SAVING, tmp_path / "model"], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert list(tmp_path.glob(".saving-*"))
        process.kill()
    deadline = time.monotonic() + 120
    while list(tmp_path.glob(".saving-*")) and time.monotonic() < deadline:
        time.sleep(0.02)
    assert listing(tmp_path) == ["model", "model/old"]


def test_the_next_save_puts_back_what_a_power_cut_left_half_swapped(tmp_path):
    save(tmp_path, {".saving-1/old/first/weights": b""})
    os.utime(tmp_path / ".saving-1", (0, 0))
    with replacing_folder(tmp_path / "second") as new:
        new.mkdir()
    assert listing(tmp_path) == ["first", "first/weights", "second"]
