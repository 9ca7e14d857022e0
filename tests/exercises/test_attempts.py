"""Recording attempts in a kernel, and reading them from saved notebooks and work files."""

import json
from pathlib import Path

import pytest

from perceptron_lib.exercises import EXERCISES, check, solution
from perceptron_lib.exercises.attempts import kernel, verdict_text
from perceptron_lib.exercises.attempts.history import MIGRATED_TIME, Submission, Work, merge_work
from perceptron_lib.exercises.attempts.saved_notebook import read_notebook
from perceptron_lib.exercises.attempts.work_file import read_work_file
from tests.exercises.sample_answers import FAULTY_EDITS
from tests.exercises.simulated_class import create_attempts, create_saved_lesson, create_work_file
from tests.exercises.submission import check_sample_answer, execute_answer

SAVED = Path(__file__).with_name("saved")
JUPYTERLAB = {"metadata": {"cellId": "check", "deletedCells": []}}
COLAB = {"metadata": {"colab": {"cell_id": "check"}}}


@pytest.fixture(autouse=True)
def restart_kernel(monkeypatch):
    """Return a function that forgets all attempts, and names the notebook on disk."""

    def restart(notebook_path=""):
        monkeypatch.setattr(kernel, "_histories", {})
        monkeypatch.setenv("JPY_SESSION_NAME", str(notebook_path))
        kernel._read_saved_notebook.cache_clear()

    restart()
    return restart


def submit(request, name, *answers):
    """Check `answers` as the execute `request` would, and return the exercise's history."""
    verdict = check(name, *answers)
    return kernel.record_attempt(Submission(name, answers, verdict.status, verdict.diagnoses), request)


def get_outcome(history):
    return Work({"subject": history}).get_outcome("subject")


def test_blank_and_unchanged_answers_are_not_attempts():
    for answer in (..., "a", "a", ..., "a", "b", "a", "d", "d"):
        history = submit(JUPYTERLAB, "03-rate", answer)
    assert [attempt["diagnoses"] for attempt in history] == [["option-a"], ["option-b"], ["option-a"], []]


def test_function_is_unchanged_by_a_comment_but_not_by_a_new_statement():
    code = solution("03-update").code
    edits = [(), ("return w +", "# step\n        return w +"), ("phi =", "w = w + 0\n    phi =")]
    counts = [
        len(submit(JUPYTERLAB, "03-update", *execute_answer("03-update", code, *edit))) for edit in edits
    ]
    assert counts == [1, 1, 2]


@pytest.mark.parametrize(
    ("request_", "answers", "expected"),
    [
        (JUPYTERLAB, ["d"], "right at first"),
        (JUPYTERLAB, ["d", "a"], "right at first"),
        (COLAB, ["d"], "right"),  # an earlier kernel may have seen other answers
        (COLAB, [..., "d"], "right at first"),
        (COLAB, ["a", "d"], "right later"),
        (COLAB, ["a"], "not yet right"),
        (COLAB, [...], "not tried"),
    ],
)
def test_first_attempt_is_claimed_only_if_the_history_is_known(request_, answers, expected):
    assert get_outcome([submit(request_, "03-rate", answer) for answer in answers][-1]) == expected


def test_batch_execution_records_the_same_history_every_time(restart_kernel):
    first_history = [submit({}, "03-rate", answer) for answer in "ad"][-1]
    restart_kernel()
    assert [submit({}, "03-rate", answer) for answer in "ad"][-1] == first_history


def test_history_continues_from_a_notebook_downloaded_from_the_site(restart_kernel, tmp_path):
    attempts = create_attempts("option-a", "right")
    notebook = json.loads(create_saved_lesson("03_update_rule.ipynb", {}))
    subjects = {"exercise:03-rate": attempts, "prediction:03-order": create_attempts("right")}
    notebook["metadata"]["perceptron_attempts"] = {"version": 1, "subjects": subjects}
    (path := tmp_path / "lesson.ipynb").write_text(json.dumps(notebook))
    restart_kernel(path)
    assert submit(JUPYTERLAB, "03-rate", "d") == attempts
    assert read_notebook(notebook).get_outcome("prediction:03-order") == "right at first"


