"""A fresh Windows, as far as Wine can be one, with Python and a user called João."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

PYTHON_VERSION = os.environ.get("WINDOWS_PYTHON", "3.11")
USER = "João"

_TURNED_OFF = (
    "mscoree,mshtml",  # Would ask to be downloaded.
    "winemenubuilder.exe",  # Would change the real desktop.
    "winedbg.exe",  # Would wait for a click after a crash.
    "explorer.exe",  # Would inherit a pipe, and keep it open.
    "wbemprox",  # Crashes Python 3.13 when it asks about the system.
)
_PATIENCE_SECONDS = 600
_DEBIAN = "sudo apt install --no-install-recommends wine wine64 binutils"
_NEEDS = {
    "wine": _DEBIAN,
    "ld": _DEBIAN,
    "micromamba": "see mamba.readthedocs.io; it fetches a Python for Windows",
}


class Ran(NamedTuple):
    status: int
    out: bytes
    err: bytes


def check_needs():
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        sys.exit("This needs Linux on x86-64.")
    if lacking := [f"  {name}: {how}" for name, how in _NEEDS.items() if not shutil.which(name)]:
        sys.exit("\n".join(["This needs these programs:", *lacking]))


def fetch_python(folder):
    """Kept between runs."""
    if not (folder / "python.exe").exists():
        shutil.rmtree(folder, ignore_errors=True)
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", folder]
        wanted = ["--platform", "win-64", "--channel", "conda-forge", f"python={PYTHON_VERSION}"]
        environment = os.environ | {"CONDA_OVERRIDE_WIN": "10"}
        subprocess.run([*create, *wanted], check=True, env=environment, stdout=subprocess.DEVNULL)
    return folder / "python.exe"


def on_windows(path):
    """How a program under Wine names a file of ours."""
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


class Wine:
    def __init__(self, prefix):
        self.prefix = prefix
        self.home = prefix / "drive_c" / "users" / USER
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(prefix),
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            # numpy needs Microsoft's own C library, which comes with this Python.
            "WINEDLLOVERRIDES": f"ucrtbase=n,b;{','.join(_TURNED_OFF)}=",
        }

    def boot(self):
        """Wine's services are started first and kept, or they would hold a command's pipes open."""
        self.prefix.mkdir(parents=True, exist_ok=True)
        unheard = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        for line in ("wineserver --persistent", "wine wineboot --init", "wine winecfg -v win10"):
            subprocess.run(line.split(), env=self.environment, check=True, **unheard)
        self._add_random_numbers()

    def start(self, *command, cwd=None, stderr=subprocess.PIPE, **variables):
        """With pipes, since Python under Wine 8 cannot use a Linux file as a standard stream."""
        return subprocess.Popen(
            ["wine", *command],
            cwd=cwd or self.home,
            env=self.environment | variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=stderr,
        )

    def run(self, *command, typed=b"", **options):
        process = self.start(*command, **options)
        out, err = process.communicate(typed, timeout=_PATIENCE_SECONDS)
        return Ran(process.returncode, out, err)

    def check(self, *command, **options):
        ran = self.run(*command, **options)
        assert ran.status == 0, f"{command}: {(ran.out + ran.err).decode(errors='replace')}"
        return ran.out

    def stop(self):
        """Ends the processes of this prefix alone."""
        subprocess.run(["wineserver", "--kill"], env=self.environment, check=False)
        subprocess.run(["wineserver", "--wait"], env=self.environment, check=False)

    def _add_random_numbers(self):
        """Programs written in Rust import this library, which Wine 8 lacks."""
        library = self.prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        if not library.exists():
            exports = self.prefix / "bcryptprimitives.def"
            exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
            link = ["ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, exports]
            subprocess.run(link, check=True)


@contextmanager
def fresh_wine():
    with tempfile.TemporaryDirectory() as folder:
        wine = Wine(Path(folder, "prefix"))
        try:
            wine.boot()
            yield wine
        finally:
            wine.stop()
