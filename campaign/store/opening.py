"""Opening a campaign file. One of an older format is upgraded, or read through an upgraded copy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine
from sqlmodel import Session

from campaign.errors import Refusal, warn
from campaign.i18n import _
from campaign.store import database, faults
from campaign.store.file import Campaign, format_of


def open_campaign(path: Path, dry_run: bool = False) -> Campaign:
    if format_of(path) == database.SCHEMA_VERSION:
        return Campaign(path, dry_run)
    if dry_run:
        return StandIn(path, obstacle=None)
    try:
        backup = _upgrade(path)
    except faults.Unusable:
        raise
    except Refusal as obstacle:
        return StandIn(path, obstacle)
    if backup:
        warn(
            _(
                "The campaign file was upgraded to this release's format. "
                "A copy in the old one is kept in {path}",
                path=backup,
            )
        )
    return Campaign(path)


def _upgrade(path: Path, copy: Engine | None = None) -> Path | None:
    from campaign.store.upgrade import upgrade  # Only now is alembic worth its import.

    return upgrade(path, copy)


class StandIn(Campaign):
    """An upgraded copy, read in place of the file. A change is refused with the `obstacle`."""

    def __init__(self, path: Path, obstacle: Refusal | None) -> None:
        self._obstacle = obstacle
        with faults.explaining(path):
            copy = database.copy_in_memory(path)
        _upgrade(path, copy)
        super().__init__(path, dry_run=True, copy=copy)

    @contextmanager
    def session(self, *, writing: bool) -> Iterator[Session]:
        if writing and self._obstacle:
            raise self._obstacle
        with super().session(writing=writing) as session:
            yield session