def test_history_continues_from_a_notebook_of_a_released_version(restart_kernel):
    restart_kernel(SAVED / "saved_by_0.2.json")
    assert get_outcome(submit(JUPYTERLAB, "01-bias", "c")) == "right later"
    assert get_outcome(submit(JUPYTERLAB, "01-gate", [-0.5, 1, -1])) == "right"


@pytest.mark.parametrize("record", [7, {"version": 2}, {"version": 1, "subjects": {"exercise:03-rate": [7]}}])
def test_unreadable_metadata_does_not_stop_a_check(record):
    request = {"metadata": JUPYTERLAB["metadata"] | {"perceptron_attempts": record}}
    assert len(submit(request, "03-rate", "d")) == 1


@pytest.mark.parametrize("version", ["0.1", "0.2"])
def test_notebook_of_a_released_version_gives_its_last_verdicts(version):
    work = read_notebook(json.loads((SAVED / f"saved_by_{version}.json").read_bytes()))
    results = {
        subject.removeprefix("exercise:"): (
            work.get_outcome(subject),
            [item["diagnoses"] for item in attempts],
        )
        for subject, attempts in work.attempts.items()
    }
    assert results == {
        "01-distance": ("not yet right", [["no-bias"]]),
        "01-bias": ("not yet right", [["option-a"]]),
        "01-gate": ("right", [[]]),
        "01-margin": ("not tried", []),
        "02-criterion": ("not yet right", [[]]),
    }


def test_released_feedback_names_present_misconceptions():
    names = {item.name for exercise in EXERCISES.values() for item in exercise.list_misconceptions()}
    assert {name for name, _ in verdict_text._load_endings()} <= names
    _, ending = verdict_text._load_endings()[0]
    assert verdict_text.find_diagnoses(ending) and not verdict_text.find_diagnoses(f"• {ending}")


def test_every_diagnosis_of_the_sample_answers_is_listed_by_its_exercise():
    custom_edits = [edit for edit in FAULTY_EDITS if EXERCISES[edit[0]].kind == "fields"]
    assert len(custom_edits) > 10
    for name, _, *edits in custom_edits:
        listed = {item.name for item in EXERCISES[name].list_misconceptions()}
        assert set(check_sample_answer(name, *edits).diagnoses) <= listed


def test_cleared_outputs_are_unrecorded_and_not_untried():
    notebook = json.loads(create_saved_lesson("03_update_rule.ipynb", {}))
    assert read_notebook(notebook).get_outcome("exercise:03-rate") == "not tried"
    for cell in notebook["cells"]:
        cell.get("outputs", []).clear()
    work = read_notebook(notebook)
    assert work.get_outcome("exercise:03-rate") == "not recorded"
    site_work = read_work_file(json.loads(create_work_file({})))
    assert site_work.get_outcome("exercise:03-rate") == "not tried"
    assert merge_work([site_work, work]).get_outcome("exercise:03-rate") == "not recorded"


def test_migrated_answer_has_no_first_attempt_and_keeps_its_diagnosis():
    def create_history(status):
        return [{"id": "migrated", "time": MIGRATED_TIME, "status": status, "diagnoses": []}]

    histories = {"exercise:01-gate": create_history("right"), "exercise:01-bias": create_history("wrong")}
    content = json.loads(create_work_file(histories))
    [old_output, _] = json.loads((SAVED / "saved_by_0.2.json").read_bytes())["cells"][4]["outputs"]
    message = "".join(old_output["data"]["text/plain"]).removeprefix("✗ Not yet. ")
    content["items"]["answer:01-bias"] = {"verdict": {"status": "wrong", "message": message}}
    work = read_work_file(content)
    assert work.get_outcome("exercise:01-gate") == "right"
    assert work.attempts["exercise:01-bias"][0]["diagnoses"] == ["option-a"]


def test_practice_in_a_notebook_says_nothing_about_predictions():
    work = read_work_file(json.loads(create_work_file({}, scope="practice")))
    assert work.get_outcome("prediction:03-order") == "not recorded"
