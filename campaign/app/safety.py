"""Backing up, restoring and checking. These take a path, since the file may not open."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from campaign.app import campaigns
from campaign.app import check as app
from campaign.app.campaigns import upgrade_file
from campaign.app.check import Problem, damage
from campaign.base import files
from campaign.base.counts import parse_whole
from campaign.base.errors import Refusal
from campaign.base.files import cannot_write, typed_path
from campaign.base.i18n import N_, _
from campaign.base.immutable import immutable
from campaign.store import backups, database, faults, file, log
from campaign.store.backups import Backup, BackupKind
from campaign.store.codec import Garbled
from campaign.store.file import format_of, insist_on_backup
from campaign.store.journal import Journal
from campaign.store.log import StepRecord
from campaign.store.transaction import Campaign, reading

# Without its tables or its rules, a campaign cannot be used at all.
_FATAL = {"integrity", "schema", "rules"}

_KINDS: dict[BackupKind, str] = {
    "daily": N_("start of the day"),
    "recent": N_("during play"),
    "manual": N_("made by you"),
    "undone": N_("undone steps"),
    "before-restore": N_("before a restore"),
    "before-upgrade": N_("before an upgrade"),
}

_PROBLEMS = {
    "clock": N_("The clock and its calendar do not agree."),
    "ledger": N_("The ledger of {name} belongs to no purse."),
    "ledger-twin": N_("Ledger entry {name} does not match its other half."),
    "casualties": N_("The wounded and the prisoners of {name} do not add up."),
    "siege": N_("The siege of {name} lacks one of its sides."),
    "damaged": N_("The file is damaged, or is no campaign: it cannot be read through."),
    "integrity": N_("The file is damaged. SQLite says: {finding}"),
    "schema": N_('The file has lost its part "{part}".'),
    "orphan": N_('Row {row} of "{table}" refers to a row of "{parent}" that is not there.'),
    "rules": N_("Version {number} of the rules cannot be read."),
    "name-key": N_("{name} cannot be found by that name."),
    "army-gone": N_("{name} still serves in {army}, which was removed."),
    "unknown-id": N_('{name} ({army}) has "{id}", which the rules do not know.'),
    "hero": N_("{name} ({army}) has a trait that is no die."),
    "service": N_("{name} ({army}) differs from the last entry of its service record."),
    "recount": N_(
        "{name} ({army}) is not what its record adds up to (soldiers {soldiers}, missions "
        "{missions})."
    ),
    "faction": N_("The faction of {army} is not the one on record."),
    "battle": N_("The record of battle {number} cannot be read."),
    "replay": N_("Battle {number} is open, but its rolls do not follow one from another."),
    "engaged": N_("Some are marked as fighting, though no battle is open."),
    "mission": N_("The record of mission {number} cannot be read."),
    "war-record": N_("The calendar, or the story of the war, cannot be read."),
    "step": N_("Step {number} of the log is missing, out of place or unreadable."),
}


def back_up(given: Path | None, destination: Path | None = None) -> Path:
    """Into the folder of backups, into another folder, or as the file named."""
    path = file.locate(given)
    format_of(path)
    with faults.explaining(path):
        with closing(database.connect(path)) as connection:
            if any(damage(connection)):
                raise faults.malformed(path)
            owner = backups.owner_of(connection)
        target = _target(path, destination)
        try:
            if destination is None:
                return backups.take(path, "manual", owner)
            database.save_copy(path, target)
        except FileExistsError as error:
            raise _taken(target) from error
        except OSError as error:
            raise cannot_write(target, error) from error
        except sqlite3.OperationalError as error:
            raise Refusal(
                _(
                    "{path} cannot be written ({reason}). Choose another place.",
                    path=target,
                    reason=faults.reason_for(error),
                )
            ) from error
    return target


@immutable(kw_only=True)
class BackupContents:
    """What a campaign file holds, in short."""

    name: str
    last_step: StepRecord


def list_backups(given: Path | None) -> tuple[Path, list[tuple[Backup, BackupContents | None]]]:
    """Their folder, and each with what it holds, if it can be read. Newest first."""
    path = file.locate_even_if_lost(given)
    found = backups.backups_of(path) or backups.backups_of(file.locate(given))
    return backups.folder_of(path), [(backup, _contents(backup.path)) for backup in found]


@immutable(kw_only=True)
class Restoration:
    file: Path
    source: Path
    contents: BackupContents
    problems: tuple[Problem, ...]
    """Where the backup, though sound as a file, disagrees with itself."""
    former: Path | None
    """Where the file that was replaced is kept, if there was one."""
    former_damaged: bool


def restore(given: Path | None, backup: str, dry_run: bool = False) -> Restoration:
    """`backup` is a number from the list, a name in the folder of backups, or any file."""
    path = file.locate_even_if_lost(given)
    return _put_in_place(path, _find_backup(path, backup), dry_run)


@immutable(kw_only=True)
class Checkup:
    file: Path
    problems: tuple[Problem, ...]
    latest_backup: Path | None
    way_back: str
    """What to do about the problems, if there are any."""


def check(given: Path | None) -> Checkup:
    path = file.locate(given)
    try:
        with reading(campaigns.open_file(path, dry_run=True)) as tx:
            problems = app.problems(tx)
    except faults.Unusable as error:
        if error.kind != "damaged":
            raise
        problems = [Problem(kind="damaged")]
    latest = backups.latest(path)
    return Checkup(
        file=path,
        problems=tuple(problems),
        latest_backup=latest,
        way_back=faults.way_back(path) if problems else "",
    )


def _target(path: Path, destination: Path | None) -> Path:
    if destination is None:
        return backups.folder_of(path)
    if os.path.isdir(destination):  # noqa: PTH112  Unlike Path's, never raises.
        return destination / f"{path.stem}_{backups.now():%Y-%m-%d_%H%M%S}.db"
    if not os.path.isdir(destination.parent):  # noqa: PTH112
        raise Refusal(
            _("There is no folder {path}. Create it, or choose another.", path=destination.parent)
        )
    return destination


def _taken(path: Path) -> Refusal:
    return Refusal(
        _("{path} already exists, and is never written over. Choose another name.", path=path)
    )


def _contents(path: Path) -> BackupContents | None:
    try:
        return contents_of(path)
    except Refusal:
        return None


def _find_backup(path: Path, typed: str) -> Path:
    listed, place = backups.backups_of(path), parse_whole(typed)
    if place is not None and 1 <= place <= len(listed):
        return listed[place - 1].path
    for candidate in (typed_path(typed), backups.folder_of(path) / typed):
        if os.path.isfile(candidate):  # noqa: PTH113
            return candidate
    raise Refusal(_('There is no backup "{name}". See them all: campaign restore', name=typed))


def _put_in_place(path: Path, source: Path, dry_run: bool = False) -> Restoration:
    real = files.real(path)
    if real.is_dir():
        raise Refusal(_("{path} is a folder. Give the name of a file.", path=path))
    try:
        if real.exists() and source.exists() and real.samefile(source):
            raise Refusal(
                _("{path} is the campaign itself. See its backups: campaign restore", path=source)
            )
        with database.drafting(real) as draft:
            contents, problems = _stage(source, draft, path)
            with _holding(path) as current:
                is_damaged = not current and real.exists()
                former = _replace(real, current, draft, source) if current and not dry_run else None
            if not dry_run and not current:
                former = _replace_lost(real, draft, source)
    except OSError as error:
        raise cannot_write(path, error) from error
    return Restoration(
        file=path,
        source=source,
        contents=contents,
        problems=tuple(problems),
        former=former,
        former_damaged=is_damaged,
    )


def contents_of(path: Path) -> BackupContents:
    format_of(path)
    with faults.explaining(path), closing(database.connect(path)) as connection:
        named = connection.execute("SELECT name FROM campaign").fetchall()
        last = next((step for step in log.newest_first(connection) if not step.undone), None)
        if not named or not last:
            raise Garbled
        return BackupContents(name=named[0][0], last_step=last)


def _stage(source: Path, draft: Path, path: Path) -> tuple[BackupContents, list[Problem]]:
    """Makes the draft a verified copy of the backup, in today's format."""
    try:
        contents = contents_of(source)
        with faults.explaining(source), closing(database.connect(source)) as connection:
            if any(damage(connection)):
                raise faults.malformed(source)
            is_older = database.pragma(connection, "user_version") < database.SCHEMA_VERSION
            with faults.explaining(path):
                database.copy_to(connection, draft)
        if is_older:
            upgrade_file(source, database.opener(draft))
        if backups.kind_of(source) == "undone":
            with faults.explaining(source):
                _redo_all(draft)
            contents = contents_of(draft)
        with reading(Campaign(source, copy=database.opener(draft))) as tx:
            problems = app.problems(tx)
        if any(problem.kind in _FATAL for problem in problems):
            raise faults.malformed(source)
    except faults.Unusable as error:
        way_out = _("Nothing was restored. See the other backups: campaign restore")
        raise Refusal(f"{error.cause} {way_out}") from error
    return contents, problems


