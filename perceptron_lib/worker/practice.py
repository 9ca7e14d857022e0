"""The practice page's one call."""

from .._utils.course_file import get_convention
from ..exercises.attempts.history import Attempt
from ..exercises.practice import protocol


def handle_request(request: protocol.Request, history: dict[str, list[Attempt]]) -> protocol.Response:
    """Apply `request` in the course's convention. `history` has the stored attempts, by topic."""
    return protocol.handle_request(request, history, get_convention(), is_themed=False)
