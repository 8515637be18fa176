"""Starting a campaign, and opening one."""

from pathlib import Path

from campaign.errors import Refusal
from campaign.rules.house.bundled import default_rules as default_rules
from campaign.rules.ruleset import Rules
from campaign.store import file, opening
from campaign.store.file import DEFAULT_NAME as DEFAULT_NAME
from campaign.store.file import Campaign as Campaign
from campaign.store.tables.campaign import CampaignInfo
from campaign.store.transaction import reading, rule_set_for, write_step
from campaign.text import clean_name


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
    return opening.open_campaign(file.locate(given), dry_run)


def campaign_if_any(given: Path | None) -> Campaign | None:
    """None where no file is given and none is at hand."""
    try:
        path = file.locate(given)
    except Refusal:
        if given:
            raise
        return None
    return open_campaign(path)


def current_rules(campaign: Campaign) -> Rules:
    with reading(campaign) as tx:
        return tx.rules
