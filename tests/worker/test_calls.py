"""Test the dispatch of the page's calls."""

import json
import sys
from types import SimpleNamespace

import pytest

from perceptron_lib.worker import handle_call, post_event


@pytest.fixture(autouse=True)
def sample_module(monkeypatch):
    def count_bytes(content, label):
        post_event({"label": label})
        return [type(content).__name__, len(content)]

    module = SimpleNamespace(count_bytes=count_bytes, get_nan=lambda: float("nan"))
    monkeypatch.setitem(sys.modules, "perceptron_lib.worker.sample", module)


def test_call_receives_json_and_bytes_and_sends_events():
    events = []
    result = handle_call(
        "sample.count_bytes", '{"label": "η"}', {"content": memoryview(b"abc")}, events.append
    )
    assert json.loads(result) == ["bytes", 3]
    assert [json.loads(event) for event in events] == [{"label": "η"}]


def test_result_that_javascript_cannot_parse_raises_in_python():
    with pytest.raises(ValueError, match="JSON compliant"):
        handle_call("sample.get_nan", "{}", {}, print)
