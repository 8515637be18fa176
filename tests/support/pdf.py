"""Reading a report back, as a player or a nosy one would."""

import html
import io
import re
from functools import lru_cache
from pathlib import Path

from pypdf import PdfReader


class Printed:
    """`"some words" in printed` minds neither line breaks nor the case of small capitals."""

    def __init__(self, text):
        self.text = _squeezed(text)

    def __contains__(self, words):
        return _squeezed(words) in self.text

    def __repr__(self):
        return self.text


def pages(path):
    return [Printed(text) for text in _texts(Path(path).read_bytes())]


@lru_cache(maxsize=1)  # A test often reads one report both whole and page by page.
def _texts(pdf):
    return [page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages]


def printed(path):
    """All of a PDF, with its metadata and bookmarks; or all the text of a web page."""
    if str(path).endswith(".html"):
        source = re.sub(r"<style>.*?</style>", "", Path(path).read_text("utf-8"), flags=re.DOTALL)
        return Printed(html.unescape(re.sub(r"<[^>]*>", "", source)))
    hidden = f"{PdfReader(path).metadata} {bookmarks(path)}"
    return Printed("".join(_texts(Path(path).read_bytes())) + hidden)


def bookmarks(path):
    def titles(outline):
        for item in outline:
            yield from titles(item) if isinstance(item, list) else [item.title]

    return list(titles(PdfReader(path).outline))


def _squeezed(text):
    return "".join(text.casefold().split())
