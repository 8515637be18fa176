"""`make windows`: installs the wheel in a fresh Wine, as a GM would on Windows, and uses it.

Name the steps to take only those: `demo`, `tests`. Wine is not Windows: see docs/install.md.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile

from packaging.requirements import Requirement
from pypdf import PdfReader

from tests.support.installs import ROOT, UV
from tests.support.wine import PYTHON_VERSION, check_needs, fetch_python, fresh_wine, on_windows

KEPT = ROOT / "build" / "windows"
WHEELS = KEPT / "wheels"
BUILDERS = ("hatchling", "editables")
MARKERS = {
    "sys_platform": "win32",
    "platform_machine": "AMD64",
    "python_full_version": f"{PYTHON_VERSION}.0",
}


def fetch_wheels():
    """All of the lock, so that the installer under Wine needs no network."""
    locked = map(Requirement, (ROOT / ".ci" / "constraints.txt").read_text().splitlines())
    wanted = [
        f"{it.name}{it.specifier}" for it in locked if not it.marker or it.marker.evaluate(MARKERS)
    ]
    download = [sys.executable, "-m", "pip", "download", "-qq", "--dest", WHEELS]
    target = ["--only-binary=:all:", "--platform=win_amd64", f"--python-version={PYTHON_VERSION}"]
    subprocess.run([*download, *target, "--no-deps", *wanted], check=True)
    subprocess.run([*download, *target, *BUILDERS], check=True)


def build_wheel():
    built = KEPT / "dist"
    shutil.rmtree(built, ignore_errors=True)
    build = [UV, "build", "--quiet", "--wheel", "--python", sys.executable, "--out-dir", built]
    subprocess.run([*build, ROOT], check=True)
    return next(built.glob("*.whl"))


class Machine:
    """A Windows with uv on it."""

    def __init__(self, wine, python):
        self.wine = wine
        self.python = on_windows(python)
        self.program = wine.home / ".local" / "bin" / "campaign.exe"
        self._uv = wine.home / "uv.exe"
        with zipfile.ZipFile(max(WHEELS.glob("uv-*.whl"))) as wheel:
            name = next(it for it in wheel.namelist() if it.endswith("/uv.exe"))
            self._uv.write_bytes(wheel.read(name))

    def uv(self, *words, **options):
        offline = ["--no-index", "--find-links", on_windows(WHEELS)]
        self.wine.check(self._uv, *words, *offline, **options)


def demo(machine):
    """From the wheel to a Portuguese PDF, and then each thing that Windows does differently."""
    wine = machine.wine
    machine.uv("tool", "install", "--python", machine.python, on_windows(build_wheel()))
    folder = wine.home / "Documents" / "Coração de Leão"
    drive = wine.prefix / "drive_c"

    def litter():
        return {it for place in ("**/Temp/*", "ProgramData/*") for it in drive.glob(place)}

    def campaign(*words, **options):
        return json.loads(wine.check(machine.program, *words, "--json", **options).decode("cp850"))

    before = litter()
    made = campaign("--lang", "pt-BR", "demo", r"~\Documents\Coração de Leão")
    assert made["report"].endswith(r"João\Documents\Coração de Leão\batalha.pdf"), made["report"]
    check_pdf(folder / "batalha.pdf")
    shutil.copy(folder / "batalha.pdf", KEPT)
    # From Python 3.15 on, this is the default. It changes how the fonts' paths reach pango.
    campaign("--lang", "pt-BR", "report", "battle", "-o", "ação.pdf", cwd=folder, PYTHONUTF8="1")
    check_pdf(folder / "ação.pdf")
    assert litter() == before
    check_an_evening(machine, folder)
    print(f"The demo runs under Wine. Its report: {KEPT / 'batalha.pdf'}", flush=True)


def check_pdf(path):
    page = PdfReader(path).pages[0]
    assert "Inês" in page.extract_text()
    fonts = [font["/BaseFont"] for font in page["/Resources"]["/Font"].values()]
    assert any("Alegreya" in font for font in fonts), fonts


def check_an_evening(machine, folder):
    wine, program = machine.wine, machine.program
    (folder / "minhas cópias").mkdir()
    script = [
        'army add "Legião do Sul"',
        "odds Avelar Horda",
        "export Exércitos.xlsx",
        "import Exércitos.xlsx",
        "battle play Avelar Horda --seed 1",
        "story Inês não recua",
        "quit",
        "battle show",
        "export con.xlsx",
    ]
    ran = wine.run(program, "--lang", "en", "shell", cwd=folder, typed="\n".join(script).encode())
    assert (ran.status, b'"con" for a device' in ran.err) == (1, True), ran
    assert "Inês não recua" in ran.out.decode().rpartition("quit")[2], ran
    wine.check(program, "backup", '.\\minhas cópias"', cwd=folder)
    assert any((folder / "minhas cópias").iterdir())

    with wine.start(program, "rules", "show", cwd=folder) as unread:
        unread.stdout.close()
        assert unread.stderr.read() == b""


def tests(machine):
    """With the steps that docs/install.md gives. TESTS may hold arguments for pytest."""
    wine, copy = machine.wine, machine.wine.home / "campaign"
    ignored = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "build")
    shutil.copytree(ROOT, copy, ignore=ignored)
    machine.uv("venv", "--python", machine.python, cwd=copy)
    machine.uv("pip", "install", "-c", ".ci/constraints.txt", "-e", ".[dev]", cwd=copy)
    # From Python 3.12 on, the tests' copies would use this call, which Wine 8 lacks.
    without = 'import _winapi; vars(_winapi).pop("CopyFile2", None)'
    (copy / ".venv/Lib/site-packages/wine.pth").write_text(without)
    chosen = shlex.split(os.environ.get("TESTS") or "-n auto")
    pytest = [copy / ".venv/Scripts/python.exe", "-m", "pytest", "-q", *chosen]
    with wine.start(*pytest, cwd=copy, stderr=subprocess.STDOUT) as running:
        for line in running.stdout:
            print(line.decode(errors="replace").rstrip(), flush=True)
    if running.returncode:
        sys.exit(running.returncode)


def main(steps):
    check_needs()
    python = fetch_python(KEPT / f"python-{PYTHON_VERSION}")
    fetch_wheels()
    with fresh_wine() as wine:
        machine = Machine(wine, python)
        for step in steps:
            {"demo": demo, "tests": tests}[step](machine)


if __name__ == "__main__":
    main(sys.argv[1:] or ["demo", "tests"])
