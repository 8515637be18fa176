"""Freezes a release in tests/fixtures/released-N, where N is its campaign file's format.

Run it once, at the release: `python -m tests.support.released_freeze`. To freeze another commit,
unpack it without its tests, and run this from an empty folder, with PYTHONPATH set to the unpacked
one and then this checkout. The last line printed says which one was frozen.
What a new format can store goes into released_story.py first.
"""

import csv
import io
import json
import re
import shlex
import shutil
import sys
import tempfile
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from itertools import cycle
from pathlib import Path
from unittest.mock import patch

import openpyxl
from PIL import Image

from campaign.app.root import run
from campaign.base.language import LANGUAGES
from tests.support import released, released_story

_UID = re.compile(r"u[0-9a-f]{16}")
_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+-]+")
_BACKUP = re.compile(r"\d{4}-\d\d-\d\d_\d{6}_[\w-]+\.db")


def printed_by(line, status):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            run(shlex.split(line))
        except SystemExit as stopped:
            if stopped.code != status:
                raise RuntimeError(f"{line}: exit {stopped.code}: {err.getvalue()}") from None
    return out.getvalue(), err.getvalue()


def ask(line, status=0):
    out, _ = printed_by(f"{line} --json", status)
    printed = released.without_folder(json.loads(out or "null"))
    return {"line": line, "status": status, "json": printed}


def tell(line, status):
    out, err = (it.replace(str(Path.cwd()), released.HERE) for it in printed_by(line, status))
    return {"line": line, "status": status, "out": out, "err": err}


def play(script):
    answers = []
    for line in filter(None, script.replace("\n    ", " ").splitlines()):
        if line.startswith("until "):
            answers += _type_dice(*line.split()[1:])
        else:
            answers.append(ask(line.removeprefix("! "), int(line.startswith("! "))))
    return answers


def _type_dice(until, *given):
    dice = dict(it.split("=") for it in given)
    recovery = cycle(dice.get("recovery", "").split(","))
    battle = ask("battle show")["json"]
    while (due := battle["awaiting"]) and due["roll"] != until:
        if due["roll"] == "recovery":
            typed = ",".join(next(recovery) for _ in range(_recovery_dice_left()))
        else:
            typed = dice[due["roll"]]
        answer = ask(f"battle roll {typed}")
        battle = answer["json"]
        yield answer


def _recovery_dice_left():
    count = 1
    while ask(f"battle roll {','.join('1' * count)} --dry-run")["json"]["awaiting"]:
        count += 1
    return count


def edited(rows, stronger):
    """As a person might: a rename, a count and a note. `stronger` also replaces a row."""
    by_name = {row[1]: row for row in rows}
    by_name["Knights"][1] = "Lancers"
    by_name["Guard"][4] = int(by_name["Guard"][4]) + (50 if stronger else -50)
    by_name["Bowmen"][8] = "Caçadores do rei."
    if stronger:
        militia = by_name["Militia"]
        militia[:] = [None] * len(militia)
        militia[:6] = ["Avelar", "Pikes", by_name["Guard"][2], None, 200, 2]
    return rows


def edit_sheet(source, target, stronger):
    if source.suffix == ".csv":
        delimiter = ";" if "pt-BR" in source.name else ","
        with source.open(encoding="utf-8-sig", newline="") as file:
            rows = edited(list(csv.reader(file, delimiter=delimiter)), stronger)
        with target.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(rows)
        return
    book = openpyxl.load_workbook(source, data_only=True)
    units, heroes, armies = book.worksheets[:3]
    rows = edited([list(it) for it in units.values], stronger)
    for cells, values in zip(units.rows, rows, strict=True):
        for cell, value in zip(cells, values, strict=True):
            if cell.value != value:
                cell.value = value
    armies["G2"] = "Edited in the sheet."
    if stronger:
        heroes["H3"] = "d10"
    book.save(target)


def keep_campaign(release, name, backups=False):
    folder = release / "campaigns" / name
    folder.mkdir(parents=True)
    shutil.copyfile("campaign.db", folder / "campaign.db")
    if backups:
        (backup,) = Path("campaign.db.backups").glob("*_manual_*")
        (folder / backup.parent).mkdir()
        shutil.copyfile(backup, folder / backup)


