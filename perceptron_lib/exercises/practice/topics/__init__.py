"""The topics, by the name under which their results are stored."""

from ...feedback.misconceptions import Misconception
from . import bound, classify, criterion, separability, trace

TOPICS = {
    "classify": classify.TOPIC,
    "criterion": criterion.TOPIC,
    "trace": trace.TOPIC,
    "bound": bound.TOPIC,
    "separability": separability.TOPIC,
}


def list_misconceptions() -> dict[str, list[Misconception]]:
    """Return, by topic, the misconceptions that its questions can diagnose."""
    return {name: list(topic.misconceptions) for name, topic in TOPICS.items()}
