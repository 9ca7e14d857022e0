"""The functions that the website calls for its figures, through the worker's JSON entry point."""

import json

import pytest

from perceptron_lib.explore import session as session_module
from perceptron_lib.explore.session import FigureSession
from perceptron_lib.figures import FIGURES, hero
from perceptron_lib.worker import handle_call
from perceptron_lib.worker.figures import build_config

DRAFTED_FIGURES = {"mlp": {"width": 3}, "digits": {"seed": 1}, "stream": {"s": 3}}


@pytest.fixture(autouse=True)
def short_drafts(monkeypatch):
    monkeypatch.setattr(session_module, "DRAFT_SECONDS", -1)


def call_worker(name, **keywords):
    """Return the result of the worker's function `name`, and the events that it posted."""
    events = []
    result = handle_call(f"figures.{name}", json.dumps(keywords), {}, events.append)
    return json.loads(result), [json.loads(event) for event in events]


def open_figure(name, version=1, **state):
    call_worker("open_figure", figure_id="a", origin={"name": name}, cells=[], state=state, version=version)


def send_request(request_type, **fields):
    return call_worker("handle_request", figure_id="a", request={"type": request_type, "from": "p", **fields})


def finish_drafts(view):
    while view["isDraft"]:
        _, [view] = send_request("refine")
    return view


@pytest.mark.parametrize("step", [None, 0, 40])
@pytest.mark.parametrize("name", DRAFTED_FIGURES)
def test_state_of_a_draft_reopens_on_the_finished_picture(name, step):
    [(control, value)] = DRAFTED_FIGURES[name].items()
    open_figure(name, step=step)
    done, [view] = send_request("set", name=control, value=value)
    assert view["isDraft"]

    open_figure(name, step=1)
    _, [view] = send_request("restore", state=done["state"])
    expected = FigureSession(FIGURES[name], step=step, **{control: value})
    assert finish_drafts(view)["frame"]["sentence"] == expected.sentence


def test_preparation_sends_nothing_and_keeps_the_version_of_the_shown_view():
    open_figure("mlp", version=7)
    while (outcome := call_worker("prepare_figure", figure_id="a"))[0]:
        assert outcome[1] == []
    _, [response] = send_request("frames", version=7, indices=[79])
    assert response["frame"]["sentence"] == FigureSession(FIGURES["mlp"]).sentence


def test_restore_replaces_every_earlier_change_or_none():
    open_figure("training", margin=0.3)
    send_request("set", name="order", value="by class")
    done, events = send_request("restore", state={"eta": -1})
    assert "eta" in done["error"] and done["state"]["order"] == "by class" and not events
    done, _ = send_request("restore", state={"eta": 1})
    assert done["state"] == FigureSession(FIGURES["training"], margin=0.3, eta=1).state


def test_each_builtin_figure_has_its_own_title():
    titles = {build_config(FigureSession(figure))["title"] for figure in FIGURES.values()}
    assert len(titles) == len(FIGURES) and all(len(title.split()) > 5 for title in titles)
    assert build_config(FigureSession(hero.FIGURE)) is None
