"""Times a command, and watches the memory of each process that it starts."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    """`megabytes` holds samples of the resident size of the largest process."""

    seconds: float
    core_seconds: float
    megabytes: list[float]
    output: str

    @property
    def peak(self) -> float:
        return max(self.megabytes, default=0.0)

    @property
    def growth(self) -> float:
        """The peak over the peak of the run's first half."""
        return self.peak / max(self.megabytes[: len(self.megabytes) // 2 + 1])


def largest(process: psutil.Process) -> float:
    """The resident megabytes of the largest among a process and its descendants."""
    with suppress(psutil.NoSuchProcess):
        return max(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 2**20
    return 0.0


def processor_seconds(process: psutil.Process) -> float:
    """Of the process and its children, living or ended."""
    return sum(sum(member.cpu_times()[:4]) for member in (process, *process.children(recursive=True)))


def measure(*command: object, shown: bool = False) -> Usage:
    """With `shown`, the output is printed as it comes instead of being kept."""
    megabytes = []
    before, start = os.times(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(list(map(str, command)), stdout=None if shown else output, stderr=errors)
        watched = psutil.Process(process.pid)
        while process.returncode is None:
            megabytes.append(largest(watched))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
        seconds, after = time.perf_counter() - start, os.times()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
        used = after.children_user + after.children_system - before.children_user - before.children_system
        return Usage(seconds, used, megabytes, output.read())


def python(*arguments: object) -> Usage:
    return measure(sys.executable, *arguments)


def eventmine(*arguments: object) -> Usage:
    return python("-m", "eventmine", *arguments)
