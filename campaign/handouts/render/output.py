"""Filling a report's template, and writing it in the format that the file's name asks for."""

import os
import re
import traceback
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

import jinja2
from jinja2.bccache import Bucket
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from campaign.base import i18n
from campaign.base.errors import Refusal
from campaign.base.files import cannot_read, cannot_write, check_output, real, write_whole
from campaign.base.i18n import _
from campaign.base.language import language, number
from campaign.base.resources import DATA, TEMPLATES
from campaign.base.text import excerpt, printable
from campaign.handouts.render.art import arms_of
from campaign.handouts.render.pdf import render_pdf, warning_of_missing_glyphs
from campaign.handouts.render.report import Report
from campaign.handouts.render.text import render_markdown

_FORMATS = {".pdf": "pdf", ".html": "html", ".htm": "html", ".md": "md"}
_TEMPLATE_TAG = re.compile(rb"\{%-?\s*(?:extends|block|macro|import|include)\b")
# A larger file is not read to find out whose it is.
_LARGEST_REPORT = 200_000_000

_BUNDLED_PREFIX = "default/"
_MEDIA_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".woff2": "font/woff2",
}
_CSS_URL = re.compile(r"""/\*.*?\*/|url\(\s*(?:"([^"]*)"|'([^']*)'|([^)]*?))\s*\)""", re.DOTALL)
_IMAGE_SOURCE = re.compile(r"""(<img\s[^>]*?\bsrc=)(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE)
_HYPHEN_AS_MINUS = re.compile(r"(?<![\w])-(?=\d)|(?<=\d)-(?=\d\b)")

_STAMP = re.compile(rb"(?:<!-- |%)campaign report ([0-9a-f]{16})(?: -->)?\r?\n?")
# The first release wrote no stamp. Its pages are known by what its base template put in them.
_FIRST_RELEASE = (b'<div class="running-view">', b'url("data:font/woff2;base64,')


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


class _CompiledTemplates(jinja2.BytecodeCache):
    """Spares the shell compiling them for each report. Jinja checks each against its source."""

    def __init__(self) -> None:
        self._kept: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._kept.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._kept[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _CompiledTemplates()


def render_html(
    report: Report, paper: str, own_folder: Path | None = None, used: set[Path] | None = None
) -> str:
    """Adds to `used` each file that it reads."""
    if own_folder and not own_folder.is_dir():
        raise Refusal(
            _("There is no folder {path}. Create it, or choose another.", path=own_folder)
        )
    files = _Files(own_folder, set() if used is None else used)
    pictures: dict[str, str] = {}
    environment = SandboxedEnvironment(
        loader=files,
        bytecode_cache=_COMPILED,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_written,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        _=_,
        ngettext=i18n.ngettext,
        pgettext=i18n.pgettext,
        arms_of=arms_of,
        picture_class=lambda address: pictures.setdefault(address, f"picture-{len(pictures)}"),
        stylesheet=files.stylesheet,
    )
    environment.filters["minus"] = _with_minus
    try:
        page = environment.get_template(f"{report.kind}.html").render(
            {report.kind: report.content},
            title=report.title,
            campaign=report.campaign,
            view=report.view,
            secrets=report.secrets,
            language=language(),
            paper=paper,
        )
    except Refusal:
        raise
    except Exception as error:
        if own_folder and (refusal := _blame(error, own_folder)):
            raise refusal from error
        raise
    # A picture is in the file once, however many shields bear it.
    if pictures:
        rules = (f'.{name} {{ background-image: url("{it}") }}' for it, name in pictures.items())
        page = page.replace("</head>", f"<style>{' '.join(rules)}</style>\n</head>", 1)
    # People's text cannot be taken for a tag here: its "<" is already escaped.
    return _IMAGE_SOURCE.sub(lambda it: f'{it[1]}"{files.embedded(it[2] or it[3] or "")}"', page)


class _Files(jinja2.BaseLoader):
    """Templates, styles, fonts and pictures: the GM's where there is one, else ours."""

    def __init__(self, own_folder: Path | None, used: set[Path]) -> None:
        self._used = used
        self._own = [own_folder] if own_folder else []

    def get_source(
        self, environment: jinja2.Environment, template: str
    ) -> tuple[str, str, Callable[[], bool]]:
        if not (path := self._find(template)):
            raise jinja2.TemplateNotFound(template)
        return _text_of(path), str(path), lambda: True

    def stylesheet(self, name: str) -> Markup:
        """The CSS, with every file that it names inside it."""

        def embed(found: re.Match[str]) -> str:
            address = found[1] or found[2] or found[3]
            return f'url("{self.embedded(address)}")' if address else ""

        return Markup(_CSS_URL.sub(embed, _text_of(self._needed(name))))

    def embedded(self, address: str) -> str:
        if address.startswith(("data:", "#")):
            return address
        path = self._needed(address)
        kind = _MEDIA_TYPES.get(path.suffix.lower(), "application/octet-stream")
        return f"data:{kind};base64,{b64encode(_bytes_of(path)).decode()}"

    def _needed(self, name: str) -> Path:
        if path := self._find(name):
            return path
        raise Refusal(
            _(
                'A template asks for "{name}", which is not in the templates folder. A report '
                "uses no file from anywhere else: put it there, and give just its name.",
                name=excerpt(name),
            )
        )

    def _find(self, name: str) -> Path | None:
        own = [] if name.startswith(_BUNDLED_PREFIX) else self._own
        for folder in (*own, TEMPLATES, DATA / "fonts"):
            with suppress(OSError, ValueError):
                path = real(folder / name.removeprefix(_BUNDLED_PREFIX))
                if not path.is_relative_to(real(folder)) or not path.is_file():
                    continue
                # An earlier report may lie among the templates, and hold another reader's secrets.
                if folder not in own or not is_report(_bytes_of(path)):
                    self._used.add(path)
                    return path
        return None


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise cannot_read(path, error) from error


def _text_of(path: Path) -> str:
    try:
        return _bytes_of(path).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(_("{path} is not in UTF-8. Save it again as UTF-8.", path=path)) from error


def _written(value: object) -> object:
    """How a value is printed: counts in the language's style, and a drawing's floats bare."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    if isinstance(value, int | Decimal):
        return number(value)
    return printable(value) if type(value) is str else value


def _with_minus(sums: object) -> str:
    """The terminal's hyphen as a printer's minus sign."""
    return _HYPHEN_AS_MINUS.sub("−", str(sums))


def _blame(error: Exception, own_folder: Path) -> Refusal | None:
    """Names the last line of the GM's own that was run; None if the fault is ours."""
    frames = [(it.filename, it.lineno) for it in traceback.extract_tb(error.__traceback__)]
    for file, line in reversed(frames):
        if Path(file).is_relative_to(real(own_folder)):
            return Refusal(
                _(
                    "The template {path} has a mistake on line {line}: {reason}. Mend it, "
                    "or move it out of the folder to use the standard one.",
                    path=own_folder / Path(file).relative_to(real(own_folder)),
                    line=str(line),
                    reason=(str(error).splitlines() or [type(error).__name__])[0].rstrip("."),
                )
            )
    return None


def stamped(content: bytes, is_pdf: bool) -> bytes:
    """With a comment that holds its digest. A PDF's goes where it moves no object."""
    digest = _digest(content)
    if not is_pdf:
        return content + b"<!-- campaign report %b -->\n" % digest
    body, keyword, end = content.rpartition(b"startxref")
    return body + b"%%campaign report %b\n" % digest + keyword + end


def is_report(content: bytes) -> bool:
    """Even if someone has edited it since."""
    return bool(_STAMP.search(content)) or all(it in content for it in _FIRST_RELEASE)


def is_untouched_report(content: bytes) -> bool:
    found = list(_STAMP.finditer(content))
    if not found:
        return False
    stamp = found[-1]
    return stamp[1] == _digest(content[: stamp.start()] + content[stamp.end() :])


def _digest(content: bytes) -> bytes:
    return sha256(content).hexdigest()[:16].encode()
