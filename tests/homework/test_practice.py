"""Practice, driven through the protocol that both hosts use, and checked against an independent solver."""

import json
import re
import subprocess
import sys
from collections import Counter
from itertools import count, product
from random import Random

import pytest

import perceptron_lib as pl
from perceptron_lib._utils.course_file import Convention
from perceptron_lib.exercises.practice import TOPICS, list_misconceptions
from perceptron_lib.exercises.practice.protocol import handle_request
from perceptron_lib.exercises.practice.session import Session, plan_exam
from tests.homework.practice_solver import parse_problem, solve_question, strip_markup
from tests.homework.printed_text import compute_dot_product, parse_vectors

CONVENTIONS = [
    Convention(*values)
    for values in product(("mistake", "positive", "negative"), ("±1", "0/1"), (False, True))
]
DEFAULT_CONVENTION = CONVENTIONS[0]
TRACE_MISTAKES = [
    "strict",
    "no-bias",
    "no-update",
    "always-updates",
    "flipped-sign",
    "double-step",
    "overwrites",
    "signed-for-score",
    "batch",
]


class Student:
    """Sends requests through JSON, and keeps the attempts, as a host does."""

    def __init__(self, topic, number=0, convention=DEFAULT_CONVENTION):
        self.convention, self.history = convention, {}
        self.response = {"session": Session(topic, [topic], question_id=f"{number:016x}").to_json()}
        self.send("open")

    def send(self, action, **details):
        request = {"action": action, "session": self.response["session"], **details}
        self.response = json.loads(json.dumps(handle_request(request, self.history, self.convention, False)))
        if attempt := self.response["attempt"]:
            attempts = self.history.setdefault(self.response["topic"], [])
            attempts[:] = [*(other for other in attempts if other["id"] != attempt["id"]), attempt]
        return strip_markup(self.question["feedbackHtml"])

    def check(self, *answers):
        return self.send("check", answers=list(map(str, answers)))

    def answer_steps(self, stop=None):
        for answers in self.solution[self.response["session"]["step_index"] : stop]:
            assert self.check(*answers).startswith("✓"), self.question

    @property
    def question(self):
        return self.response["question"]

    @property
    def problem(self):
        return parse_problem(self.question["textHtml"])

    @property
    def solution(self):
        return solve_question(self.response["topic"], self.question["textHtml"])

    @property
    def results(self):
        return [
            (item["status"], item["diagnoses"]) for attempts in self.history.values() for item in attempts
        ]


def alter_answer(field, answer):
    if field["kind"] == "number":
        return f"{answer} + 1"
    return next(option for option in field["options"] if option != answer)


@pytest.mark.parametrize("convention", CONVENTIONS, ids=str)
@pytest.mark.parametrize("topic", TOPICS)
def test_independent_solution_is_right_and_any_altered_entry_is_wrong(topic, convention):
    first_number = 4 * CONVENTIONS.index(convention)
    for number in range(first_number, first_number + 4):
        student = Student(topic, number, convention)
        problem = student.problem
        assert (problem.ties, problem.is_bias_separate) == (convention.ties, convention.separate_bias)
        student.answer_steps()
        assert student.question["step"] is None and student.results == [("right", [])]
        assert "<img" in student.question["solutionHtml"]

    student, declared_names = (
        Student(topic, number, convention),
        {m.name for m in list_misconceptions()[topic]},
    )
    for step_index, answers in enumerate(student.solution):
        has_many_solutions = student.solution[0] == ["Yes"] and step_index == 1
        for index, field in enumerate([] if has_many_solutions else student.question["step"]["fields"]):
            feedback = student.check(
                *answers[:index], alter_answer(field, answers[index]), *answers[index + 1 :]
            )
            assert feedback.startswith("✗")
            assert not (convention.separate_bias and re.search("w₀|ᵀφ|last weight", feedback))
        student.answer_steps(step_index + 1)
    [(status, diagnoses)] = student.results
    assert status == "wrong" and set(diagnoses) <= declared_names


@pytest.mark.parametrize("convention", CONVENTIONS[::5], ids=str)
def test_revealed_tables_hold_the_independent_solution(convention):
    for topic, first_column in (("classify", 1), ("trace", 2)):
        student = Student(topic, 7, convention)
        student.send("reveal-answer")
        rows = re.findall(r"<tr>(<td>.*?)</tr>", student.question["progressHtml"].replace("−", "-"))
        expected = [[cell.replace("−", "-") for cell in row] for row in student.solution]
        assert [re.findall("<td>(.*?)</td>", row)[first_column:] for row in rows] == expected
        assert student.results == [("wrong", [])]


