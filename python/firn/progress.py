"""A line of progress for long calls, on a terminal or in a notebook."""

import sys
import time

_QUIET_S = 0.5
_WIDTH = 30


class ProgressLine:
    """It appears only once a call has lasted half a second."""

    def __init__(self) -> None:
        self._is_wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._start_s = time.monotonic()
        self._length = 0

    def __call__(self, share: float, label: str) -> None:
        if self._is_wanted and time.monotonic() - self._start_s > _QUIET_S:
            self._show(f"[{'#' * int(_WIDTH * share):.<{_WIDTH}}] {share:4.0%} {label}")

    def close(self) -> None:
        if self._length > 0:
            self._show("")

    def _show(self, line: str) -> None:
        print(f"\r{line:<{self._length}}\r", end="", file=sys.stderr, flush=True)
        self._length = len(line)
