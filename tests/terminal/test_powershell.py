"""Lines typed in a real PowerShell, which passes words on as Windows' own 5.1 does."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from campaign.base.errors import Refusal
from campaign.base.i18n import translate
from campaign.base.language import LANGUAGES, speaking
from campaign.rules.war.treasury import read_amount
from campaign.terminal import mangled
from campaign.terminal.help import Option
from tests.support.commands import every_command
from tests.support.systems import posix_only

ROOT = Path(__file__).parents[2]
PWSH = shutil.which("pwsh") or shutil.which("powershell")
PYTHON = f"& '{sys.executable}'"
CAMPAIGN = f"{PYTHON} -m campaign"
REFUSED = "may not be what you typed"

needs_powershell = pytest.mark.skipif(not PWSH, reason="needs PowerShell")


def powershell(*lines):
    script = ["$PSNativeCommandArgumentPassing = 'Legacy'", *lines]
    Path("lines.ps1").write_text("\n".join(script), "utf-8-sig")
    return subprocess.run(
        [PWSH, "-NoProfile", "-ExecutionPolicy", "Bypass", "-File", "lines.ps1"],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )


def as_they_arrive(words):
    echo = f"{PYTHON} -c 'import json, sys; print(json.dumps(sys.argv[1:]))'"
    return json.loads(powershell(f"{echo} {' '.join(words)}").stdout)


def cost(cli):
    return re.search(r"(?s)\[types.heavy-cavalry\].*?cost = (\S+)", cli("rules export"))[1]


def numbers_in_examples():
    """The unquoted numbers with a mark, apart from dice, in the manual and the help."""
    pages = [*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")]
    texts = [it.read_text("utf-8") for it in pages if it.name != "commands.md"]
    for code in LANGUAGES:
        with speaking(code):
            texts += [translate(it.command.example) for it in every_command()]
    lines = re.findall(
        r"(?m)(?:^|^\$ |`)campaign (?!battle (?:roll|benny))(.*?)(?:`|$)", "\n".join(texts)
    )
    words = (word for line in lines for word in re.sub('".*?"', "", line).split())
    return sorted({it for it in words if re.search(r"\d[.,]\d", it)})


def test_the_examples_print_only_numbers_that_every_shell_passes_on():
    numbers = numbers_in_examples()
    assert "-250.50" in numbers
    assert [it for it in numbers if re.search(r",|\.\d{3}", it)] == []


@needs_powershell
def test_the_numbers_of_the_examples_and_of_our_advice_arrive_whole():
    numbers = [*numbers_in_examples(), "1050", "2000.50", "+300"]
    assert as_they_arrive(numbers) == numbers


@needs_powershell
def test_no_number_that_powershell_changes_passes_for_another(monkeypatch):
    def amount(word):
        try:
            mangled.check_numbers(Option(["--amount"]), word)
            return read_amount(word, negative=True)
        except Refusal:
            return None

    typed = [
        f"{sign}{mark.join(groups)}{cents and point}{cents}"
        for sign in ("", "-", "+")
        for groups in (
            ["250"],
            *(["2", it] for it in ("000", "005", "050", "500", "234")),
            ["1", "000", "500"],
        )
        for mark, point in (".,", ",.")
        for cents in ("", "00", "05", "5", "50", "56")
    ]
    meant = [amount(it) for it in typed]
    monkeypatch.setattr(mangled, "came_from_powershell", lambda _word: True)
    read = [amount(it) for it in as_they_arrive(typed)]
    assert [word for word, a, b in zip(typed, meant, read, strict=True) if b not in (a, None)] == []
    assert read[typed.index("2.234,56")] == meant[typed.index("2,234.56")] is not None


@needs_powershell
def test_what_may_have_lost_zeros_is_refused(cli, sample):
    before = Path("campaign.db").read_bytes()
    result = powershell(
        f"{CAMPAIGN} treasury add Avelar 2.000,50 Loan",
        f"{CAMPAIGN} army edit Avelar --income=1,050",
        f"{CAMPAIGN} rules set types.heavy-cavalry.cost 1,050",
        f"{CAMPAIGN} rules set types.heavy-cavalry.cost 1,000",
    )
    assert " ".join(result.stderr.split()).count(REFUSED) == 3
    assert "(1000)" in result.stderr
    assert Path("campaign.db").read_bytes() == before


@needs_powershell
def test_powershell_is_seen_behind_launchers_but_not_behind_a_script(cli, sample):
    start = "import subprocess, sys; subprocess.run([sys.executable, *sys.argv[1:]{}])"
    Path("launcher.py").write_text(start.format(""))
    Path("script.py").write_text(start.format(", '3,50'"))
    line = "-m campaign rules set types.heavy-cavalry.cost"
    result = powershell(
        f"{PYTHON} script.py {line}", f"{PYTHON} launcher.py launcher.py {line} 1,050"
    )
    assert REFUSED in " ".join(result.stderr.split())
    assert float(cost(cli)) == 3.5


@needs_powershell
def test_our_own_shell_takes_a_decimal_comma_there(cli, sample):
    powershell(f"'rules set types.heavy-cavalry.cost 250,50' | {CAMPAIGN} shell")
    assert float(cost(cli)) == 250.5


@needs_powershell
@posix_only
def test_another_shell_started_from_powershell_takes_a_decimal_comma(cli, sample):
    Path("line.sh").write_text(f"{CAMPAIGN[2:]} rules set types.heavy-cavalry.cost 250,50")
    powershell("sh line.sh")
    assert float(cost(cli)) == 250.5


@needs_powershell
def test_dice_are_still_a_list(cli, sample):
    cli("battle start Avelar Horde --seed 1")
    before = cli.json("battle show")
    assert powershell(f"{CAMPAIGN} battle roll 5,3").stderr == ""
    assert cli.json("battle show") != before


@needs_powershell
def test_captured_rules_load_back_unchanged(cli, sample):
    cli(["rules", "set", "types.Dragão 🐉.value", "20"])
    powershell(
        "[Console]::OutputEncoding = [Text.Encoding]::GetEncoding(850)",
        f"{CAMPAIGN} rules export --lang pt-BR | Out-File rules.toml -Encoding ascii",
    )
    assert "M\\u00e9dia" in Path("rules.toml").read_text()
    assert cli.json("rules load rules.toml")["changes"] == []
