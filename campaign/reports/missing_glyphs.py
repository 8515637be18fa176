"""Naming the characters that no font could print."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from campaign.errors import warn
from campaign.i18n import _, listed_briefly

_MOST_NAMED = 10


@contextmanager
def warning_of_missing_glyphs() -> Iterator[None]:
    """WeasyPrint tells of them only through its log."""
    missing: dict[str, None] = {}

    def note(record: logging.LogRecord) -> bool:
        if ".notdef" in str(record.msg):
            missing[record.getMessage().partition(": ")[2].replace('"', "")] = None
        return True

    logger = logging.getLogger("weasyprint")
    logger.addFilter(note)
    try:
        yield
    finally:
        logger.removeFilter(note)
    if missing:
        warn(
            _(
                "No font on this computer has {characters}, so the PDF shows a blank or a box "
                "there. Change the text, or write the report as .html.",
                characters=listed_briefly(list(missing), _MOST_NAMED),
            )
        )