def _redo_all(draft: Path) -> None:
    """The steps that this backup was taken to keep. A restore would otherwise end their redo."""
    with closing(database.connect(draft)) as connection:
        connection.execute("BEGIN")
        journal = Journal(connection)
        undone = connection.execute("SELECT id, patch FROM step WHERE undone ORDER BY id")
        for number, patch in undone.fetchall():
            log.flip_step(connection, journal, number, patch)
        connection.commit()


@contextmanager
def _holding(path: Path) -> Iterator[sqlite3.Connection | None]:
    """The campaign with every other command locked out; None if it is missing or damaged."""
    if path.exists() and not os.access(path, os.W_OK):
        raise faults.read_only(path)
    if not _opens(path):
        yield None
        return
    with faults.explaining(path), closing(database.connect(path)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        # Neither copy may run inside a transaction; this keeps the lock from one to the next.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("COMMIT")
        try:
            is_sound = not any(damage(connection))
        except sqlite3.Error as error:
            if not faults.is_damage(error):
                raise
            is_sound = False
        yield connection if is_sound else None


def _opens(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        format_of(path)
    except faults.Unusable as error:
        if error.kind == "foreign":
            raise
        return error.kind == "newer"
    return True


def _replace(path: Path, current: sqlite3.Connection, draft: Path, source: Path) -> Path:
    """Through SQLite, as one transaction: a command that is waiting goes on with the new pages."""
    former = insist_on_backup(path, "before-restore", backups.owner_of(current), current)
    _note_restore(draft, source, former)
    with closing(database.connect(draft)) as staged:
        staged.backup(current)
    return former


def _replace_lost(path: Path, draft: Path, source: Path) -> Path | None:
    """A damaged file is moved aside byte for byte, since it may hold what no backup does."""
    with faults.explaining(path):
        _note_restore(draft, source, None)
    kept, was_there = backups.unused_path(path, "damaged"), path.exists()
    # Its journal goes with it, or SQLite would play that back onto the restored file.
    for remains, target in ((path, kept), (database.journal_of(path), database.journal_of(kept))):
        if remains.exists():
            kept.parent.mkdir(exist_ok=True)
            shutil.move(remains, target)
    database.copy_permissions(source, draft)
    database.publish(draft, path)
    return kept if was_there else None


def _note_restore(draft: Path, source: Path, former: Path | None) -> None:
    with closing(database.connect(draft)) as connection:
        connection.execute("BEGIN")
        details = {"file": files.name_of(source), "backup": former and former.name}
        log.append_step(connection, log.last_standing(connection) + 1, "restore", details)
        connection.commit()


def backup_kind(kind: BackupKind) -> str:
    return _(_KINDS[kind])


def problem_sentence(problem: Problem) -> str:
    return _(_PROBLEMS[problem.kind], **{key: str(it) for key, it in problem.details.items()})
