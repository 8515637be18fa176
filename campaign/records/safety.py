"""Backups, restores and checks."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Literal

from campaign.records.history import StepRecord

BackupKind = Literal["daily", "recent", "manual", "undone", "before-restore", "before-upgrade"]


@dataclass(frozen=True, kw_only=True)
class Backup:
    """All that its name says of a backup."""

    path: Path
    at: datetime
    kind: BackupKind
    owner: str
    """The end of its campaign's uid: another campaign may since have taken the file's name."""


@dataclass(frozen=True, kw_only=True)
class Contents:
    """What a campaign file holds, in short."""

    name: str
    last_step: StepRecord


@dataclass(frozen=True, kw_only=True)
class Problem:
    """`kind` is an id; `details` are the names and numbers from which its sentence is made."""

    kind: str
    details: dict[str, str | int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Checkup:
    file: Path
    problems: tuple[Problem, ...]
    latest_backup: Path | None
    way_back: str
    """What to do about the problems, if there are any."""


@dataclass(frozen=True, kw_only=True)
class Restoration:
    file: Path
    source: Path
    contents: Contents
    problems: tuple[Problem, ...]
    """Where the backup, though sound as a file, disagrees with itself."""
    former: Path | None
    """Where the file that was replaced is kept, if there was one."""
    former_damaged: bool
