"""The result of a check, and its text and HTML representations."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Literal

from ...drawing import Scene, svg
from ...drawing.style import GREEN, GREY, ORANGE
from ..attempts.history import Submission

if TYPE_CHECKING:
    from matplotlib.figure import Figure

type VerdictStatus = Literal["right", "wrong", "error", "not attempted"]
type Picture = Callable[[], Scene | None]  # evaluated only when the verdict is displayed

HEADINGS = {
    "right": "✓ Right.",
    "wrong": "✗ Not yet.",
    "error": "✗ It did not run.",
    "not attempted": "This one is not attempted yet.",
}
BORDER_COLORS = {"right": GREEN, "wrong": ORANGE, "error": ORANGE, "not attempted": GREY}


@dataclass(frozen=True, repr=False)
class Note:
    """A hint or a solution."""

    heading: str
    text: str
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}\n{self.code}".strip()

    def render_html(self, border_color: str = GREY, image_html: str = "") -> str:
        """Return the note as escaped HTML, followed by `image_html`."""
        text = f'<div style="white-space:pre-wrap"><b>{escape(self.heading)}</b> {escape(self.text)}</div>'
        code = f'<pre style="margin:6px 0 0;padding:0;white-space:pre-wrap">{escape(self.code)}</pre>'
        style = (
            f"border-left:4px solid {border_color};padding:4px 12px;margin:2px 0;"
            "max-width:52em;font-size:14px;line-height:1.45"
        )
        # The *_ignore classes stop MathJax from typesetting dollar signs in a student's text.
        return (
            '<div class="pl-note tex2jax_ignore mathjax_ignore" '
            f'style="{style}">{text}{code if self.code else ""}{image_html}</div>'
        )

    def _repr_html_(self) -> str:
        return self.render_html()


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of `check`. It is truthy only if the answer is right."""

    status: VerdictStatus
    message: str
    diagnoses: tuple[str, ...] = ()  # names of the misconceptions that explain every result
    example: str = ""  # the first failing input, with the expected and actual results
    picture: Picture | None = None
    help: tuple[Note, ...] = ()  # the hints, then the solution
    exercise: str = ""  # the name that was passed to `check`
    answers: tuple[object, ...] = field(default=(), compare=False)  # the other arguments of `check`

    def __bool__(self) -> bool:
        return self.status == "right"

    @property
    def heading(self) -> str:
        """The status, as shown to the student."""
        return HEADINGS[self.status]

    @property
    def scene(self) -> Scene | None:
        """A drawing of the answer, if the exercise has one."""
        return self.picture() if self.picture else None

    @property
    def figure(self) -> "Figure | None":
        """`scene`, rendered by matplotlib."""
        from ...drawing.matplotlib_renderer import render_figure

        return render_figure(scene) if (scene := self.scene) else None

    def __repr__(self) -> str:
        return repr(Note(self.heading, self.message, self.example))

    def html(self) -> str:
        """Return the verdict and its drawing as HTML."""
        image_html = f"<div>{svg.render_image_tag(scene)}</div>" if (scene := self.scene) else ""
        return Note(self.heading, self.message, self.example).render_html(
            BORDER_COLORS[self.status], image_html
        )

    def _ipython_display_(self) -> None:
        from .buttons import display_verdict

        notes = [note.render_html() for note in self.help]
        submission = Submission(self.exercise, self.answers, self.status, self.diagnoses)
        display_verdict(self.html(), repr(self), notes, submission)


class CheckFailure(Exception):
    """Raised by a checker to reject an answer. The arguments become the fields of `verdict`."""

    def __init__(
        self,
        message: str,
        *,
        diagnoses: tuple[str, ...] = (),
        example: str = "",
        picture: Picture | None = None,
        status: VerdictStatus = "wrong",
    ) -> None:
        super().__init__(message)
        self.verdict = Verdict(status, message, diagnoses, example, picture)
