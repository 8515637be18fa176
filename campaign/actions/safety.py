"""Backing up, restoring and checking. These take a path, since the file may not open."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from campaign.counts import parse_whole
from campaign.errors import Refusal
from campaign.files import cannot_write
from campaign.i18n import _
from campaign.paths import typed_path
from campaign.records.safety import Backup, Checkup, Contents, Problem, Restoration
from campaign.store import backups, database, faults, file, inspection, opening
from campaign.store import restore as restoring
from campaign.store.transaction import reading


def back_up(given: Path | None, destination: Path | None = None) -> Path:
    """Into the folder of backups, into another folder, or as the file named."""
    path = file.locate(given)
    file.format_of(path)
    with faults.explaining(path):
        with closing(database.connect(path)) as connection:
            if any(inspection.damage(connection)):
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


def list_backups(given: Path | None) -> tuple[Path, list[tuple[Backup, Contents | None]]]:
    """Their folder, and each with what it holds, if it can be read. Newest first."""
    path = file.locate_even_if_lost(given)
    found = backups.listed(path) or backups.listed(file.locate(given))
    return backups.folder_of(path), [(backup, _contents(backup.path)) for backup in found]


def restore(given: Path | None, backup: str, dry_run: bool = False) -> Restoration:
    """`backup` is a number from the list, a name in the folder of backups, or any file."""
    path = file.locate_even_if_lost(given)
    return restoring.restore(path, _find_backup(path, backup), dry_run)


def check(given: Path | None) -> Checkup:
    path = file.locate(given)
    try:
        with reading(opening.open_campaign(path, dry_run=True)) as tx:
            problems = inspection.problems(tx)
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


def _contents(path: Path) -> Contents | None:
    try:
        return restoring.contents_of(path)
    except Refusal:
        return None


def _find_backup(path: Path, typed: str) -> Path:
    listed, place = backups.listed(path), parse_whole(typed)
    if place is not None and 1 <= place <= len(listed):
        return listed[place - 1].path
    for candidate in (typed_path(typed), backups.folder_of(path) / typed):
        if os.path.isfile(candidate):  # noqa: PTH113
            return candidate
    raise Refusal(_('There is no backup "{name}". See them all: campaign restore', name=typed))
