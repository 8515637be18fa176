"""Writing a report to a file, in the format that the file's name asks for."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from campaign.errors import Refusal
from campaign.files import cannot_write, check_output, write_whole
from campaign.i18n import _
from campaign.paths import real
from campaign.reports.html import render_html
from campaign.reports.markdown import render_markdown
from campaign.reports.missing_glyphs import warning_of_missing_glyphs
from campaign.reports.pdf import render_pdf
from campaign.reports.report import Report
from campaign.reports.stamp import is_report, is_untouched_report, stamped
from campaign.resources import TEMPLATES

_FORMATS = {".pdf": "pdf", ".html": "html", ".htm": "html", ".md": "md"}
_TEMPLATE_TAG = re.compile(rb"\{%-?\s*(?:extends|block|macro|import|include)\b")
# A larger file is not read to find out whose it is.
_LARGEST_REPORT = 200_000_000


class Written(NamedTuple):
    format: str
    pages: int | None
    """For a PDF."""
    moved_aside: Path | None
    """Where the file that had this name is now."""


def write_report(
    report: Report,
    path: Path,
    *,
    paper: str = "a4",
    templates: Path | None = None,
    progress: Callable[[str], None] = lambda _label: None,
) -> Written:
    """Raises PangoMissing where no PDF can be made."""
    kind, pages = _format_of(path, report), None
    used: set[Path] = set()
    text = render_markdown(report) if kind == "md" else render_html(report, paper, templates, used)
    if kind == "html":
        _check_no_template(path, templates, used)
    if kind == "pdf":
        with warning_of_missing_glyphs(), _undated_fonts():
            content, pages = render_pdf(text, progress)
    else:
        content = text.rstrip().encode() + b"\n\n"
    return Written(kind, pages, _replace(path, stamped(content, kind == "pdf")))


@contextmanager
def _undated_fonts() -> Iterator[None]:
    """fontTools puts the time in each font, so the same report would never be the same file."""
    was_set = "SOURCE_DATE_EPOCH" in os.environ
    os.environ.setdefault("SOURCE_DATE_EPOCH", "0")
    try:
        yield
    finally:
        if not was_set:
            del os.environ["SOURCE_DATE_EPOCH"]


def _format_of(path: Path, report: Report) -> str:
    check_output(path)
    kind = _FORMATS.get(path.suffix.lower())
    if kind and (kind != "md" or report.kind == "chronicle"):
        return kind
    raise Refusal(
        _(
            "{path} is neither a PDF nor a web page. End its name in .pdf or .html; "
            "the chronicle can also be .md, for a wiki.",
            path=path,
        )
    )


def _check_no_template(path: Path, templates: Path | None, used: set[Path]) -> None:
    content, target = _content_of(path), real(path)
    if not content or is_report(content):
        return
    replaces_ours = (
        templates is not None
        and target.parent == real(templates)
        and (TEMPLATES / target.name).exists()
    )
    if target in used or replaces_ours or _TEMPLATE_TAG.search(content):
        raise Refusal(
            _("{path} is a template, and is never written over. Choose another name.", path=path)
        )


def _replace(path: Path, content: bytes) -> Path | None:
    """A file that we did not write, or that has been edited since, is first moved aside."""
    old = _content_of(path)
    if old == b"" or (old and is_untouched_report(old)) or not os.access(path, os.W_OK):
        write_whole(path, content)  # It refuses a file that is read-only.
        return None
    target = real(path) if path.is_symlink() else path
    names = (f"{target.stem[:200]}.old{'' if n == 1 else f'-{n}'}{target.suffix}" for n in count(1))
    aside = next(it for it in map(target.with_name, names) if not it.exists())
    try:
        target.rename(aside)
        try:
            write_whole(path, content)
        except BaseException:
            aside.replace(target)
            raise
    except OSError as error:
        raise cannot_write(path, error) from error
    return aside


def _content_of(path: Path) -> bytes | None:
    """Empty where there is no file; None where it is too large to be one of ours."""
    try:
        if not path.exists():
            return b""
        return path.read_bytes() if path.stat().st_size <= _LARGEST_REPORT else None
    except OSError as error:
        raise cannot_write(path, error) from error
