"""The notebook's practice widget, and its results file."""

import json

import pytest

import perceptron_lib as pl
from perceptron_lib.exercises.attempts.work_file import read_work_file
from perceptron_lib.exercises.practice import results_file
from perceptron_lib.exercises.practice.notebook import NotebookPractice

SITE_WORK = {
    "format": "perceptron-work",
    "version": 1,
    "course": "perceptron",
    "items": {"answer:03-rate": {"answer": "d"}},
}


def send_request(practice, action, **details):
    request = {"action": action, "session": practice.widget.response["session"], **details}
    practice.widget._handle_custom_msg(request, [])
    return practice.widget.response


def count_attempts(path):
    return {
        subject: len(items)
        for subject, items in read_work_file(json.loads(path.read_text())).attempts.items()
    }


def test_nothing_is_written_before_the_student_acts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pl.exercises.start_practice("exam")
    assert not list(tmp_path.iterdir())


def test_results_and_question_survive_a_restart_and_a_second_notebook(tmp_path):
    path = tmp_path / "work.json"
    path.write_text(json.dumps(SITE_WORK), encoding="utf-8-sig")
    first, second = NotebookPractice("trace", path), NotebookPractice("bound", path)
    send_request(second, "reveal-answer")
    send_request(first, "reveal-step")
    step = send_request(first, "reveal-step")["question"]["step"]
    assert NotebookPractice(None, path).widget.response["question"]["step"] == step
    assert count_attempts(path) == {"practice:bound": 1, "practice:trace": 1}
    assert "scope" not in json.loads(path.read_text())
    assert json.loads(path.read_text())["items"]["answer:03-rate"] == {"answer": "d"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(SITE_WORK)[:-5], "Expecting|Unterminated"),
        ("[1]", "not a work file"),
        (json.dumps(SITE_WORK | {"course": "other"}), "belongs to the course 'other'"),
        (json.dumps(SITE_WORK | {"version": 2}), "version 2"),
    ],
)
def test_unusable_file_is_refused_and_left_unchanged(tmp_path, content, cause):
    path = tmp_path / "work.json"
    path.write_text(content)
    with pytest.raises(ValueError, match=cause):
        pl.exercises.start_practice(results_path=path)
    assert path.read_text() == content


def test_failed_write_is_reported_and_retried(tmp_path, monkeypatch):
    def fail_to_write(*_):
        raise OSError("No space left on device")

    practice = NotebookPractice("bound", tmp_path / "work.json")
    with monkeypatch.context() as patch:
        patch.setattr(results_file, "write_atomically", fail_to_write)
        response = send_request(practice, "reveal-answer")
    assert response["isWarning"] and "No space left" in response["note"]
    assert not send_request(practice, "next")["isWarning"]
    assert count_attempts(tmp_path / "work.json") == {"practice:bound": 1}
    assert json.loads((tmp_path / "work.json").read_text())["scope"] == "practice"


def test_unknown_topic_is_refused():
    with pytest.raises(ValueError, match="topic must be one of .* got 'margins'"):
        pl.exercises.start_practice("margins", results_path=None)
