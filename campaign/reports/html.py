"""A report as one self-contained page, from our templates or the GM's own."""

import re
import traceback
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import jinja2
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from campaign import i18n
from campaign.errors import Refusal
from campaign.files import cannot_read
from campaign.i18n import _
from campaign.paths import real
from campaign.reports.heraldry import arms_of
from campaign.reports.report import Report
from campaign.reports.stamp import is_report
from campaign.resources import DATA, TEMPLATES
from campaign.text import excerpt, printable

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
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_written,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        _=i18n._,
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
            language=i18n.language(),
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
        return i18n.number(value)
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
