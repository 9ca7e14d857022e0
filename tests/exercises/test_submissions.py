"""Reading a class's files: whose they are, which are skipped, and the size limits."""

import csv
import json
import unicodedata
from io import BytesIO, StringIO
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from perceptron_lib._utils.course_file import find_notebook_directory
from perceptron_lib.exercises import build_class_report
from perceptron_lib.exercises.report import class_report, submissions
from perceptron_lib.exercises.report.catalogue import load_catalogue
from perceptron_lib.exercises.report.students import Identity, find_identity
from perceptron_lib.exercises.report.submissions import MEGABYTE, Limit
from tests.exercises.simulated_class import (
    create_attempts,
    create_saved_lesson,
    create_work_file,
    create_zip,
    write_files,
)

CATALOGUE = load_catalogue(find_notebook_directory())
ZIP_NAME = "cs_101_2027_autumn.zip"  # Canvas could give a student's file this name
UNTOUCHED_LESSON = create_saved_lesson("12_many_classes_and_sequences.ipynb", {})


@pytest.fixture(autouse=True)
def reuse_catalogue(monkeypatch):
    monkeypatch.setattr(class_report, "load_catalogue", lambda directory: CATALOGUE)


@pytest.fixture(params=["directory", "zip"])
def build_report(request, tmp_path):
    """Return a function that reports on files, which are given as contents by path."""

    def build(files):
        if request.param == "directory":
            return build_class_report(write_files(tmp_path / "class", files))
        return build_class_report(write_files(tmp_path, {ZIP_NAME: create_zip(files)}) / ZIP_NAME)

    return build


def create_work(*results):
    return create_work_file({"exercise:03-update": create_attempts(*results or ["right"])})


def read_rows(report, *columns):
    return [tuple(row[column] for column in columns) for row in csv.DictReader(StringIO(report.to_csv()))]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("Ann Lee_12_assignsubmission_file/work.json", (Identity("Ann Lee", "12", "Moodle"), False)),
        ("Ann Lee_12_assignsubmission_file_/a/b_1_234_c.json", (Identity("Ann Lee", "12", "Moodle"), False)),
        ("week 3/李 明_7_assignsubmission_file_03_rule.ipynb", (Identity("李 明", "7", "Moodle"), False)),
        ("Participant_87_assignsubmission_file/a.json", (Identity("Participant", "87", "Moodle"), False)),
        ("Default group_assignsubmission_file/a.json", (Identity("Default group", "", "Moodle"), False)),
        ("leeann_12_34567_03_update_rule-1.ipynb", (Identity("leeann", "12", "Canvas"), False)),
        ("leeann_LATE_12_34567_lab_1_234_x.zip/a.json", (Identity("leeann", "12", "Canvas"), True)),
        ("núñezjosé_12_text.html", (Identity("núñezjosé", "12", "Canvas"), False)),
        ("anon_a1B2c_34567_work.json", (Identity("", "anon_a1B2c", "Canvas"), False)),
        ("LATE_anon_a1B2c_34567_work.json", (Identity("", "anon_a1B2c", "Canvas"), True)),
        ("ann/work_2027_01_08.json", None),
        ("ann/10_relatives.ipynb", None),
        ("ann/2027_1015_final.ipynb", None),
        ("cs_101_2027_autumn/ann.json", None),
    ],
)
def test_student_is_identified_by_the_download_name(path, expected):
    assert find_identity(path) == expected


@pytest.mark.parametrize("separator", ["/", "_", "_/"])
def test_moodle_download(build_report, separator):
    work = create_work("no-bias", "right")
    lesson = create_saved_lesson("01_model.ipynb", {"exercise:01-distance": create_attempts("no-bias")})
    own_zip = create_zip({"lab/01.ipynb": lesson, "lab/.ipynb_checkpoints/01-checkpoint.ipynb": b"{"})
    files = {
        ("Ann Lee_1", "work.json"): work,
        ("Ann Lee_1", "work (1).json"): work,
        ("Ann Lee_1", "01_model.ipynb"): lesson,
        ("Ann Lee_2", "work.json"): work,
        (unicodedata.normalize("NFD", "José Núñez_3"), "lab.zip"): own_zip,
        ("Zoë_4", "essay.pdf"): b"%PDF",
    }
    named = {
        f"{student}_assignsubmission_file{separator}{name}": data for (student, name), data in files.items()
    }
    report = build_report(named | {"__MACOSX/._work.json": b"\0\5", ".DS_Store": b"\0"})
    assert read_rows(report, "student", "id", "files read", "files skipped", "exercises tried") == [
        ("Ann Lee", "1", "2", "0", "2"),
        ("Ann Lee", "2", "1", "0", "1"),
        ("José Núñez", "3", "1", "0", "1"),
        ("Zoë", "4", "0", "1", "0"),
    ]
    assert report.student_count == report.misconceptions[0].student_count == 3
    assert len(report.skipped) == 1 and not report.warnings


