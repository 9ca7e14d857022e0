"""A progress bar that appears only after a delay."""

import sys
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Never, Self

if TYPE_CHECKING:
    from tqdm import tqdm

PROGRESS_DELAY_SECONDS = float("inf") if sys.platform == "emscripten" else 2.0  # Pyodide has no terminal
# Where one is set, it is called after each step in place of showing a bar. The website sets one.
progress_listener: ContextVar["Callable[[Progress], None] | None"] = ContextVar(
    "progress_listener", default=None
)


class Progress:
    """A context manager: call `advance` as work is completed. TQDM_DISABLE=1 hides the bar."""

    def __init__(self, description: str, total: int | None, unit: str) -> None:
        self.description, self.total, self.unit = description, total, unit
        self.completed = 0
        self._start_time: float | None = None  # set after the first step, which may include JIT compilation
        self._bar: tqdm[Never] | None = None

    def advance(self, amount: int = 1) -> None:
        """Add `amount` to the completed work, and show the bar once the delay has passed."""
        self.completed += amount
        if listener := progress_listener.get():
            listener(self)
        elif self._bar is not None:
            self._bar.update(amount)
        elif self._start_time is None:
            self._start_time = time.monotonic()
        elif time.monotonic() - self._start_time >= PROGRESS_DELAY_SECONDS:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self.description,
                total=self.total,
                initial=self.completed,
                unit=f" {self.unit}",
                unit_scale=True,
                leave=False,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
