"""Rewrite the URLs of a Markdown cell's attachments and files, for a page or for print."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, unquote

from perceptron_lib.publish.outline import is_support_file
from perceptron_lib.publish.support_files import get_relative_path

from .markdown import Medium

DOWNLOAD_DIRECTORY = "notebooks"  # of the site; it has the course's notebooks and their files
# A URL in a link, in an image, in a reference definition or in an HTML attribute.
URL = re.compile(r"""(?:(?<=\]\()|(?<=\]: )|(?<=src=["'])|(?<=href=["']))(?:<[^<>\n]+>|[^\s"'()<>]+)""")
HTML_IMAGE = re.compile(r"""<img\b[^>]*?\bsrc=["']([^"']+)["'][^>]*>""")
LINK = re.compile(r"(?P<code>(`+|\$+).+?\2)|(?<!!)\[(?P<text>[^][]*)\]\((?P<url>[^()\s]+)\)", re.DOTALL)


def convert_urls(
    markdown: str, attachments: Mapping[str, Mapping[str, str]], directory: Path, medium: Medium
) -> str:
    """Return `markdown` with URLs that work in `medium` for `attachments` and the files in `directory`.

    In print, images are embedded, and each relative link becomes its text.
    """

    def convert_url(match: re.Match[str]) -> str:
        url = match[0].strip("<>")
        if url.startswith("attachment:"):
            for mime_type, data in attachments.get(unquote(url.removeprefix("attachment:")), {}).items():
                return f"data:{mime_type};base64,{''.join(data.split())}"
        elif (name := get_relative_path(url)) and is_support_file(directory, name):
            if medium == "page":
                return f"{DOWNLOAD_DIRECTORY}/{quote(name)}{''.join(url.partition('#')[1:])}"
            data = b64encode((directory / name).read_bytes()).decode()
            return f"data:{mimetypes.guess_file_type(name)[0]};base64,{data}"
        return match[0]

    def remove_link(link: re.Match[str]) -> str:
        return link[0] if link["code"] or get_relative_path(link["url"]) is None else link["text"]

    if medium == "print":
        markdown = LINK.sub(remove_link, HTML_IMAGE.sub(r"![](\1)", markdown))
    return URL.sub(convert_url, markdown)
