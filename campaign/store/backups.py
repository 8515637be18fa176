"""The folder of backups beside a campaign file: naming, listing, taking and pruning them."""

import re
import sqlite3
import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, cast, get_args

from campaign.base.files import real
from campaign.base.immutable import immutable
from campaign.store import database

BackupKind = Literal["daily", "recent", "manual", "undone", "before-restore", "before-upgrade"]

# How many of each kind are kept. Any other kind is kept for good.
_KEPT: dict[BackupKind, int] = {"daily": 10, "recent": 1, "undone": 30}
_RECENT = timedelta(minutes=10)
_STAMP = "%Y-%m-%d_%H%M%S"
_NAME = re.compile(
    rf"(\d{{4}}-\d\d-\d\d_\d{{6}})_({'|'.join(get_args(BackupKind))})_([0-9a-f]{{6}})\.db"
)
_DAY_SECONDS = 24 * 60 * 60


def now() -> datetime:
    """By the GM's own clock, since a day of use is the GM's day."""
    return datetime.now().astimezone()


def folder_of(path: Path) -> Path:
    file = real(path)
    return file.with_name(f"{file.name}.backups")


@immutable(kw_only=True)
class Backup:
    """All that its name says of a backup."""

    path: Path
    at: datetime
    kind: BackupKind
    owner: str
    """The end of its campaign's uid: another campaign may since have taken the file's name."""


def backups_of(path: Path) -> list[Backup]:
    """Newest first. A file of any other name is the GM's own, and is left alone."""
    found = []
    with suppress(OSError):
        for file in sorted(folder_of(path).iterdir(), reverse=True):
            if named := _NAME.fullmatch(file.name):
                with suppress(ValueError):
                    at = datetime.fromisoformat(named[1].replace("-", "")).astimezone()
                    kind = cast(BackupKind, named[2])
                    found.append(Backup(path=file, at=at, kind=kind, owner=named[3]))
    return found


def kind_of(file: Path) -> str | None:
    named = _NAME.fullmatch(file.name)
    return named[2] if named else None


def latest(path: Path) -> Path | None:
    """The newest backup that looks like one this release can open."""
    for backup in backups_of(path):
        with suppress(OSError):
            header = database.file_header(backup.path)
            if header and header.ours and header.version <= database.SCHEMA_VERSION:
                return backup.path
    return None


def owner_of(connection: sqlite3.Connection) -> str:
    with suppress(sqlite3.OperationalError):  # A newer format may keep it elsewhere.
        for (uid,) in connection.execute("SELECT uid FROM campaign").fetchall():
            if found := re.search("[0-9a-f]{6}$", str(uid)):
                return found[0]
    return "000000"


def kind_due(path: Path, owner: str) -> BackupKind | None:
    """The kind of automatic backup to take before a change made now, if one is due."""
    moment = now()
    # One dated ahead was made while the clock was wrong, and says nothing of today.
    own = [it for it in backups_of(path) if it.owner == owner and it.at < moment + _RECENT]
    if not any(it.kind == "daily" and it.at.date() == moment.date() for it in own):
        return "daily"
    # One made before a restore holds the replaced campaign, not the present one.
    is_fresh = moment - own[0].at < _RECENT and own[0].kind != "before-restore"
    return None if is_fresh else "recent"


def take(
    path: Path, kind: BackupKind, owner: str, through: sqlite3.Connection | None = None
) -> Path:
    """Copies the campaign as last saved. Older copies go only once the new one is on the disk."""
    folder_of(path).mkdir(exist_ok=True)
    while True:
        target = unused_path(path, f"{kind}_{owner}")
        with suppress(FileExistsError):  # Two manual backups in one second.
            database.save_copy(path, target, through)
            break
    _prune(path, kind, owner, target)
    return target


def unused_path(path: Path, label: str) -> Path:
    """No two share a second, so that the order of their names is the order of their making."""
    folder, moment = folder_of(path), now()
    while any(folder.glob(f"{moment:{_STAMP}}_*")):
        moment += timedelta(seconds=1)
    return folder / f"{moment:{_STAMP}}_{label}.db"


def _prune(path: Path, kind: BackupKind, owner: str, new: Path) -> None:
    others = [it for it in backups_of(path) if it.owner == owner and it.path != new]
    surplus = (
        [it.path for it in others if it.kind == kind][_KEPT[kind] - 1 :] if kind in _KEPT else []
    )
    with suppress(OSError):  # One that another program holds open goes the next time.
        for file in surplus:
            file.unlink()
        for draft in new.parent.glob(".campaign-*.tmp*"):  # Left by a kill.
            if time.time() - draft.stat().st_mtime > _DAY_SECONDS:
                draft.unlink()
