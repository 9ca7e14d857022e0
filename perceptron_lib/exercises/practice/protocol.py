"""The one request that both hosts pass from `explore/web/practice.js`, and its response."""

from typing import Any, Literal, NotRequired, TypedDict

from ..._utils.course_file import Convention
from ..attempts.history import Attempt
from ..homework.notation import Notation
from .session import EXAM_MODE, History, Session
from .view import QuestionRenderer, build_menu, render_text


class Request(TypedDict):
    """An action on `session`, which is the stored or last returned `Session.to_json()`."""

    action: Literal["open", "start", "check", "reveal-step", "reveal-answer", "next"]
    session: object
    mode: NotRequired[str]  # for "start"
    answers: NotRequired[list[str]]  # for "check", one for each field


class Response(TypedDict):
    """What to show and to store. `attempt` belongs to `topic`, and replaces any attempt with its id."""

    menu: list[dict[str, str]]
    session: dict[str, Any] | None
    question: dict[str, Any] | None
    topic: str | None
    attempt: Attempt | None


def handle_request(request: Request, history: History, convention: Convention, is_themed: bool) -> Response:
    """Apply `request`, given the attempts in `history`. If `is_themed`, pictures follow the colour scheme."""
    action, session = request["action"], Session.from_json(request["session"])
    if action == "start":
        # A stray tap on the exam's own button must not discard it.
        if not (session and session.mode == request["mode"] == EXAM_MODE and not session.is_finished):
            session = Session.start(request["mode"], history)
    elif session is None:
        return Response(menu=build_menu(history), session=None, question=None, topic=None, attempt=None)
    elif action == "next" and session.is_question_finished:
        session = session.start_next_question(history)

    notation = Notation(convention)
    question, previous_attempt = session.generate_question(notation), session.attempt
    renderer, feedback_html = QuestionRenderer(session, question, notation, is_themed), ""
    match None if session.is_question_finished else action:
        case "check":
            feedback_html = renderer.render_verdict(session.check_step(question, request["answers"]))
        case "reveal-step":
            feedback_html = f"<p>{render_text(session.get_step(question).explanation)}</p>"
            session.reveal_steps(question, 1)
        case "reveal-answer":
            session.reveal_steps(question, len(question.steps))

    attempt = session.attempt if session.attempt != previous_attempt else None
    if attempt:
        others = [other for other in history.get(session.topic, []) if other["id"] != attempt["id"]]
        history = {**history, session.topic: [*others, attempt]}
    return Response(
        menu=build_menu(history),
        session=session.to_json(),
        question=renderer.build_view(feedback_html),
        topic=session.topic,
        attempt=attempt,
    )
