"""The log, undo and redo."""

from itertools import groupby, islice

from campaign.records.history import Log, Reversal
from campaign.store import subjects
from campaign.store import undo as steps
from campaign.store.file import Campaign, driver
from campaign.store.log import newest_first
from campaign.store.transaction import reading


def undo(campaign: Campaign, to: int | None = None) -> Reversal:
    """With `to`, that step stays, and all after it are taken back."""
    return steps.undo(campaign, to)


def redo(campaign: Campaign, to: int | None = None) -> Reversal:
    """With `to`, that step is the last to be brought back."""
    return steps.redo(campaign, to)


def search_log(
    campaign: Campaign, lines: int | None = None, army: str | None = None, unit: str | None = None
) -> Log:
    """The latest steps about an army or a unit. A run of answers at the table is one line."""
    with reading(campaign) as tx:
        about = None if army is None else subjects.armies_and_merged(tx, army)
        if unit is not None:
            about = subjects.units_ever_named(tx, unit, about)
        runs = groupby(newest_first(driver(tx.session), about), lambda step: step.run)
        found = [step for _key, run in islice(runs, lines) for step in run]
        return Log(steps=tuple(found[::-1]), has_earlier=next(runs, None) is not None)
