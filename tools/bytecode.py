"""Pack Python code for the browser as bytecode, which starts in less than half the time of source."""

import gzip
import subprocess
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

PYODIDE_PYTHON_VERSION = "3.14"  # bytecode is specific to a minor version
# Not ".gz": some web servers add a Content-Encoding to such a file, and the browser then decompresses it.
ARCHIVE_SUFFIX = ".bin"

type Files = Mapping[str, bytes]  # content by relative POSIX path


def compile_sources(root: Path, files: Files, *, keep_docstrings: bool) -> dict[str, bytes]:
    """Return `files` with each .py file replaced by a .pyc file, using the tools of the checkout `root`."""
    sources = {name: content for name, content in files.items() if name.endswith(".py")}
    with TemporaryDirectory() as directory:
        for name, content in sources.items():
            Path(directory, name).parent.mkdir(parents=True, exist_ok=True)
            Path(directory, name).write_bytes(content)
        options = ["-qb", "-o", "0" if keep_docstrings else "2", "--invalidation-mode=unchecked-hash"]
        python = root / f"build/tools/bin/python{PYODIDE_PYTHON_VERSION}"
        command = [str(python), "-I", "-X", "no_debug_ranges", "-m", "compileall"]  # lines, but no columns
        subprocess.run([*command, *options, "-s", directory, directory], check=True)
        compiled = {f"{name}c": Path(directory, f"{name}c").read_bytes() for name in sources}
    return compiled | {name: content for name, content in files.items() if name not in sources}


def pack_files(files: Files) -> bytes:
    """Return a reproducible, uncompressed ZIP archive of `files`, gzipped as a whole.

    That is a third smaller than a compressed ZIP archive, and the browser inflates it natively.
    """
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name])  # ZipInfo has a fixed timestamp
    return gzip.compress(buffer.getvalue(), mtime=0)
