"""The current state of a figure, and the operations that change it. No other figure state is mutable."""

import time
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from .._utils.validation import Array, as_integer
from ..drawing.handles import StateChanges
from ..drawing.scene import Scene
from ..figures import Data, EmptyFigureError, Figure
from ..figures.controls import Controls
from ..figures.spec import LAST_STEP
from .pointer import DragState, start_drag
from .settings import DATA_SETTINGS, format_call, get_default_settings, to_immutable, to_plain

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

DRAFT_SECONDS = 0.06  # computation time between two drafts
UNFOLDABLE_CONTROLS = ("eta", "margin", "order")


class FigureSession[State: DataclassInstance, Result]:
    """A figure and its current state, opened on `settings`.

    With `in_drafts`, a slow computation shows partial results, and the host must call `refine` for as long as
    `is_draft` is true.
    """

    result: Result | EmptyFigureError
    scene: Scene

    def __init__(self, figure: Figure[State, Result], in_drafts: bool = False, **settings: object) -> None:
        self.spec, self.in_drafts = figure, in_drafts
        self.current_state = figure.state
        self.version = 0  # incremented by every change, except a change of the step alone
        self.listeners: list[Callable[[], None]] = []  # called after every change
        self.drag_state: DragState | None = None
        self.folded: tuple[str, ...] = ()
        self.requested_step = LAST_STEP  # `step` is this, clamped to the length of the run
        self._drafts: Iterator[Result] | None = None
        self._cached_controls: tuple[State | None, Controls] = (None, {})
        self._setting_names = list(get_default_settings(figure))
        self.set(**settings)
        self.initial_state, self._initial_step = self.current_state, self.requested_step

    # Reading the state

    @property
    def last_step(self) -> int:
        """The last step of the animation, or 0 if there is no animation."""
        return getattr(self.result, "last_step", 0)

    @property
    def step(self) -> int:
        """The displayed step."""
        return min(self.requested_step, self.last_step)

    @property
    def data(self) -> Data | None:
        """The user's points and their display settings, or None if the figure takes no data."""
        return getattr(self.current_state, "own", None)

    @property
    def control_specs(self) -> Controls:
        """The controls for the current state."""
        if self._cached_controls[0] is not self.current_state:
            self._cached_controls = self.current_state, self.spec.controls(self.current_state)
        return self._cached_controls[1]

    @property
    def state(self) -> dict[str, Any]:
        """Plain values that reopen the current picture when they are passed as keywords."""
        return {name: to_plain(self[name]) for name in self._setting_names}

    def __getitem__(self, name: str) -> Any:
        if name == "step":  # a draft's last step is not the run's
            return self.requested_step if self.is_draft else self.step
        if name in DATA_SETTINGS and self.data:
            value = getattr(self.data, name)
            return None if value is False and name == "edited" else value
        if name in self.control_specs:
            return self.control_specs[name].value
        return to_plain(vars(self.current_state)[name])

    @property
    def code(self) -> str:
        """The Python expression that reopens the current state."""
        return format_call(self.spec.call, self.spec.arguments, self.state)

    @property
    def sentence(self) -> str:
        """The caption of the current picture."""
        return self.scene.sentence

    def __repr__(self) -> str:
        return self.sentence

    # Changing the state

    def set(self, **changes: object) -> None:
        """Apply all of `changes`, and draw once. If that raises an exception, the state is unchanged."""
        self._validate_names(changes)
        self.apply_changes(changes)

    def restore(self, settings: StateChanges) -> None:
        """Apply `settings` to the initial state instead of the current one."""
        self._validate_names(settings)
        self._commit_state(*self._derive_state(self.initial_state, settings))

    def reset(self) -> None:
        """Return to the initial state."""
        self._commit_state(self.initial_state, self._initial_step)

    def fold(self, *control_names: str) -> Self:
        """Move the controls in `control_names` under "More controls", and return this figure."""
        foldable = [name for name in self.control_specs if name not in UNFOLDABLE_CONTROLS]
        for name in control_names:
            if name not in foldable:
                raise ValueError(f"control_names must be among {foldable}, got {name!r}.")
        self.folded = tuple(name for name in foldable if name in control_names)
        return self

    def play(self) -> Self:
        """Return this figure. Only a notebook's explorer plays when it is displayed."""
        return self

    def fork(self) -> Self:
        """Return a shallow copy with no listeners. Changes to its state do not affect this session."""
        forked = copy(self)
        forked.listeners = []
        return forked

    def find_changed_fields(self, other: Self) -> list[str]:
        """Return the state fields that differ from those of `other`, and "step" if the steps differ."""
        names = [field.name for field in fields(self.current_state)]
        changed = [n for n in names if getattr(self.current_state, n) != getattr(other.current_state, n)]
        return changed if self.requested_step == other.requested_step else [*changed, "step"]

    def apply_changes(self, changes: StateChanges) -> None:
        """Apply `changes` from a handle or a button, which may include internal fields."""
        self._commit_state(*self._derive_state(self.current_state, changes))

    def _validate_names(self, settings: StateChanges) -> None:
        if unknown := sorted(settings.keys() - self._setting_names):
            raise ValueError(f"Unknown setting {unknown[0]!r}. Use one of {self._setting_names}.")

    def _derive_state(self, state: State, changes: StateChanges) -> tuple[State, int]:
        """Apply `changes` and the changes that they imply to `state`. Return it and the requested step."""
        data_changes = {name: value for name, value in changes.items() if name in DATA_SETTINGS}
        if data_changes:
            state = replace(state, own=vars(state)["own"].apply_changes(data_changes))
        if self.spec.derive_changes:
            changes = self.spec.derive_changes(state, changes) | changes
        settings = {name: value for name, value in changes.items() if name not in (*DATA_SETTINGS, "step")}
        if settings:
            state = replace(state, **self._validate_values(state, settings))
        step = changes.get("step")
        return state, self.requested_step if step is None else _validate_step(step)

    def _validate_values(self, state: State, settings: StateChanges) -> StateChanges:
        """Return `settings` as immutable values, each validated by its control if it has one."""
        is_cached = state is self.current_state and self.version
        controls = self.control_specs if is_cached else self.spec.controls(state)
        validated = {}
        for name, value in settings.items():
            if name not in controls:
                validated[name] = value if name == "held" else to_immutable(to_plain(value))
            elif controls[name].limits != "measured":
                validated[name] = controls[name].validate_value(name, to_plain(value))
        return validated

    def _commit_state(self, state: State, requested_step: int) -> None:
        """Compute and draw `state`, and store it only if both succeed."""
        is_new = state is not self.current_state or not self.version
        result, drafts = self._compute_result(state) if is_new else (self.result, self._drafts)
        last_step = getattr(result, "last_step", 0)
        scene = self._draw_scene(state, result, min(requested_step, last_step))
        self.current_state, self.result, self._drafts, self.scene = state, result, drafts, scene
        # A figure at its last step stays at the last step when the length of the run changes.
        self.requested_step = LAST_STEP if requested_step >= last_step and not drafts else requested_step
        self.version += is_new
        for listener in self.listeners:
            listener()

    def _compute_result(self, state: State) -> tuple[Result | EmptyFigureError, Iterator[Result] | None]:
        try:
            if self.in_drafts and self.spec.drafts:
                return _advance_drafts(self.spec.drafts(state))
            return self.spec.compute(state), None
        except EmptyFigureError as error:
            return error, None

    @property
    def is_draft(self) -> bool:
        """Whether the result is partial."""
        return self._drafts is not None

    def refine(self) -> None:
        """Continue a partial computation for `DRAFT_SECONDS`, and show the new result."""
        if self._drafts:
            drafts, self._drafts = self._drafts, None
            self.result, self._drafts = _advance_drafts(drafts, self.result)
            self.version += 1
            self._commit_state(self.current_state, self.requested_step)

    # Drawing

    def draw_step(self, step: float) -> Scene:
        """Return the scene at `step`, which may be fractional, without changing the state."""
        return self._draw_scene(self.current_state, self.result, step)

    def _draw_scene(self, state: State, result: Result | EmptyFigureError, step: float) -> Scene:
        return result.scene if isinstance(result, EmptyFigureError) else self.spec.draw(state, result, step)

    # Buttons and the pointer

    def press_button(self, label: str) -> None:
        """Apply the changes of the figure's button with this `label`."""
        if not isinstance(self.result, EmptyFigureError):
            self.apply_changes(self.spec.buttons[label](self.current_state, self.result, self.step))

    def handle_pointer(self, event: Literal["down", "move", "up"], position: Array) -> None:
        """Apply a pointer `event` at `position`, in page coordinates."""
        changes = None
        if event == "down":
            self.drag_state = start_drag(self.scene, position)
            changes = self.drag_state.press_handle() if self.drag_state else None
        elif event == "move" and self.drag_state:
            changes = self.drag_state.move_handle(position)
        elif event == "up":
            self.drag_state = None
            changes = {"held": None} if getattr(self.current_state, "held", None) else None
        if changes:
            self.apply_changes(changes)


def _advance_drafts[Draft](
    drafts: Iterator[Draft], latest: Any = None
) -> tuple[Draft, Iterator[Draft] | None]:
    """Consume `drafts` for `DRAFT_SECONDS`. Return the last draft or `latest`, and any remaining drafts."""
    deadline = time.monotonic() + DRAFT_SECONDS
    for latest in drafts:
        if time.monotonic() > deadline:
            return latest, drafts
    return latest, None


def _validate_step(step: Any) -> int:
    """Return `step` as an integer. A negative number is clamped to 0."""
    is_number = isinstance(step, int | float | np.number) and np.isfinite(step)
    return as_integer(max(0, int(step)) if is_number else step, "step", minimum=0)
