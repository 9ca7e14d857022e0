"""The front page's figure."""

import numpy as np
import pytest

import perceptron_lib as pl
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.figures import hero


def drag_point(session, row, xy):
    [plane] = session.scene.panels
    for event, position in (("down", session.result.points.X[row]), ("move", xy), ("up", xy)):
        session.handle_pointer(event, plane.to_page(position))


def test_each_step_of_the_opening_run_is_one_update_of_the_perceptron():
    session = FigureSession(hero.FIGURE)
    X, t = hero.generate_points()
    run = pl.train(X, t, hero.ETA, hero.INITIAL_WEIGHTS)
    assert session.sentence == f"After {run.mistakes} updates, every point is correctly classified."
    for step, w in enumerate(run.weights):
        [boundary] = [mark for mark in session.draw_step(step).panels[0].marks if mark.name == "boundary"]
        assert w[0] + boundary.xy @ w[1:] == pytest.approx(0, abs=1e-9)


def test_drag_shows_the_end_of_the_new_run():
    session = FigureSession(hero.FIGURE, step=2)
    drag_point(session, 0, (2.2, -1.7))
    assert session.result.points.X[0] == pytest.approx((2.2, -1.7))
    assert session.step == session.last_step and "every point is correctly classified" in session.sentence


def test_long_run_is_shortened_and_says_why_it_did_not_converge():
    session = FigureSession(hero.FIGURE)
    X, t = hero.generate_points()
    drag_point(session, 0, X[t < 0].mean(axis=0))
    counts = session.result.update_counts
    assert session.last_step == hero.MAX_STEP_COUNT < counts[-1] == session.result.run.mistakes
    assert (np.diff(counts) > 0).all() and "not linearly separable" in session.sentence


def test_caption_counts_an_update_only_once_the_boundary_has_moved():
    session = FigureSession(hero.FIGURE)
    last_step = session.last_step
    assert session.draw_step(last_step - 0.5).sentence == session.draw_step(last_step - 1).sentence
    assert "misclassified" in session.draw_step(last_step - 0.5).sentence
