"""Writing a report to a file, as PDF or HTML by the file's name."""

from collections.abc import Callable
from pathlib import Path

from campaign.errors import Refusal
from campaign.files import check_output, write_whole
from campaign.i18n import _
from campaign.reports.html import render_html
from campaign.reports.pdf import render_pdf
from campaign.reports.report import Report

_FORMATS = {".pdf": "pdf", ".html": "html", ".htm": "html"}


def format_of(path: Path) -> str:
    """Refuses a destination that will not do, before any slow work is done for it."""
    check_output(path)
    if path.suffix.lower() not in _FORMATS:
        raise Refusal(
            _(
                "{path} is neither a PDF nor a web page. End its name in .pdf or .html.",
                path=path,
            )
        )
    return _FORMATS[path.suffix.lower()]


def write_report(
    report: Report,
    path: Path,
    *,
    paper: str = "a4",
    templates: Path | None = None,
    progress: Callable[[str], None] = lambda _label: None,
) -> int | None:
    """Gives the number of pages, for a PDF. Raises PangoMissing where none can be made."""
    as_pdf = format_of(path) == "pdf"
    html = render_html(report, paper, templates)
    content, pages = render_pdf(html, progress) if as_pdf else (html.encode(), None)
    write_whole(path, content)
    return pages
