"""Bundle the site's scripts, its style sheet, the Python runtime and the library."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from perceptron_lib._utils.course_file import COURSE_FILE_NAME
from perceptron_lib.datasets.real import (
    BREAST_CANCER_FILE,
    DIGITS_FILE,
    IRIS_FILE,
    PENGUIN_FILE,
    find_package_file,
)
from perceptron_lib.explore import assets
from perceptron_lib.publish.outline import read_outline
from perceptron_lib.publish.support_files import list_runtime_files

from .bytecode import ARCHIVE_SUFFIX, compile_sources, pack_files
from .content_names import RUNTIME_DIRECTORY, hash_path, write_by_content
from .runtime import PACKAGE_ARCHIVE, STDLIB_ARCHIVE

DATA_FILES = (PENGUIN_FILE, DIGITS_FILE, IRIS_FILE, BREAST_CANCER_FILE)  # of packages that the browser lacks


def build_library_archive(root: Path) -> bytes:
    """Return an archive of the package, the files that the course's code needs, and `DATA_FILES`."""
    paths = sorted(path for path in (root / "perceptron_lib").rglob("*") if path.suffix in (".py", ".txt"))
    package_files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    files = compile_sources(root, package_files, keep_docstrings=True)
    files |= {name: find_package_file(name).read_bytes() for name in DATA_FILES}
    # The course's own modules stay as source, because an exercise's solution quotes it.
    for name in [COURSE_FILE_NAME, *list_runtime_files(read_outline(root / "notebooks"))]:
        files[f"perceptron_lib/notebooks/{name}"] = (root / "notebooks" / name).read_bytes()
    return pack_files(files)


def run_esbuild(root: Path, *arguments: str) -> bytes:
    """Bundle and minify with `arguments`, in the checkout `root`, and return the standard output."""
    esbuild = str(root / "node_modules/.bin/esbuild")
    command = [esbuild, "--bundle", "--minify", "--log-level=warning", *arguments]
    return subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE).stdout


def write_runtime(root: Path, project_directory: Path) -> dict[str, object]:
    """Write the files that the worker loads into `project_directory`, and return their manifest."""
    pyodide_source = root / "build/runtime"
    pyodide_url = f"{RUNTIME_DIRECTORY}/{hash_path(pyodide_source)}/"
    shutil.copytree(pyodide_source, project_directory / pyodide_url, ignore=shutil.ignore_patterns("ready"))
    library, worker = build_library_archive(root), run_esbuild(root, "site/src/worker.js", "--format=esm")
    archive_urls = [
        pyodide_url + PACKAGE_ARCHIVE,
        write_by_content(project_directory, f"{RUNTIME_DIRECTORY}/library{ARCHIVE_SUFFIX}", library),
    ]
    large_urls = [*archive_urls, pyodide_url + STDLIB_ARCHIVE, f"{pyodide_url}pyodide.asm.wasm"]
    return {
        "pyodideDirectory": pyodide_url,
        "stdlib": pyodide_url + STDLIB_ARCHIVE,
        "archives": archive_urls,
        "worker": write_by_content(project_directory, f"{RUNTIME_DIRECTORY}/worker.js", worker),
        "byteCount": sum((project_directory / url).stat().st_size for url in large_urls),
    }


def write_bundle(root: Path, project_directory: Path) -> None:
    """Write live.js, live.css, their chunks and fonts, and the runtime to `project_directory`."""
    run_esbuild(
        root,
        "live=site/src/main.js",
        "live=site/src/main.css",
        "--format=esm",
        "--splitting",
        "--loader:.woff2=file",
        "--loader:.woff=empty",  # KaTeX's fallback formats, which no supported browser requests
        "--loader:.ttf=empty",
        "--loader:.svg=file",
        f"--define:RUNTIME={json.dumps(write_runtime(root, project_directory))}",
        f"--chunk-names={RUNTIME_DIRECTORY}/[name]-[hash]",
        f"--asset-names={RUNTIME_DIRECTORY}/[name]-[hash]",
        f"--outdir={project_directory}",
    )
    stylesheet_path = project_directory / "live.css"
    stylesheet_path.write_bytes(assets.build_stylesheet("page.css").encode() + stylesheet_path.read_bytes())


def build_wheel(root: Path, project_directory: Path) -> str:
    """Build the course's wheel into `project_directory`, and return its relative URL."""
    output_directory = project_directory / "install"
    options = ["--target", "wheel", "--directory", str(output_directory)]
    command = [sys.executable, "-m", "hatchling", "build", *options]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
    [path] = output_directory.glob("*.whl")
    return f"install/{path.name}"
