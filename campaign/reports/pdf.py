"""A self-contained page, laid out on paper."""

import gc
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from campaign.i18n import _
from campaign.reports.pango import require_pango


class Pdf(NamedTuple):
    content: bytes
    pages: int


def render_pdf(html: str, progress: Callable[[str], None]) -> Pdf:
    require_pango()
    with _own_temp_folder():
        return _render(html, progress)


def _render(html: str, progress: Callable[[str], None]) -> Pdf:
    from weasyprint import HTML, URLFetcher

    # The page already holds all its fonts and pictures, so no file or host is ever asked for one.
    fetcher = URLFetcher(allowed_protocols={"data"}, allow_redirects=False)
    logger, counter = logging.getLogger("weasyprint.progress"), _PageCounter(progress)
    logger.setLevel(logging.INFO)
    logger.addFilter(counter)
    try:
        document = HTML(string=html, url_fetcher=fetcher).render()
        progress(_("Writing the PDF..."))
        return Pdf(document.write_pdf(), len(document.pages))
    finally:
        logger.removeFilter(counter)


@contextmanager
def _own_temp_folder() -> Iterator[None]:
    """WeasyPrint unpacks the fonts there, and leaves their removal to the garbage collector."""
    usual = tempfile.tempdir
    tempfile.tempdir = folder = _new_folder()
    try:
        yield
    finally:
        tempfile.tempdir = usual
        shutil.rmtree(folder, ignore_errors=True)
        if Path(folder).exists():  # Windows keeps a font's file for as long as pango has the font.
            gc.collect()
            shutil.rmtree(folder, ignore_errors=True)


def _new_folder() -> str:
    """On Windows, fonts may be passed over in silence if their path has an accent: Users\\João."""
    if sys.platform == "win32" and not tempfile.gettempdir().isascii():
        with suppress(OSError, KeyError):
            folder = Path(os.environ["PROGRAMDATA"], f"campaign-{os.urandom(8).hex()}")
            folder.mkdir(mode=0o700)  # mkdtemp would try for hours where Windows forbids it.
            return str(folder)
    return tempfile.mkdtemp(prefix="campaign-")


class _PageCounter(logging.Filter):
    """WeasyPrint tells of its progress only through its log."""

    def __init__(self, progress: Callable[[str], None]) -> None:
        super().__init__()
        self._progress = progress

    def filter(self, record: logging.LogRecord) -> bool:
        if str(record.msg).endswith("Page %d") and isinstance(record.args, tuple):
            self._progress(_("Laying out page {number}...", number=record.args[0]))
        return False
