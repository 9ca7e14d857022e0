"""Test which files the service worker keeps."""

from tools.offline import MAX_FILE_BYTES, list_precache_entries


def test_pages_and_their_files_are_kept_but_downloads_and_large_attachments_are_not(tmp_path):
    large = bytes(MAX_FILE_BYTES + 1)
    kept = {"index.html": large, "runtime/0123/python.wasm": large, "my #1-0123.png": b""}
    omitted = {"handout.pdf": b"", "install-01/a.whl": b"", "notebooks-01/a.ipynb": b"", "talk-01.mp4": large}
    for name, content in (kept | omitted).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    revisions = {entry["url"]: entry["revision"] for entry in list_precache_entries(tmp_path)}
    page_revision = revisions.pop("index.html")
    assert revisions == {"runtime/0123/python.wasm": None, "my%20%231-0123.png": None}

    (tmp_path / "index.html").write_text("edited")
    assert list_precache_entries(tmp_path)[0]["revision"] != page_revision