def build(release):
    """Makes the campaigns and the files; gives the answers to the story, and both schemas."""
    for name, text in released_story.FILES.items():
        Path(name).write_text(text, "utf-8")
    Image.new("RGB", (24, 30), "navy").save("arms.png")
    answers = play(released_story.FROM_NOTHING)
    schemas = {
        "stored": released.stored_schema("campaign.db"),
        "public": released.public_schema(it["json"] for it in answers),
    }
    ask("rules export rules-whole.toml")
    for name, options in released_story.SHEETS.items():
        ask(f"export {name} {options}")
        edit_sheet(Path(name), Path(name.replace(".", "-edited.")), name.startswith("gm"))
    edit_sheet(Path("players-pt-BR.xlsx"), Path("players-stronger.xlsx"), stronger=True)
    ask("export imported.xlsx --gm")
    book = openpyxl.load_workbook("imported.xlsx", data_only=True)
    next(row for row in book.worksheets[0].rows if row[1].value == "Shields")[4].value += 100
    book.save("imported.xlsx")
    play(released_story.WAR)
    shutil.copytree(Path.cwd(), release / "files", ignore=shutil.ignore_patterns("campaign.db*"))
    keep_campaign(release, "war", backups=True)
    for name, (earlier, campaign, script) in released_story.CAMPAIGNS.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            released.lay_out(released.FIXTURES / earlier if earlier else release, campaign)
            play(script)
            keep_campaign(release, name)
    return answers, schemas


def masked(value, frozen):
    """With ANY for each uid, time and backup that the frozen campaign does not hold."""
    if isinstance(value, dict):
        return {key: masked(it, frozen) for key, it in value.items()}
    if isinstance(value, list):
        return [masked(it, frozen) for it in value]
    if not isinstance(value, str):
        return value
    found = _UID.fullmatch(value) or _TIME.fullmatch(value) or _BACKUP.search(value)
    return released.ANY if found and found[0] not in frozen else value


def transcribe(release, campaign, script):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        released.lay_out(release, campaign)
        frozen = set()
        if campaign:
            for table in ("army", "unit", "hero"):
                frozen.update(released.column("campaign.db", f"SELECT uid FROM {table}"))
            steps = ask("log --all")["json"]
            frozen.update(it["at"] for it in steps)
            script = script.replace("LAST", str(max(it["step"] for it in steps)))
        for backup in Path("campaign.db.backups").glob("*"):
            frozen.update((backup.name, *(it["at"] for it in ask("restore")["json"])))
            script = script.replace("BACKUP", backup.as_posix())
        # So that no new step shares its second with a frozen one.
        time.sleep(max(0, _last_written(release) + 1 - time.time()))
        return masked(play(script), frozen)


def watch(release, campaign, answers, language):
    """Types the same lines again, for what a person sees."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        released.lay_out(release, campaign)
        return [tell(f"{it['line']} --lang {language}", it["status"]) for it in answers]


def _last_written(release):
    return max(it.stat().st_mtime for it in release.glob("campaigns/*/campaign.db"))


def write_transcript(folder, name, campaign, answers):
    """One answer to a line."""
    lines = ",\n".join(json.dumps(it, ensure_ascii=False, separators=(",", ":")) for it in answers)
    text = f'{{"campaign":{json.dumps(campaign)},"answers":[\n{lines}\n]}}\n'
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.json").write_text(text, "utf-8")


def freeze(release):
    release.mkdir()
    transcripts = release / "transcripts"
    (release / ".gitattributes").write_text("* -text\n")
    answers, schemas = build(release)
    write_transcript(transcripts, released.STORY, None, masked(answers, set()))
    for name, (campaign, script) in released_story.QUESTIONS.items():
        write_transcript(transcripts, name, campaign, transcribe(release, campaign, script))
    for name, (campaign, script) in released_story.TERMINAL.items():
        answers = transcribe(release, campaign, script)
        for language in LANGUAGES:
            seen = watch(release, campaign, answers, language)
            write_transcript(release / "terminal", f"{name}-{language}", campaign, seen)
    for name, document in (("schemas", schemas), ("commands", released.command_line())):
        lines = json.dumps(document, ensure_ascii=False, indent=1)
        (release / f"{name}.json").write_text(lines + "\n", "utf-8")


def main():
    plain = {"CAMPAIGN_LANG": "en", "CAMPAIGN_FILE": "", "CAMPAIGN_DEBUG": "1", "COLUMNS": "80"}
    with tempfile.TemporaryDirectory() as folder, chdir(folder), patch.dict("os.environ", plain):
        ask("init Format -f format.db")
        target = released.FIXTURES / f"released-{released.format_of('format.db')}"
        if target.exists():
            sys.exit(f"{target} exists. What a release left is never made again.")
        draft, work = Path("draft").resolve(), Path("work")
        work.mkdir()
        with chdir(work):
            freeze(draft)
        shutil.copytree(draft, target)
    print(f"Froze {Path(sys.modules['campaign'].__file__).parent} in {target}")


if __name__ == "__main__":
    main()
