"""A self-contained page, laid out on paper."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from campaign.i18n import _
from campaign.reports.pango import require_pango


class Pdf(NamedTuple):
    content: bytes
    pages: int


def render_pdf(html: str, progress: Callable[[str], None]) -> Pdf:
    require_pango()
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


class _PageCounter(logging.Filter):
    """WeasyPrint tells of its progress only through its log."""

    def __init__(self, progress: Callable[[str], None]) -> None:
        super().__init__()
        self._progress = progress

    def filter(self, record: logging.LogRecord) -> bool:
        if str(record.msg).endswith("Page %d") and isinstance(record.args, tuple):
            self._progress(_("Laying out page {number}...", number=record.args[0]))
        return False
