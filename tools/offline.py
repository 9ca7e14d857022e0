"""Write the service worker, with the list of files that it keeps for use offline."""

import json
from pathlib import Path
from typing import TypedDict
from urllib.parse import quote

from .bundle import run_esbuild
from .content_names import RUNTIME_DIRECTORY, hash_path

SERVICE_WORKER_NAME = "service-worker.js"
# Files that a reader downloads on request.
ONLINE_ONLY_PATTERNS = ("install-*/*", "**/*.ipynb", "**/*.pdf", "**/*.txt")
MAX_FILE_BYTES = 2_000_000  # outside the runtime; a larger file is a course's own attachment, such as a video


class PrecacheEntry(TypedDict):
    """A file in Workbox's manifest. `revision` is None if `url` already depends on the content."""

    url: str
    revision: str | None


def list_precache_entries(site_directory: Path) -> list[PrecacheEntry]:
    """Return an entry for each page in `site_directory`, and for each file that a page can load."""
    entries = []
    for path in sorted(path for path in site_directory.rglob("*") if path.is_file()):
        url, is_page = path.relative_to(site_directory), path.suffix == ".html"
        is_required = is_page or url.parts[0] == RUNTIME_DIRECTORY
        if not any(map(url.full_match, ONLINE_ONLY_PATTERNS)) and (
            is_required or path.stat().st_size <= MAX_FILE_BYTES
        ):
            entries.append(
                PrecacheEntry(url=quote(url.as_posix()), revision=hash_path(path) if is_page else None)
            )
    return entries


def write_service_worker(root: Path, site_directory: Path) -> None:
    """Bundle the service worker of the checkout `root` for the finished site in `site_directory`."""
    definition = f"--define:PRECACHE_ENTRIES={json.dumps(list_precache_entries(site_directory))}"
    script = run_esbuild(root, "site/src/service-worker.js", definition)
    (site_directory / SERVICE_WORKER_NAME).write_bytes(script)