def make_trace_mistake(problem, rows, name):
    """Return the index of a row of `rows`, and that row as the misconception `name` fills it."""
    rows = [list(map(int, row)) for row in rows]
    updates = [index for index in range(1, len(rows)) if rows[index][1:] != rows[index - 1][1:]]
    index = next(index for index in updates if rows[index][0])
    score, *new_w = rows[index]
    old_w, phi, t = rows[index - 1][1:], problem.features[index % 3], problem.targets[index % 3]
    if name == "always-updates":
        return 8, [rows[8][0], *(a + b for a, b in zip(rows[8][1:], problem.signed_features[2], strict=True))]
    if name == "strict":
        return 0, [0, 0, 0, 0]
    epoch_w = rows[index // 3 * 3 - 1][1:] if index >= 3 else (0, 0, 0)
    return index, {
        "no-bias": [score, old_w[0], *new_w[1:]],
        "no-update": [score, *old_w],
        "flipped-sign": [score, *(2 * old - new for old, new in zip(old_w, new_w, strict=True))],
        "double-step": [score, *(2 * new - old for old, new in zip(old_w, new_w, strict=True))],
        "overwrites": [score, *(t * value for value in phi)],
        "signed-for-score": [-score, *new_w],
        "batch": [compute_dot_product(epoch_w, phi), *new_w],
    }[name]


@pytest.mark.parametrize("name", TRACE_MISTAKES)
def test_first_wrong_row_of_trace_is_diagnosed(name):
    diagnoses = Counter()
    for number in range(8):
        student = Student("trace", number)
        index, row = make_trace_mistake(student.problem, student.solution, name)
        student.answer_steps(index)
        if student.check(*row).startswith("✗"):
            assert student.question["progressHtml"].count("<tr><td>") == index
            diagnoses.update(student.results[0][1])
    assert diagnoses.most_common(1)[0][0] == name


def compute_criterion_terms(problem):
    return [-compute_dot_product(problem.w, z) for z in problem.signed_features]


@pytest.mark.parametrize(
    ("topic", "step_index", "name", "make_mistake"),
    [
        ("classify", 0, "no-bias", lambda problem, right: [int(right[0]) - problem.w[0], right[1]]),
        ("criterion", 1, "flipped-sign", lambda _, right: [f"−{right[0]}"]),
        ("criterion", 1, "all-points", lambda problem, _: [sum(map(abs, compute_criterion_terms(problem)))]),
        ("criterion", 0, "reversed-test", lambda _, right: [",".join(set("ABCD") - set(right[0]))]),
        ("bound", 0, "squared-radius", lambda _, right: [right[0][1:]]),
        ("bound", 0, "no-leading-one", lambda _, right: [f"sqrt({right[0][1:]} - 1)"]),
        ("bound", 1, "not-normalised", lambda _, right: [right[0].partition("/")[0]]),
        ("bound", 2, "unsquared-bound", lambda _, right: [f"√{right[0]}"]),
    ],
)
def test_misconception_has_the_lessons_name(topic, step_index, name, make_mistake):
    diagnoses = []
    for number in range(6):
        student = Student(topic, number)
        student.answer_steps(step_index)
        assert student.check(*make_mistake(student.problem, student.solution[step_index])).startswith("✗")
        diagnoses += student.results[0][1]
    assert set(diagnoses) == {name}
    exercises = pl.exercises.EXERCISES.values()
    assert name in {item.name for exercise in exercises for item in exercise.list_misconceptions()}


@pytest.mark.parametrize(
    ("ties", "name"), [("mistake", "strict"), ("positive", "tie-rule"), ("negative", "tie-rule")]
)
def test_other_tie_rule_is_diagnosed(ties, name):
    student = Student("criterion", 3, Convention(ties))
    tie_name = "ABCD"[compute_criterion_terms(student.problem).index(0)]
    feedback = student.check(",".join(set(student.solution[0][0].split(",")) ^ {tie_name}))
    assert f"Look again at {tie_name}" in feedback and student.results == [("wrong", [name])]


def test_separating_weights_are_judged_by_their_scores():
    student = next(s for s in (Student("separability", n) for n in count()) if s.solution[0] == ["Yes"])
    w = student.solution[1]
    student.check("No")
    student.check("Yes")
    assert "reversed" in student.check(*(f"-({value})" for value in w))
    assert "<img" in student.question["feedbackHtml"]
    assert student.check(0, 0, 0).startswith("✗")
    assert student.check(*(f"{value}/1000" for value in w)).startswith("✓")
    assert student.results == [("wrong", ["missed-separator", "wrong-side"])]


def test_bound_accepts_three_significant_figures_throughout():
    for number in range(20):
        student = Student("bound", number)
        [radius_text], [gamma_text], _ = student.solution
        numerator, squared_norm = map(int, re.findall(r"\d+", gamma_text))
        R, gamma = (
            float(f"{value:.3g}") for value in (int(radius_text[1:]) ** 0.5, numerator / squared_norm**0.5)
        )
        assert [student.check(value)[0] for value in (R, gamma, (R / gamma) ** 2)] == ["✓"] * 3


@pytest.mark.parametrize(
    "text",
    ["", "  ", "abc", "4,12", "1/0", "1e999", "9**9**9", "1" * 200, "<img src=x>", "__import__('os')", "\0"],
)
def test_blank_or_unreadable_entry_is_not_an_attempt(text):
    student = Student("bound")
    assert "“R”" in student.check(text)
    assert "<img" not in student.question["feedbackHtml"] and student.results == []


def test_revealed_row_lets_the_trace_continue():
    student = Student("trace")
    assert "A is a mistake" in student.send("reveal-step")
    student.answer_steps()
    assert student.results == [("wrong", [])] and student.response["menu"][2]["note"] == "0 of 1 right"


def test_exam_covers_every_topic_and_repeats_the_wrong_ones():
    student, topics = Student("bound"), []
    student.send("start", mode="exam")
    for _ in TOPICS:
        student.send("start", mode="exam")  # which resumes the exam
        topics.append(student.response["topic"])
        if topics[-1] == "trace":
            student.send("reveal-answer")
        student.answer_steps()
        feedback = strip_markup(student.question["feedbackHtml"])
        student.send("next")
    assert sorted(topics) == sorted(TOPICS)
    assert "4 of 5 right first time. To revise: trace" in feedback
    assert Counter(student.response["session"]["topics"]) == Counter([*TOPICS, "trace"])


def test_exam_weights_only_recent_results_and_has_at_most_nine_questions():
    wrong, right = {"status": "wrong"}, {"status": "right"}
    history = {"bound": [wrong] * 5 + [right] * 3, "trace": [right, wrong, wrong]}
    assert Counter(plan_exam(history, Random(0))) == Counter([*TOPICS, "trace", "trace"])
    assert len(plan_exam(dict.fromkeys(TOPICS, [wrong] * 9), Random(0))) == 9


@pytest.mark.parametrize("topic", TOPICS)
def test_questions_are_fresh_and_never_a_banks(topic):
    student, texts = Student(topic), set()
    for _ in range(20):
        student.send("start", mode=topic)
        problem = student.problem
        texts.add(student.question["textHtml"])
        numbers = problem.w if topic in ("classify", "criterion") else sum(problem.features, ())
        assert max(map(abs, numbers)) == 4
    assert len(texts) >= 15


def test_bank_questions_have_no_weight_or_coordinate_of_four():
    for sheet in pl.exercises.worksheets(10, seed=3):
        vectors = parse_vectors(" ".join(question.text for question in sheet.questions).replace("−", "-"))
        assert max(abs(value) for vector in vectors for value in vector) <= 3


@pytest.mark.parametrize(
    "change",
    [
        {"question_id": "5/1"},
        {"question_id": 5},
        {"format": 2},
        {"topics": [[]]},
        {"mode": "x"},
        {"question_index": 1},
    ],
)
def test_invalid_session_opens_the_menu(change):
    session = Session("trace", ["trace"]).to_json() | change
    assert handle_request({"action": "open", "session": session}, {}, Convention(), False)["question"] is None


def test_worker_needs_only_numpy_and_follows_the_course_file(tmp_path):
    (tmp_path / "course.toml").write_text('[convention]\nties = "negative"\n')
    script = """if True:
        import sys
        sys.modules.update(dict.fromkeys("IPython ipywidgets matplotlib scipy pandas numba".split()))
        from perceptron_lib.worker.practice import handle_request
        for mode in sys.argv[1:]:
            session = handle_request({"action": "start", "session": None, "mode": mode}, {})["session"]
            question = handle_request({"action": "reveal-answer", "session": session}, {})["question"]
            assert "Only a wrong prediction" in question["textHtml"] and "<img" in question["solutionHtml"]
    """
    subprocess.run([sys.executable, "-c", script, *TOPICS], cwd=tmp_path, check=True)
