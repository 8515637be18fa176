"""campaign backup, restore and check"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from campaign.app import safety
from campaign.app.check import Problem
from campaign.app.commands.history import hour, step_json
from campaign.app.safety import BackupContents, Checkup, Restoration, backup_kind, problem_sentence
from campaign.app.steps import step_sentence
from campaign.base.i18n import N_, _, ngettext
from campaign.members.show import Document
from campaign.store.backups import Backup
from campaign.terminal import output
from campaign.terminal.command import PATH, Invocation, Reply, argument, command
from campaign.terminal.output import Block, Grid, Line, first_few, heading, hint, real_date

Listing = Sequence[tuple[Backup, BackupContents | None]]

_MOST_PROBLEMS = 30


@command("backup")
@argument("destination", metavar="[FILE]", type=PATH, required=False)
def backup(app: Invocation, destination: Path | None) -> Reply:
    """Save a copy of the campaign.

    With no FILE, it goes among the automatic backups, beside the campaign, and is kept for good.
    Against a lost computer, give a file or a folder on another drive.

    campaign backup
    campaign backup before-the-siege.db
    """
    saved = safety.back_up(app.file, destination).absolute()
    return Reply({"file": saved}, [Line(_("Copy saved as {path}", path=saved), wrap=False)])


@command("restore", changes=True)
@argument("chosen", metavar="[" + N_("BACKUP") + "]", required=False)
def restore(app: Invocation, chosen: str | None) -> Reply:
    """Go back to a saved copy.

    With no BACKUP, lists them. BACKUP is a number from that list, or a file. The campaign as it
    stands is kept first, even if it is damaged.

    campaign restore
    """
    if chosen is None:
        folder, found = safety.list_backups(app.file)
        return Reply([_backup_json(*entry) for entry in found], _backups(folder, found))
    with output.progress(_("Verifying…")):
        done = safety.restore(app.file, chosen, app.dry_run)
    data = {
        "file": done.file.absolute(),
        "from": done.source.absolute(),
        **_contents_json(done.contents),
        "former": done.former,
        "problems": _problems_json(done.problems),
    }
    return Reply(data, _restored(done))


@command("check")
def check(app: Invocation) -> Reply:
    """Verify the campaign file.

    Reads all of it and changes nothing. Exits with status 1 if it finds a problem.

    campaign check
    """
    with output.progress(_("Verifying…")):
        checkup = safety.check(app.file)
    data = {
        "file": checkup.file.absolute(),
        "ok": not checkup.problems,
        "problems": _problems_json(checkup.problems),
        "latest_backup": checkup.latest_backup,
    }
    return Reply(data, _verdict(checkup), status=1 if checkup.problems else 0)


def _backups(folder: Path, found: Listing) -> Iterator[Block]:
    if not found:
        yield from hint(_("There are no backups yet. Make one:"), _("campaign backup"))
        return
    of_several = len({backup.owner for backup, _contents in found}) > 1
    yield Line(_("Backups in {path}", path=folder), "bold", wrap=False)
    yield Grid(
        ["", _("Saved"), _("Occasion"), _("Last change in it")],
        [
            (
                place,
                f"{real_date(backup.at)}\u00a0{hour(backup.at)}",
                backup_kind(backup.kind),
                _last_change(contents, of_several),
            )
            for place, (backup, contents) in enumerate(found, 1)
        ],
    )
    yield from hint(_("To go back to one, give its number:"), "campaign restore 1")


def _last_change(contents: BackupContents | None, with_name: bool) -> str:
    if not contents:
        return _("This release cannot read it.")
    sentence = step_sentence(contents.last_step)
    return f"[{contents.name}] {sentence}" if with_name else sentence


def _restored(done: Restoration) -> Iterator[Block]:
    last = done.contents.last_step
    yield heading(
        _(
            "{name} is back as it was on {day} at {hour}.",
            name=done.contents.name,
            day=real_date(last.at),
            hour=hour(last.at),
        )
    )
    yield _("Its last change: {step}", step=step_sentence(last))
    if done.former and done.former_damaged:
        yield Line(_("The damaged file is kept as {path}", path=done.former), wrap=False)
    elif done.former:
        yield Line(_("The campaign as it stood is kept as {path}", path=done.former), wrap=False)
    if done.problems:
        yield from _problems(done.source, done.problems)


def _verdict(checkup: Checkup) -> Iterator[Block]:
    if checkup.problems:
        yield from _problems(checkup.file, checkup.problems)
        yield Line(checkup.way_back, wrap=False)
        return
    yield Line(_("No problem found in {path}", path=checkup.file), "green", wrap=False)
    if checkup.latest_backup:
        yield Line(_("Latest backup: {name}", name=checkup.latest_backup.name), wrap=False)


def _problems(path: Path, problems: Sequence[Problem]) -> Iterator[Block]:
    title = ngettext("{n} problem in {path}:", "{n} problems in {path}:", len(problems), path=path)
    yield Line(title, "bold red", wrap=False)
    yield from first_few([problem_sentence(it) for it in problems], _MOST_PROBLEMS)


def _backup_json(backup: Backup, contents: BackupContents | None) -> Document:
    described = {"file": backup.path, "at": backup.at.isoformat(), "kind": backup.kind}
    return described | _contents_json(contents)


def _contents_json(contents: BackupContents | None) -> Document:
    return {
        "name": contents and contents.name,
        "last_step": contents and step_json(contents.last_step),
    }


def _problems_json(problems: Sequence[Problem]) -> list[Document]:
    return [{"kind": it.kind, "details": it.details} for it in problems]
