"""Long work that a page starts. It runs in a thread, so that a click, a reload or another page does not stop it."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from time import monotonic
from typing import Any

import streamlit as st

from eventmine.progress import Progress
from eventmine.ui.text import plain


class PageTask:
    """One curator's task of one kind; every page run that names it gets the same one."""

    def __init__(self) -> None:
        self._future: Future[Any] | None = None
        self._progress, self._started = ("", 0.0), 0.0

    @property
    def running(self) -> bool:
        return self._future is not None and not self._future.done()

    def start(self, work: Callable[[Progress], object]) -> None:
        """Start `work` unless some is running, and run the page again."""
        if not self.running:
            self._progress, self._started = ("Starting", 0.0), monotonic()
            self._future = Future()
            Thread(target=self._run, args=(work, self._future), daemon=True).start()
            wait([self._future], timeout=0.3)  # quick work needs no progress bar
        st.rerun()

    def outcome(self) -> Any:
        """Show the progress of running work. Return the result, or raise the failure, once; otherwise None."""
        if self.running:
            self._watch()
            return None
        future, self._future = self._future, None
        return future.result() if future else None

    def _run(self, work: Callable[[Progress], object], future: Future[Any]) -> None:
        def report(stage: str, fraction: float) -> None:
            self._progress = (stage, fraction)

        try:
            future.set_result(work(report))
        except Exception as error:
            future.set_exception(error)

    @st.fragment(run_every=0.3)
    def _watch(self) -> None:
        if not self.running:
            st.rerun()
        stage, fraction = self._progress
        show_progress(f"{stage} ({monotonic() - self._started:.0f} s)", fraction)


_TASKS: dict[tuple[str, str], PageTask] = {}


def task(curator: str, kind: str) -> PageTask:
    return _TASKS.setdefault((curator, kind), PageTask())


def show_progress(stage: str, fraction: float) -> None:
    st.progress(min(max(fraction, 0.0), 1.0), plain(stage))