def test_canvas_download_merges_a_resubmission(build_report):
    attempts = create_attempts("strict", "right")
    report = build_report(
        {
            "leeann_LATE_12_902_work-1.json": create_work_file({"exercise:03-update": attempts}),
            "leeann_12_901_work.json": create_work_file({"exercise:03-update": attempts[:1]}),
            "leeann_13_903_work.json": create_work(),
        }
    )
    expected = [("12", "yes", "right later"), ("13", "no", "right at first")]
    assert read_rows(report, "id", "late", "exercise 03-update") == expected


def test_zip_names_from_macos_and_windows(tmp_path):
    content = create_zip({"class/JosXX/a.json": create_work(), "class\\Ann\\a.json": create_work()})
    write_files(tmp_path, {"class.zip": content.replace(b"JosXX", "José".encode())})  # UTF-8, with no flag
    assert read_rows(build_class_report(tmp_path / "class.zip"), "student") == [("Ann",), ("José",)]


def test_each_entry_of_a_plain_directory_is_a_student(build_report):
    files = {
        "ann.json": create_work(),
        "ann.ipynb": UNTOUCHED_LESSON,
        "bo/lessons/12.ipynb": UNTOUCHED_LESSON,
        "bo/work.JSON": create_work(),
        "cy.zip": create_zip({"work.json": create_work()}),
        "di.ipynb.txt": UNTOUCHED_LESSON,
    }
    report = build_report({f"week 3/{path}": content for path, content in files.items()} | {"notes.md": b""})
    assert read_rows(report, "student", "files read") == [("ann", "2"), ("bo", "2"), ("cy", "1"), ("di", "1")]


def test_loose_file_handed_in_twice_counts_once_but_equal_work_counts_twice(build_report):
    attempts = create_attempts("strict", "right")
    report = build_report(
        {
            "ann.json": create_work_file({"exercise:03-update": attempts}),
            "ann again.json": create_work_file({"exercise:03-update": attempts}),
            "monday.json": create_work_file({"exercise:03-update": attempts[:1]}),
            "my-work.json": create_work("strict", "right"),
            "my-work (1).json": create_work("strict", "right"),  # another student's download
            "bo.ipynb": UNTOUCHED_LESSON,
            "bo (1).ipynb": UNTOUCHED_LESSON,
            "cy.ipynb": UNTOUCHED_LESSON,
        }
    )
    assert read_rows(report, "student") == [("ann",), ("bo",), ("cy",), ("my-work",), ("my-work (1)",)]
    assert report.misconceptions[0].student_count == 3
    assert len(report.warnings) == 3 and all("count as one student" in text for text in report.warnings)


def test_doubtful_grouping_is_reported(build_report):
    files = {f"group {group}/{name}.json": create_work() for group, name in ("1a", "1b", "2c")}
    files |= {f"week {week}/Ann_{week}_assignsubmission_file/a.json": create_work() for week in (1, 2)}
    [directory_warning, moodle_warning] = build_report(files).warnings
    assert "group 1" in directory_warning and "Moodle numbers students anew" in moodle_warning


def create_bzip2_zip():
    with ZipFile(stream := BytesIO(), "w", ZIP_BZIP2) as archive:
        archive.writestr("a.json", create_work())
    return stream.getvalue()


def create_encrypted_zip():
    content = bytearray(create_zip({"a.json": create_work()}))
    content[content.rindex(b"PK\1\2") + 8] |= 1
    return bytes(content)


SKIPPED_FILES = {
    "truncated.json": (create_work()[:-9], "damaged"),
    "empty.ipynb": (b"", "empty"),
    "binary.json": (bytes(range(128, 256)), "damaged"),
    "nested.json": (b"[" * 500_000, "damaged"),
    "list.json": (b"[1]", "not a work file"),
    "essay.docx": (b"PK", "not a work file"),
    "notes.txt": (b"Dear Dr", "not a work file"),
    "other-course.json": (create_work_file({}, course="other"), "for the course 'other'"),
    "newer.json": (create_work_file({}, version=2), "newer version"),
    "bad-attempts.json": (create_work_file({"exercise:03-fit": [{"status": []}]}), "damaged"),
    "other.ipynb": (b'{"cells": []}', "none of this course's exercises"),
    "truncated.zip": (create_zip({"a.json": create_work()})[:-30], "damaged"),
    "corrupt.zip": (create_zip({"a.json": create_work()}).replace(b"a.json", b"a.json\0", 1), "damaged"),
    "empty.zip": (create_zip({}), "empty"),
    "bzip2.zip": (create_bzip2_zip(), "Deflate"),
    "encrypted.zip": (create_encrypted_zip(), "password"),
    "deep.zip": (create_zip({"a.zip": create_zip({"b.zip": create_zip({"c.zip": b""})})}), "inside 3 other"),
}


