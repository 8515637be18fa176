"""A self-contained page, laid out on paper."""

import gc
import io
import logging
import os
import platform
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from campaign.base.errors import Refusal, warn
from campaign.base.i18n import _, listed_briefly

# Homebrew on Apple's own chips comes first: /usr/local may hold Intel libraries from an older Mac.
_MAC_LIBRARIES = ("/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib", "/usr/lib")
# pango, and the C++ runtime that it needs.
_WINDOWS_WHEELS = ("gstreamer_libs", "gstreamer_ext_runtime")
# On an ARM computer even Intel's Python says "ARM64", so the package must be asked for by name.
_PACKAGE = "gstreamer-libs~=1.28.8"
_WINDOWS_NAMES = ("pango-1.0-0.dll", "libpango-1.0-0.dll")
_INSTALL_ON_LINUX = {
    "debian": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "suse": "sudo zypper install libpango-1_0-0",
    "alpine": "sudo apk add pango",
}

_MOST_NAMED = 10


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


class PangoMissing(Refusal):
    """No PDF can be made on this system yet. HTML can."""


def require_pango() -> None:
    """After this, `import weasyprint` succeeds."""
    _point_at_libraries()
    try:
        with redirect_stdout(io.StringIO()):  # It prints a banner of its own when it fails.
            import weasyprint  # noqa: F401
    except OSError as error:
        raise PangoMissing(
            _(
                "A PDF needs the pango library, which is not installed. {install}\n"
                "Or get the same report as a web page, which needs nothing: -o FILE.html",
                install=how_to_install(),
            )
        ) from error


def how_to_install() -> str:
    if platform.system() == "Windows":
        return _(
            "It comes with this program on a 64-bit Python for Intel or AMD. Install the program "
            "again, adding this to the uv command:\n  {option}",
            option=f'--reinstall --python cpython-3.13-windows-x86_64-none --with "{_PACKAGE}"',
        )
    command = "brew install pango" if platform.system() == "Darwin" else _linux_command()
    if command:
        return _("Install it with:\n  {command}", command=command)
    return _('Install the package "pango" with the package manager of your system.')


def _linux_command() -> str | None:
    with suppress(OSError):
        release = platform.freedesktop_os_release()
        for family in f"{release.get('ID')} {release.get('ID_LIKE')}".split():
            if family in _INSTALL_ON_LINUX:
                return _INSTALL_ON_LINUX[family]
    return None


@cache
def _point_at_libraries() -> None:
    if platform.system() == "Darwin":
        os.environ.update(mac_search(os.environ))
    elif platform.system() == "Windows":
        os.environ.update(windows_search(os.environ, _wheel_folders()))


def mac_search(environment: Mapping[str, str]) -> dict[str, str]:
    """cffi falls back on ctypes' own search, which reads this variable afresh."""
    name = "DYLD_FALLBACK_LIBRARY_PATH"
    return {name: ":".join(filter(None, [environment.get(name), *_MAC_LIBRARIES]))}


def windows_search(environment: Mapping[str, str], wheels: Sequence[Path]) -> dict[str, str]:
    """The folders that the user named; else our own pango; else one on PATH.

    With none, WeasyPrint looks in the usual places of MSYS2 and GTK.
    """
    path = environment.get("PATH", "")
    named = [it for it in environment.get("WEASYPRINT_DLL_DIRECTORIES", "").split(";") if it]
    choices = [named, [str(it) for it in wheels], *([it] for it in path.split(";") if it)]
    folders = next((it for it in choices if any(map(_holds_pango, it))), None)
    if not folders:
        return {}
    # cffi finds a library on PATH, and Windows finds what that library needs in the other list.
    return {"PATH": ";".join([*folders, path]), "WEASYPRINT_DLL_DIRECTORIES": ";".join(folders)}


def _holds_pango(folder: str) -> bool:
    return any(os.path.isfile(Path(folder, name)) for name in _WINDOWS_NAMES)  # noqa: PTH113


def _wheel_folders() -> list[Path]:
    found = (find_spec(name) for name in _WINDOWS_WHEELS)
    return [Path(it.origin).with_name("bin") for it in found if it and it.origin]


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
