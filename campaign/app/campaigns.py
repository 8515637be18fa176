"""Starting a campaign, and opening one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlmodel import Session

from campaign.base.errors import Refusal, warn
from campaign.base.i18n import _
from campaign.base.text import clean_name
from campaign.rules.house.bundled import default_rules
from campaign.rules.ruleset import Rules
from campaign.store import database, faults, file
from campaign.store.file import format_of
from campaign.store.journal import Journal
from campaign.store.tables.campaign import CampaignInfo
from campaign.store.transaction import Campaign, Change, rule_set_for, write_step


def create_campaign(
    path: Path, name: str, rules: Rules | None = None, dry_run: bool = False
) -> str:
    """Gives the name as it was stored."""
    name = clean_name(name)
    with file.creating(path, dry_run) as session:
        rule_set = rule_set_for(rules or default_rules())
        session.add(rule_set)
        session.flush()
        session.add(CampaignInfo(name=name, rule_set_id=rule_set.id))
        write_step(session, 1, "init", {"name": name}, journal=None)
    return name


def open_campaign(given: Path | None, dry_run: bool = False) -> Campaign:
    return open_file(file.locate(given), dry_run)


def campaign_if_any(given: Path | None) -> Campaign | None:
    """None where no file is given and none is at hand."""
    try:
        path = file.locate(given)
    except Refusal:
        if given:
            raise
        return None
    return open_campaign(path)


def open_file(path: Path, dry_run: bool = False) -> Campaign:
    if format_of(path) == database.SCHEMA_VERSION:
        return Campaign(path, dry_run, hooks=_HOOKS)
    if dry_run:
        return _StandIn(path, obstacle=None)
    try:
        backup = upgrade_file(path)
    except faults.Unusable:
        raise
    except Refusal as obstacle:
        return _StandIn(path, obstacle)
    if backup:
        warn(
            _(
                "The campaign file was upgraded to this release's format. "
                "A copy in the old one is kept in {path}",
                path=backup,
            )
        )
    return Campaign(path, hooks=_HOOKS)


def upgrade_file(path: Path, copy: database.Opener | None = None) -> Path | None:
    # Only now are alembic and the recount worth their imports.
    from campaign.members.recount import record_differences
    from campaign.store.upgrade import upgrade

    return upgrade(path, copy, record_differences)


def _follow_the_war(tx: Change, journal: Journal) -> None:
    if tx.today is not None:
        from campaign.sieges.consequences import follow  # A command that only reads spares it.

        follow(tx, journal)


_HOOKS = (_follow_the_war,)


class _StandIn(Campaign):
    """An upgraded copy, read in place of the file. A change is refused with the `obstacle`."""

    def __init__(self, path: Path, obstacle: Refusal | None) -> None:
        self._obstacle = obstacle
        with faults.explaining(path):
            copy = database.copy_in_memory(path)
        upgrade_file(path, copy)
        super().__init__(path, dry_run=True, copy=copy, hooks=_HOOKS)

    @contextmanager
    def session(self, *, writing: bool) -> Iterator[Session]:
        if writing and self._obstacle:
            raise self._obstacle
        with super().session(writing=writing) as session:
            yield session
