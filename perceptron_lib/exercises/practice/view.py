"""Render a session for `explore/web/practice.js`. Values whose key ends in "Html" are escaped here."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from html import escape
from typing import Any

from ...drawing import Scene, svg
from ..feedback.verdict import Verdict
from ..homework.markup import convert_to_html
from ..homework.notation import Notation
from .question import PracticeQuestion
from .session import EXAM_MODE, History, Session
from .topics import TOPICS

EXAM_TITLE = "Mixed exam"
TALLY_LENGTH = 10  # the number of recent results that a topic's button counts


def render_text(text: str) -> str:
    """Return `text` as HTML with MathML. Punctuation stays on the line of the formula that it follows."""
    html = convert_to_html(_split_formulas(text))
    return re.sub(r"<math>.*?</math>[,.?]?", r'<span class="pl-formula">\g<0></span>', html)


def _split_formulas(text: str) -> str:
    """End each long formula in `text` before each "=", since a browser cannot break a line inside MathML."""
    return re.sub(
        r"\$[^$]+\$", lambda match: match[0].replace(" = ", "$ $= ") if len(match[0]) > 24 else match[0], text
    )


def build_menu(history: History) -> list[dict[str, str]]:
    """Return the name, title and recent results of each mode, from `history`."""
    entries = []
    for name, topic in TOPICS.items():
        statuses = [attempt["status"] for attempt in history.get(name, [])]
        recent = statuses[-TALLY_LENGTH:]
        total = f"the last {len(recent)}" if len(statuses) > len(recent) else len(recent)
        tally = f"{recent.count('right')} of {total} right" if recent else "Not tried yet"
        entries.append({"mode": name, "title": topic.title, "note": tally})
    return [*entries, {"mode": EXAM_MODE, "title": EXAM_TITLE, "note": "All five topics"}]


class QuestionRenderer:
    """Renders `question` at the position of `session`. If `is_themed`, pictures follow the colour scheme."""

    def __init__(
        self, session: Session, question: PracticeQuestion, notation: Notation, is_themed: bool
    ) -> None:
        self.session, self.question, self.notation, self.is_themed = session, question, notation, is_themed

    def build_view(self, feedback_html: str) -> dict[str, Any]:
        """Return the question, with `feedback_html` on the last action."""
        session, is_finished = self.session, self.session.is_question_finished
        title = TOPICS[session.topic].title
        if session.mode == EXAM_MODE:
            title = f"Question {session.question_index + 1} of {len(session.topics)}: {title}"
        is_exam_over = session.mode == EXAM_MODE and session.is_finished
        return {
            "title": title,
            "textHtml": f"<p>{render_text(self.question.text)}</p>"
            f'<p class="pl-practice-convention">{render_text(self.notation.describe_convention())}</p>',
            "progressHtml": self._render_progress(),
            "step": None if is_finished else self._build_step(),
            "feedbackHtml": feedback_html + (self._render_exam_result() if is_exam_over else ""),
            "solutionHtml": self._render_solution() if is_finished else "",
            "nextLabel": "Start another exam" if is_exam_over else "Next question",
        }

    def render_verdict(self, verdict: Verdict) -> str:
        """Return the feedback on a checked step."""
        message = self.notation.translate_symbols(verdict.message)
        if verdict and self.session.is_question_finished:
            message = (
                "That completes the question."
                if self.session.is_wrong
                else "Every step was right first time."
            )
        heading = "" if verdict.status == "not attempted" else f"<b>{escape(verdict.heading)}</b> "
        pictures = self._render_pictures([scene]) if (scene := verdict.scene) else ""
        return f'<p data-status="{verdict.status}">{heading}{escape(message)}</p>{pictures}'

    def _build_step(self) -> dict[str, Any]:
        step = self.session.get_step(self.question)
        return {
            "id": f"{self.session.question_id}-{self.session.step_index}",
            "promptHtml": render_text(step.prompt),
            "pictureHtml": self._render_pictures([step.draw()]) if step.draw else "",
            "fields": [asdict(field) for field in step.fields],
            "canReveal": step is not self.question.steps[-1],
            "noun": "row" if self.question.columns else "step",
        }

    def _render_progress(self) -> str:
        """Return the finished steps, as a table or as a list. A finished question's list is its solution."""
        steps = self.question.steps[: self.session.step_index]
        if not steps or (self.session.is_question_finished and not self.question.columns):
            return ""
        if not self.question.columns:
            return _render_list(step.explanation for step in steps)
        header = "".join(f'<th scope="col">{escape(column)}</th>' for column in self.question.columns)
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in step.row) for step in steps)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table><thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>"

    def _render_solution(self) -> str:
        return _render_list(self.question.working) + self._render_pictures(self.question.draw())

    def _render_exam_result(self) -> str:
        topics, results = self.session.topics, self.session.results
        titles = dict.fromkeys(
            TOPICS[topic].title for topic, is_right in zip(topics, results, strict=True) if not is_right
        )
        advice = f" To revise: {', '.join(titles).lower()}." if titles else " Well done."
        summary = f"{sum(results)} of {len(results)} right first time.{advice}"
        return f"<p><b>End of the exam:</b> {escape(summary)}</p>"

    def _render_pictures(self, scenes: Sequence[Scene]) -> str:
        figures = (
            f'<figure><img src="{svg.render_data_url(scene, self.is_themed)}" alt="A plot of the points">'
            f"<figcaption>{escape(scene.sentence)}</figcaption></figure>"
            for scene in scenes
        )
        return f'<div class="pl-practice-pictures">{"".join(figures)}</div>'


def _render_list(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{render_text(line)}</li>' for line in lines)}</ul>"
