"""A lecturer's fork gets launch links that install it, and can merge upstream's corrections."""

import re
import shutil
import subprocess
import sys
from unittest.mock import Mock

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from perceptron_lib._utils.cell_roles import Role, get_role
from tests.tools.sample_course import ROOT, create_code, write_lesson, write_settings
from tools.checks import load_checked_course
from tools.course import load_course
from tools.links import README_BLOCK, find_published_repository, render_notebook_table, write_links
from tools.publication import push_course

FORK_URL = "https://github.com/lecturer/course.git"
LESSON_NAMES = ["01_model.ipynb", "mine.ipynb"]


def run_git(directory, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=directory, encoding="utf-8").strip()


def commit_all(directory):
    run_git(directory, "add", "--all")
    run_git(directory, "commit", "--quiet", "--message=Change")


def replace_text(path, old, new):
    assert old in (text := path.read_text(encoding="utf-8"))
    path.write_text(text.replace(old, new), encoding="utf-8")


def read_readme(root):
    return (root / "README.md").read_text(encoding="utf-8")


def run_install_cell(document, monkeypatch, is_colab=True):
    """Execute the install cell of `document` against a mock Colab and shell, and return its commands."""
    [source] = [cell.source for cell in document.cells if get_role(cell) is Role.INSTALL]
    google, shell = Mock(), Mock()
    if is_colab:
        monkeypatch.setitem(sys.modules, "google", google)
        monkeypatch.setitem(sys.modules, "google.colab", google.colab)
    exec(TransformerManager().transform_cell(source), {"get_ipython": lambda: shell})
    assert google.colab.output.enable_custom_widget_manager.called == is_colab
    return [" ".join(call.args).partition("  #")[0] for call in shell.method_calls]


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """Return a repository with three of the lessons, whose README links to itself."""
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")
    shutil.copytree(ROOT / "notebooks", (root := tmp_path / "upstream") / "notebooks")
    shutil.copytree(ROOT / ".github", root / ".github")
    for name in ("README.md", ".gitattributes"):
        shutil.copy(ROOT / name, root)
    write_settings(root, ["00_start_here.ipynb", "01_model.ipynb", "02_criterion.ipynb"])
    write_links(root, "original/course")
    run_git(root, "init", "--quiet", "--initial-branch=main")
    commit_all(root)
    return root


@pytest.fixture
def fork(upstream, tmp_path):
    """Return a lecturer's checkout with their own course. A local bare repository stands for GitHub."""
    run_git(tmp_path, "clone", "--quiet", "--bare", upstream, "github.git")
    run_git(tmp_path, "clone", "--quiet", "github.git", root := tmp_path / "fork")
    run_git(root, "remote", "set-url", "origin", FORK_URL)
    run_git(root, "config", f"url.{tmp_path / 'github.git'}.insteadOf", FORK_URL)
    (root / "notebooks/helpers.py").write_text("VALUE = 1")
    write_lesson(root, create_code("import helpers"), name="mine.ipynb")
    write_settings(root, LESSON_NAMES)
    write_links(root)
    commit_all(root)
    return root


def test_readme_table_is_up_to_date():
    """If this fails, run `make links`."""
    table = README_BLOCK.search(read_readme(ROOT))[0]
    linked = re.search(r"mybinder\.org/v2/gh/([^/]+/[^/]+)/", table)
    assert table == render_notebook_table(load_course(ROOT), linked and linked[1])


