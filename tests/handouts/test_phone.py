"""Every web page as a phone shows it, in a real browser, and the charts that are left out."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from campaign.base.language import LANGUAGES

CHROMIUM = shutil.which("chromium")
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
HOST = "Confederação Transcontinental dos Desbravadores"
HANDOUTS = [
    "battle 1",
    "battle 2 --all",
    f"army '{HOST}' --gm",
    "army Alliance",
    "army Legion",
    "chronicle",
    "chronicle --gm",
    "table Alliance Legion",
    "table Alliance Legion --rules swade --all",
    "table Alliance Legion --rules epic",
]
# A handout may run no script, so the page around the frames does the measuring.
MEASURE = r"""
<script>
function* faultsOf(page) {
  if (page.documentElement.scrollWidth > 390) yield "wider than the screen";
  const texts = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT), range = page.createRange();
  while (texts.nextNode()) {
    const text = texts.currentNode;
    const cell = text.parentElement.closest("th, td")?.getBoundingClientRect();
    for (const word of text.data.matchAll(/\p{L}+|\d+([.,]\d+)*/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const pieces = [...range.getClientRects()].filter(it => it.width);
      if (pieces.some(it => it.top >= pieces[0].top + 1)) yield `split: ${word[0]}`;
      if (cell && pieces.some(it => it.right > cell.right + 1)) yield `past its cell: ${word[0]}`;
    }
  }
}
onload = async () => {
  const found = {};
  for (const frame of document.querySelectorAll("iframe")) {
    await frame.contentDocument.fonts.ready;
    found[frame.title] = [...new Set(faultsOf(frame.contentDocument))];
  }
  document.body.textContent = JSON.stringify(found);
};
</script>
"""


def faults_on_a_phone(pages):
    """What is wrong with each page, by its name, on a screen 390 pixels wide."""
    frames = "".join(
        f'<iframe width="390" title="{html.escape(name)}" srcdoc="{html.escape(page)}"></iframe>'
        for name, page in pages.items()
    )
    path = Path("phones.html").resolve()
    path.write_text(f'<!doctype html><meta charset="utf-8">{MEASURE}{frames}', "utf-8")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    options = ["--headless", "--disable-gpu", "--hide-scrollbars", "--virtual-time-budget=10000"]
    options += [*OFFLINE, f"--user-data-dir={path.parent / 'profile'}", *["--no-sandbox"] * is_root]
    shown = subprocess.run(
        [CHROMIUM, *options, "--dump-dom", path.as_uri()],
        capture_output=True,
        check=True,
        encoding="utf-8",
        timeout=120,
    )
    return json.loads(html.unescape(re.search("<body>(.*)</body>", shown.stdout, re.S)[1]))


def page_of(cli, line):
    cli(f"report {line} -o page.html")
    return Path("page.html").read_text("utf-8")


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_no_handout_splits_a_word_or_overflows_on_a_phone(cli, alliance):
    cli("rules use wages")
    cli(f"army add '{HOST}' --faction Alliance")
    troops = "--type light-infantry --ranged expert-archer --soldiers 654321"
    cli(f"unit add '{HOST}' 'Arcabuzeiros de Pindamonhangaba' {troops} --secret Subornados")
    cli(f"hero add '{HOST}' 'Hermenegilda Vasconcelos' --player --fighting d10")
    cli(f"unit add Legion Conquistadores {troops}")
    cli(f"treasury add '{HOST}' 123456789 'Indenização extraordinária'")
    cli("calendar set 1312-03-01")
    cli("battle fight Alliance Legion --name 'O Desmoronamento' --place Itaquaquecetuba --seed 1")
    cli(f"battle fight '{HOST}' Legion --rules epic --seed 2")
    lines = [f"{line} --lang {code}" for line in HANDOUTS for code in LANGUAGES]
    pages = {line: page_of(cli, line) for line in lines}
    assert faults_on_a_phone(pages) == {line: [] for line in lines}


def test_the_chronicle_draws_only_a_power_that_has_changed(cli, sample):
    cli("army add Elves")
    cli("unit add Elves Starbows --type light-infantry --soldiers 77 --missions 10")
    cli("mission add Elves Moonhunt")
    page = page_of(cli, "chronicle --all")
    assert 'class="chart"' not in page
    assert "Each chart" not in page
    cli("battle record Avelar Horde --winner Horde --losses Guard=40")
    page = page_of(cli, "chronicle --all")
    assert page.count('class="chart"') == 2
    assert "Each chart" in page


def test_a_unit_with_no_promotion_ahead_has_no_track(cli, sample):
    cli("unit edit Horde Wolves --missions 14")
    assert page_of(cli, "army Horde --all").count('class="chart"') == 2
    cli("mission add Horde Raid")
    assert page_of(cli, "army Horde --all").count('class="chart"') == 1
