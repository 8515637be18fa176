"""Loading WeasyPrint, which needs the system's pango to set text."""

import io
import os
import platform
from contextlib import redirect_stdout, suppress
from pathlib import Path

from campaign.errors import Refusal
from campaign.i18n import _

_HOMEBREW_LIBRARIES = ("/opt/homebrew/lib", "/usr/local/lib")
_DYLD_DEFAULT = "/usr/local/lib:/usr/lib"
_INSTALL_ON_LINUX = {
    "debian": "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    "fedora": "sudo dnf install pango",
    "arch": "sudo pacman -S pango",
    "suse": "sudo zypper install libpango-1_0-0",
    "alpine": "sudo apk add pango",
}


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
            "Install MSYS2 (msys2.org), and in its UCRT64 window run:\n  {command}",
            command="pacman -S mingw-w64-ucrt-x86_64-pango",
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


def _point_at_libraries() -> None:
    """Neither Homebrew nor MSYS2 puts its libraries where the system looks for them."""
    if platform.system() == "Darwin":
        # cffi falls back on ctypes' own search, which reads this variable afresh.
        known = os.environ.get("DYLD_FALLBACK_LIBRARY_PATH", _DYLD_DEFAULT)
        os.environ["DYLD_FALLBACK_LIBRARY_PATH"] = ":".join([known, *_HOMEBREW_LIBRARIES])
    elif platform.system() == "Windows":
        # WeasyPrint itself looks only in C:\msys64.
        for folder in os.get_exec_path():
            if any(Path(folder).glob("libpango-1.0-0.dll")):
                os.environ.setdefault("WEASYPRINT_DLL_DIRECTORIES", folder)