def test_every_colab_link_of_a_fork_installs_that_fork(fork, tmp_path, monkeypatch):
    assert find_published_repository(load_course(fork)) is None
    assert push_course(fork).startswith("Pushed") and push_course(fork).endswith("is up to date.")
    assert find_published_repository(load_course(fork)) == "lecturer/course"
    assert run_git(fork, "status", "--porcelain") == "" and "original/course" not in read_readme(fork)
    links = re.findall(r"google\.com/github/lecturer/course/blob/(\w+)/(.+?)\)", read_readme(fork))
    assert [path for _, path in links] == [f"notebooks/{name}" for name in LESSON_NAMES]
    for branch, path in links:
        document = nbformat.reads(run_git(tmp_path / "github.git", "show", f"{branch}:{path}"), 4)
        with monkeypatch.context() as patch:
            assert run_install_cell(document, patch, is_colab=False) == []
            assert run_install_cell(document, patch) == [
                f"pip install --quiet git+{FORK_URL}@{branch}",
                "perceptron-course --copy-only .",
            ]
    names = run_git(tmp_path / "github.git", "ls-tree", "-r", "--name-only", "published").split()
    assert [name for name in names if "/" in name and not name.startswith("site/")] == [
        f"notebooks/{name}" for name in ("01_model.ipynb", "course.toml", "helpers.py", "mine.ipynb")
    ]


def test_republishing_extends_the_branch_and_another_course_does_not_link_to_it(fork, tmp_path):
    push_course(fork)
    replace_text(fork / "notebooks/course.toml", '"sample"', '"other"')
    assert find_published_repository(load_course(fork)) is None
    push_course(fork)
    assert run_git(tmp_path / "github.git", "rev-list", "--count", "published") == "2"


@pytest.mark.parametrize("changes_settings", [False, True])
def test_fork_merges_corrections_without_a_conflict(upstream, fork, changes_settings):
    replace_text(upstream / "notebooks/01_model.ipynb", "make a decision?", "decide?")
    replace_text(upstream / "README.md", "# The perceptron, live", "# Corrected")
    if changes_settings:
        replace_text(upstream / "notebooks/course.toml", "'02_criterion.ipynb'", "'03_update_rule.ipynb'")
        run_git(fork, "config", "merge.ours.driver", "true")  # as the guide says
    write_links(upstream, "original/course")
    commit_all(upstream)

    run_git(fork, "pull", "--quiet", "--no-rebase", "--no-edit", upstream, "main")
    write_links(fork)
    course, readme = load_checked_course(fork), read_readme(fork)
    assert [lesson.path.name for lesson in course.lessons] == LESSON_NAMES
    assert course.lessons[0].header.question == "How can a weighted sum decide?"
    assert readme.startswith("# Corrected") and "original/course" not in readme
    assert README_BLOCK.findall(readme) == [render_notebook_table(course, "lecturer/course")]


@pytest.mark.parametrize("prefix", ["https://github.com/", "git@github.com:", "ssh://git@github.com/"])
@pytest.mark.parametrize("suffix", ["", ".git"])
def test_repository_defaults_to_github_origin(tmp_path, prefix, suffix):
    write_settings(tmp_path)
    write_lesson(tmp_path)
    shutil.copy(ROOT / "README.md", tmp_path)
    run_git(tmp_path, "init", "--quiet")
    assert "without launch links" in write_links(tmp_path)
    assert README_BLOCK.search(read_readme(tmp_path))[0].endswith(
        "| [First](notebooks/first.ipynb) | Why? |\n"
    )
    run_git(tmp_path, "remote", "add", "origin", f"{prefix}owner/a.b{suffix}")
    write_links(tmp_path)
    assert "/gh/owner/a.b/published" in read_readme(tmp_path)
    assert README_BLOCK.sub("", read_readme(tmp_path)) == README_BLOCK.sub("", read_readme(ROOT))


@pytest.mark.parametrize("repository", ["name", "owner/name/more", "owner/na me"])
def test_invalid_repository_raises(tmp_path, repository):
    with pytest.raises(ValueError, match="REPO=owner/name"):
        write_links(tmp_path, repository)


def test_source_notebook_says_on_colab_that_it_installs_nothing(monkeypatch, capsys):
    assert run_install_cell(nbformat.read(ROOT / "notebooks/01_model.ipynb", 4), monkeypatch) == []
    assert "Nothing was installed" in capsys.readouterr().out
