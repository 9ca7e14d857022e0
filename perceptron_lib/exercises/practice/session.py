"""The state of a student's practice, and how each action changes it. The state is JSON, which a host stores.

A question is rebuilt from its random id. Nothing here takes a worksheet's seed, or a student's own points.
"""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from random import Random, SystemRandom
from typing import Any, Self

from ..attempts.history import Attempt
from ..feedback.verdict import CheckFailure, Verdict
from ..homework.notation import Notation
from .question import PracticeQuestion, Step
from .topics import TOPICS

SESSION_VERSION = 1
EXAM_MODE = "exam"
MODES = (*TOPICS, EXAM_MODE)
RECENT_RESULT_COUNT = 3  # of each topic, which decide an exam's extra questions
MAX_EXTRA_QUESTION_COUNT = 4

type History = Mapping[str, Sequence[Attempt]]  # by topic, oldest first


def plan_exam(history: History, rng: Random) -> list[str]:
    """Return an exam's topics in random order: each one once, and again for its recent wrong results."""
    wrong_topics = [
        topic
        for topic in TOPICS
        for attempt in history.get(topic, [])[-RECENT_RESULT_COUNT:]
        if attempt["status"] != "right"
    ]
    topics = [*TOPICS, *rng.sample(wrong_topics, min(len(wrong_topics), MAX_EXTRA_QUESTION_COUNT))]
    return rng.sample(topics, len(topics))


def _create_question_id() -> str:
    return secrets.token_hex(8)


@dataclass
class Session:
    """The position in one topic's question, or in an exam."""

    mode: str  # one of MODES
    topics: list[str]  # of each question, in order; only an exam has several
    results: list[bool] = field(default_factory=list)  # for each finished question, whether it was right
    question_index: int = 0
    question_id: str = field(default_factory=_create_question_id)
    step_index: int = 0
    is_wrong: bool = False  # whether any step was wrong or revealed
    diagnoses: list[str] = field(default_factory=list)

    @classmethod
    def start(cls, mode: str, history: History) -> Self:
        """Return a session at the first question of `mode`. `history` weights an exam's topics."""
        if mode not in MODES:
            raise ValueError(f"topic must be one of {MODES}, got {mode!r}.")
        return cls(mode, plan_exam(history, SystemRandom()) if mode == EXAM_MODE else [mode])

    @classmethod
    def from_json(cls, stored: object) -> Self | None:
        """Return the session that `to_json` gave as `stored`, or None if `stored` is anything else."""
        match stored:
            case {
                "format": version,
                "mode": str(mode),
                "topics": list(topics),
                "results": list(results),
                "question_index": int(index),
                "question_id": str(question_id),
                "step_index": int(step_index),
                "is_wrong": bool(is_wrong),
                "diagnoses": list(diagnoses),
            } if (
                version == SESSION_VERSION
                and mode in MODES
                and all(isinstance(name, str) for name in (*topics, *diagnoses))
                and set(topics) <= TOPICS.keys()
                and 0 <= index < len(topics)
                and len(results) in (index, index + 1)
                and step_index >= 0
                and re.fullmatch("[0-9a-f]{16}", question_id)
            ):
                results = list(map(bool, results))
                return cls(mode, topics, results, index, question_id, step_index, is_wrong, list(diagnoses))
        return None

    def to_json(self) -> dict[str, Any]:
        """Return the session as JSON. The key "version" belongs to the website's store."""
        return {"format": SESSION_VERSION, **asdict(self)}

    @property
    def topic(self) -> str:
        """The topic of the current question."""
        return self.topics[self.question_index]

    @property
    def is_question_finished(self) -> bool:
        """Whether every step has been answered or revealed."""
        return len(self.results) > self.question_index

    @property
    def is_finished(self) -> bool:
        """Whether the last question is finished."""
        return len(self.results) == len(self.topics)

    @property
    def attempt(self) -> Attempt | None:
        """The question's one attempt, which exists from its first wrong step or else from its end."""
        if not (self.is_wrong or self.is_question_finished):
            return None
        status = "wrong" if self.is_wrong else "right"
        return {"id": self.question_id, "status": status, "diagnoses": self.diagnoses}

    def generate_question(self, notation: Notation) -> PracticeQuestion:
        """Return the current question in `notation`. It is the same on every call."""
        return TOPICS[self.topic].generate(Random(f"practice:{self.question_id}"), notation)

    def get_step(self, question: PracticeQuestion) -> Step:
        """Return the current step of `question`. A stored index past its end gives the last."""
        return question.steps[min(self.step_index, len(question.steps) - 1)]

    def check_step(self, question: PracticeQuestion, answers: Sequence[str]) -> Verdict:
        """Check `answers` to the current step of `question`, and move on if they are right."""
        step = self.get_step(question)
        fields = zip(step.fields, answers, strict=True)
        if blank_labels := [f"“{item.label}”" for item, answer in fields if not answer.strip()]:
            return Verdict("not attempted", f"Fill in {' and '.join(blank_labels)}.")
        try:
            step.check(*answers)
        except CheckFailure as failure:
            self.is_wrong |= failure.verdict.status == "wrong"
            self.diagnoses = list(dict.fromkeys([*self.diagnoses, *failure.verdict.diagnoses]))
            return failure.verdict
        self._advance_steps(question, 1)
        return Verdict("right", "")

    def reveal_steps(self, question: PracticeQuestion, step_count: int) -> None:
        """Give up the next `step_count` steps of `question`, which then counts as wrong."""
        self.is_wrong = True
        self._advance_steps(question, step_count)

    def _advance_steps(self, question: PracticeQuestion, step_count: int) -> None:
        self.step_index = min(self.step_index + step_count, len(question.steps))
        if self.step_index == len(question.steps):
            self.results.append(not self.is_wrong)

    def start_next_question(self, history: History) -> "Session":
        """Return the session at the next question, which after an exam's last is that of a new exam."""
        if self.is_finished:
            return Session.start(self.mode, history)
        return Session(self.mode, self.topics, self.results, self.question_index + 1)
