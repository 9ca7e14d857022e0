"""Assemble Pyodide, NumPy and ContourPy in build/runtime, which is not committed.

python -m tools.runtime
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from .bytecode import ARCHIVE_SUFFIX, PYODIDE_PYTHON_VERSION, compile_sources, pack_files

PYODIDE_PLATFORM = "pyemscripten_2026_0_wasm32"
WHEEL_REQUIREMENTS = ["numpy==2.6.0", "contourpy==1.4.0"]
STDLIB_ARCHIVE, PACKAGE_ARCHIVE = f"stdlib{ARCHIVE_SUFFIX}", f"packages{ARCHIVE_SUFFIX}"
# Development files; servers and clients; command-line tools; copies of built-in modules; rare formats.
UNUSED_FILE = re.compile(
    r"""
    /tests/ | /RECORD$ | \.(pyi|h|a|pxd|pyx|c|cpp|pc|ini)$ | ^numpy/(f2py|_pyinstaller)/
    | ^(dbm|ftplib|http|imaplib|mailbox|multiprocessing|poplib|smtplib|socketserver|wsgiref|xmlrpc)\b
    | ^(_pyrepl|bdb|cProfile|doctest|modulefinder|optparse|pdb|pickletools|profile|pstats|trace)\b
    | ^(_pydatetime|_pydecimal|_pyio)\b
    | ^xml/(dom|sax)/
    | ^encodings/(?!__init__|aliases|ascii|cp437|cp1252|idna|latin_1|unicode_escape|utf_)
    """,
    re.VERBOSE,
)
LICENCE_NOTICE = """This directory contains third-party software, under its own licences.

Pyodide: Mozilla Public License 2.0, with CPython under the PSF licence.
Its source is published by the Pyodide project. The standard library is compiled to bytecode.
NumPy and ContourPy: BSD 3-Clause. They are compiled to bytecode, without their tests.
Their licences are in the archive of packages, a gzipped ZIP file.
"""


def download_wheels(output_directory: Path) -> list[Path]:
    """Download `WHEEL_REQUIREMENTS` for Pyodide into `output_directory`, and return their paths."""
    shutil.rmtree(output_directory, ignore_errors=True)
    target = ["--platform", PYODIDE_PLATFORM, "--python-version", PYODIDE_PYTHON_VERSION]
    options = ["--quiet", "--only-binary=:all:", "--no-deps", "--dest", str(output_directory), *target]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, *WHEEL_REQUIREMENTS], check=True)
    return sorted(output_directory.glob("*.whl"))


def repack_archives(root: Path, archive_paths: list[Path]) -> bytes:
    """Return one archive with the bytecode and the data of the ZIP files at `archive_paths`."""
    files: dict[str, bytes] = {}
    for path in archive_paths:
        with ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            files |= {name: archive.read(name) for name in names if not UNUSED_FILE.search(name)}
    return pack_files(compile_sources(root, files, keep_docstrings=False))


def build_runtime(root: Path) -> None:
    """Replace build/runtime in the checkout `root`. The original wheels stay in build/wheels."""
    pyodide_directory, output_directory = root / "node_modules/pyodide", root / "build/runtime"
    shutil.rmtree(output_directory, ignore_errors=True)
    output_directory.mkdir(parents=True)
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"):
        # Some web servers send the wrong MIME type for .mjs.
        shutil.copy(pyodide_directory / name, output_directory / name.replace(".mjs", ".js"))
    lock = json.loads((pyodide_directory / "pyodide-lock.json").read_bytes())
    contents = {
        "pyodide-lock.json": json.dumps(lock | {"packages": {}}).encode(),
        "NOTICE.txt": LICENCE_NOTICE.encode(),
        STDLIB_ARCHIVE: repack_archives(root, [pyodide_directory / "python_stdlib.zip"]),
        PACKAGE_ARCHIVE: repack_archives(root, download_wheels(root / "build/wheels")),
    }
    for name, content in contents.items():
        (output_directory / name).write_bytes(content)


if __name__ == "__main__":
    build_runtime(Path.cwd())