def test_unusable_files_are_named_and_skipped(build_report):
    report = build_report(
        {name: data for name, (data, _) in SKIPPED_FILES.items()} | {"ann.json": create_work()}
    )
    reasons = {path.removeprefix("class/").split("/")[0]: reason for path, reason in report.skipped}
    assert report.student_count == 1 and reasons.keys() == SKIPPED_FILES.keys()
    for name, (_, expected) in SKIPPED_FILES.items():
        assert expected in reasons[name]
        assert name not in report.to_html() + report._repr_html_() + repr(report)


def list_mutations(value):
    """Yield copies of the JSON `value`, each with one value replaced by one of another type."""
    yield from (None, 1, "text", [[]], {"key": {}})
    if isinstance(value, dict):
        yield from (value | {key: new} for key, item in value.items() for new in list_mutations(item))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from ([*value[:index], new, *value[index + 1 :]] for new in list_mutations(item))


def test_no_malformed_value_stops_the_report(tmp_path):
    histories = {
        "exercise:03-rate": create_attempts("option-a"),
        "prediction:03-order": create_attempts("right"),
    }
    notebook = json.loads(create_saved_lesson("03_update_rule.ipynb", histories))
    notebook["cells"] = [cell for cell in notebook["cells"] if "perceptron_attempts" in cell["metadata"]]
    documents = [*list_mutations(notebook), *list_mutations(json.loads(create_work_file(histories)))]
    files = {f"{index}/a.json": json.dumps(document).encode() for index, document in enumerate(documents)}
    report = build_class_report(write_files(tmp_path, {"class.zip": create_zip(files)}))
    assert report.student_count + len(report.skipped) == len(documents) and len(report.skipped) > 100
    assert report.to_csv() and report.to_html()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_saved_again_by_an_editor_is_read(build_report, encoding):
    assert (
        build_report({"ann.json": create_work().decode().encode(encoding)}).exercises["03-update"].tried == 1
    )


def test_oversized_file_and_student_zip_are_skipped_unread(build_report):
    padding = b" " * (21 * MEGABYTE)
    report = build_report(
        {
            "ann_1_100_a.json": create_work(),
            "bo_2_200_a.json": create_work() + b" " * (25 * MEGABYTE),
            "cy_3_300_a.zip": create_zip({f"{index}.json": padding for index in range(5)}),
            "di_4_400_a.zip": create_zip({f"{index}.py": b"" for index in range(2001)}),
        }
    )
    assert [reason for _, reason in report.skipped] == [
        "It takes 26 MB, and the limit is 25 MB.",
        "Its work files and notebooks take 105 MB, and the limit is 100 MB.",
        "It holds more than the limit of 2,000 files.",
    ]


@pytest.mark.parametrize(
    ("limit", "message"), [(Limit(2, 10**9), "2 files"), (Limit(9, MEGABYTE), "is 1 MB")]
)
def test_oversized_class_is_refused_before_any_file_is_read(build_report, monkeypatch, limit, message):
    monkeypatch.setattr(submissions, "CLASS_LIMIT", limit)
    monkeypatch.setattr(submissions, "_read_bytes", lambda file: pytest.fail(f"{file.path} was read"))
    with pytest.raises(ValueError, match=message):
        build_report({f"{index}.json": b" " * 400_000 for index in range(3)})


def test_students_zips_share_the_class_limit(build_report, monkeypatch):
    monkeypatch.setattr(submissions, "CLASS_LIMIT", Limit(99, MEGABYTE))
    content = create_zip({"a.json": create_work() + b" " * 400_000})
    with pytest.raises(ValueError, match="Unpacked, the submissions exceed"):
        build_report({f"{index}.zip": content for index in range(3)})


def test_invalid_arguments_raise(tmp_path):
    with pytest.raises(FileNotFoundError, match="missing.zip"):
        build_class_report(tmp_path / "missing.zip")
    with pytest.raises(ValueError, match="No work file or notebook"):
        build_class_report(tmp_path)
    with pytest.raises(ValueError, match="class.zip: It is damaged"):
        build_class_report(write_files(tmp_path, {"class.zip": b"<html>"}) / "class.zip")
    with pytest.raises(ValueError, match="site_url must start with https://"):
        build_class_report(tmp_path, site_url="example.org")
