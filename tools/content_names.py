"""Name the site's files by their content, so that a browser's cache can never mix two builds.

Only the pages and the handout keep fixed names, because readers link to them.
"""

import re
from hashlib import sha256
from pathlib import Path

# The files in these directories are written under content names.
IMAGE_DIRECTORY, RUNTIME_DIRECTORY = "pictures", "runtime"
PAGE_SUFFIXES = (".html", ".pdf")
# Captures the first path segment of each relative URL in an attribute or an import statement.
URL_PREFIX = re.compile(
    r"""(?P<prefix>\b(?:href=|src=|from |import )["'](?:\./)?)(?P<name>[\w.-]+)(?=[/"'])"""
)
CHARSET_TAG = re.compile(r'<meta charset="utf-8"\s*/?>')


def hash_bytes(content: bytes) -> str:
    """Return a short hexadecimal digest of `content`."""
    return sha256(content).hexdigest()[:10]


def hash_path(path: Path) -> str:
    """Return a digest of the file at `path`, or of the names and contents of all files under it."""
    if path.is_file():
        return hash_bytes(path.read_bytes())
    return hash_bytes(
        "".join(f"{child.name}:{hash_path(child)}" for child in sorted(path.iterdir())).encode()
    )


def write_by_content(site_directory: Path, name: str, content: bytes) -> str:
    """Write `content` to the relative path `name` with its digest added to the stem, and return that URL."""
    path = Path(name).with_stem(f"{Path(name).stem}-{hash_bytes(content)}")
    (site_directory / path.parent).mkdir(exist_ok=True)
    (site_directory / path).write_bytes(content)
    return path.as_posix()


def rename_assets(site_directory: Path, recovery_script: str) -> None:
    """Add a digest to the name of each top-level asset in `site_directory`, and update every page's URLs.

    Each page also gets the build's id and `recovery_script`, which handles assets that a later build removed.
    """
    new_names = {
        path.name: _rename_by_content(path)
        for path in sorted(site_directory.iterdir())
        if path.suffix not in PAGE_SUFFIXES and path.name not in (IMAGE_DIRECTORY, RUNTIME_DIRECTORY)
    }
    head = f'<meta name="build" content="{hash_path(site_directory)}">\n<script>{recovery_script}</script>'
    for path in site_directory.glob("*.html"):
        html = path.read_text(encoding="utf-8")
        html = URL_PREFIX.sub(lambda url: url["prefix"] + new_names.get(url["name"], url["name"]), html)
        html, tag_count = CHARSET_TAG.subn(lambda tag: f"{tag[0]}\n{head}", html, count=1)
        if not tag_count:
            raise ValueError(f"{path} has no <meta charset> tag to insert the recovery script after.")
        path.write_text(html, encoding="utf-8")


def _rename_by_content(path: Path) -> str:
    """Add the digest of the file or directory at `path` to its stem, and return the new name."""
    return path.rename(path.with_stem(f"{path.stem}-{hash_path(path)}")).name
