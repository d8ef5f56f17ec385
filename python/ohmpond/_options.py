"""Long calls: their progress, and Ctrl-C."""

import math
import sys
import time
from collections.abc import Callable
from typing import Any

from ._library import InputError, c_string, call, ffi

Progress = bool | Callable[[int, int], object] | None
"""A bool shows or hides a bar. None shows it in a terminal or notebook. A function gets (done, total)."""

_BAR_WIDTH, _FIRST_SECONDS, _REDRAW_SECONDS, _MOST_THREADS = 30, 1.0, 0.2, 4096


def _is_interactive() -> bool:
    return sys.stderr is not None and ("ipykernel" in sys.modules or sys.stderr.isatty())


class _Bar:
    due, line = math.inf, ""

    def start(self) -> None:
        self.due, self.line = time.monotonic() + _FIRST_SECONDS, ""

    def __call__(self, done: int, total: int) -> None:
        if total and time.monotonic() >= self.due:
            self.due = time.monotonic() + _REDRAW_SECONDS
            self.line = f"[{'#' * (_BAR_WIDTH * done // total):{_BAR_WIDTH}}] {done} of {total}"
            print(f"\r{self.line}", end="", file=sys.stderr, flush=True)

    def erase(self) -> None:
        if self.line:
            print(f"\r{'':{len(self.line)}}\r", end="", file=sys.stderr, flush=True)


class Options:
    """An ohp_options whose callback enters Python, which is when Python handles a signal."""

    def __init__(self, threads: int | None, progress: Progress, encoding: str | None = None) -> None:
        if threads is not None and not 1 <= threads <= _MOST_THREADS:
            raise InputError(f"threads: {threads} is not from 1 to {_MOST_THREADS}")
        self._bar = _Bar()
        shown = _is_interactive() if progress is None else progress
        report = progress if callable(progress) else self._bar if shown else None
        raised: list[BaseException] = []

        def go_on(_context: Any, done: int, total: int) -> bool:
            if report is not None:
                report(done, total)
            return not raised

        callback = ffi.callback("ohp_progress", go_on, False, lambda _type, value, _trace: raised.append(value))
        self._raised = raised
        self._fields = {"threads": threads or 0, "encoding": c_string(encoding), "progress": callback}
        self.pointer = ffi.new("ohp_options *", self._fields)

    def call(self, function: Any, *arguments: Any) -> None:
        self._bar.start()
        try:
            call(function, *arguments)
        finally:
            self._bar.erase()
            self.raise_pending()

    def raise_pending(self) -> None:
        """What the callback raised is the reason that the call stopped."""
        if self._raised:
            first = self._raised[0]
            self._raised.clear()
            raise first from None
