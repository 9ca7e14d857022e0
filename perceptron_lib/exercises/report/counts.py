"""Count students by misconception and by question. No result holds a name, or text from a student's file."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..attempts.history import RIGHT_OUTCOMES, Work
from ..feedback.misconceptions import OPTION_PREFIX
from .catalogue import Catalogue


class MisconceptionCount(NamedTuple):
    """A misconception, and how many students showed it at least once."""

    name: str
    title: str
    student_count: int
    unresolved_count: int  # of those students, how many still have a question with it wrong
    explanations: list[str]  # for the question in which it was commonest
    subject_counts: dict[str, int]  # students by question, commonest first
    figure: str  # "page#id", or "" if the lesson has none


class QuestionCount(NamedTuple):
    """The numbers of students, for an exercise or a prediction."""

    recorded: int  # whose files show whether they tried it
    tried: int
    right_at_first: int
    right_in_the_end: int
    first_unknown: int  # of those who were right in the end, how many have no record of their first attempt
    first_choices: dict[str, int]  # the wrong ones, by letter, commonest first


class PracticeCount(NamedTuple):
    """The totals for a practice topic."""

    student_count: int
    question_count: int
    right_count: int


class ClassCounts(NamedTuple):
    """Everything that the projected view shows. The dicts are keyed by id, in the course's order."""

    student_count: int
    misconceptions: list[MisconceptionCount]
    exercises: dict[str, QuestionCount]
    predictions: dict[str, QuestionCount]
    practice: dict[str, PracticeCount]


def count_class(works: Sequence[Work], catalogue: Catalogue) -> ClassCounts:
    """Return the counts in `works`, which has an entry for each student."""
    counts = ClassCounts(len(works), count_misconceptions(works, catalogue), {}, {}, {})
    for subject, question in catalogue["questions"].items():
        kind, _, name = subject.partition(":")
        if kind == "practice":
            counts.practice[name] = count_practice(works, subject)
        else:
            table = counts.exercises if kind == "exercise" else counts.predictions
            table[name] = count_question(works, subject, list(question["options"]))
    return counts


def count_misconceptions(works: Sequence[Work], catalogue: Catalogue) -> list[MisconceptionCount]:
    """Return the misconceptions in `works`, which has an entry for each student, commonest first."""
    # By title, and by subject too for a wrong option. Then the indices of students, by subject and name.
    students: dict[tuple[str, str], dict[tuple[str, str], set[int]]] = defaultdict(lambda: defaultdict(set))
    unresolved: dict[tuple[str, str], set[int]] = defaultdict(set)
    for subject, question in catalogue["questions"].items():
        for index, work in enumerate(works):
            attempts = work.attempts.get(subject, [])
            deciding_attempts = attempts[-1:] if subject.startswith("practice:") else attempts
            is_resolved = any(attempt["status"] == "right" for attempt in deciding_attempts)
            names = {name for attempt in attempts for name in attempt["diagnoses"]}
            for name in sorted(names & question["explanations"].keys()):
                key = (
                    question["explanations"][name]["title"],
                    subject if name.startswith(OPTION_PREFIX) else "",
                )
                students[key][subject, name].add(index)
                if not is_resolved:
                    unresolved[key].add(index)
    counts = []
    for key, by_source in students.items():
        subject, name = max(by_source, key=lambda source: len(by_source[source]))
        explanation = catalogue["questions"][subject]["explanations"][name]
        pairs = dict.fromkeys(
            (source[0], index) for source, indices in by_source.items() for index in indices
        )
        subject_counts = Counter(subject for subject, _ in pairs)
        counts.append(
            MisconceptionCount(
                name,
                explanation["title"],
                len(set().union(*by_source.values())),
                len(unresolved[key]),
                explanation["texts"],
                dict(subject_counts.most_common()),
                explanation["figure"],
            )
        )
    return sorted(counts, key=lambda count: (-count.student_count, -count.unresolved_count))


def count_question(works: Sequence[Work], subject: str, letters: Sequence[str]) -> QuestionCount:
    """Return the counts in `works` for `subject`, whose options have `letters`."""
    outcomes = Counter(work.get_outcome(subject) for work in works)
    right_count = sum(outcomes[outcome] for outcome in RIGHT_OUTCOMES)
    first_attempts = [history[0] for work in works if (history := work.attempts.get(subject))]
    first_choices = Counter(
        letter
        for letter in letters
        for attempt in first_attempts
        if OPTION_PREFIX + letter in attempt["diagnoses"]
    )
    return QuestionCount(
        recorded=len(works) - outcomes["not recorded"],
        tried=len(first_attempts),
        right_at_first=outcomes["right at first"],
        right_in_the_end=right_count,
        first_unknown=outcomes["right"],
        first_choices=dict(first_choices.most_common()),
    )


def count_practice(works: Sequence[Work], subject: str) -> PracticeCount:
    """Return the totals in `works` for the practice topic `subject`. Each attempt is one question."""
    histories = [history for work in works if (history := work.attempts.get(subject))]
    statuses = [attempt["status"] for history in histories for attempt in history]
    return PracticeCount(len(histories), len(statuses), statuses.count("right"))
