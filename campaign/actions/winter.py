"""Recruits and losses outside a battle, for one unit or for whole armies."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from campaign.actions.reshaping import joined_fields
from campaign.actions.units import pay_for, subject_unit
from campaign.counts import MAX_MISSIONS, MAX_SOLDIERS, read_count
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.roster import Recruitment, UnitChange
from campaign.rules.battle.aftermath import spread
from campaign.rules.power import trained_after
from campaign.store import names, roster
from campaign.store.file import Campaign
from campaign.store.service import Links, alter_unit
from campaign.store.tables.roster import Unit
from campaign.store.transaction import Change, changing
from campaign.store.war.casualties import shortfall
from campaign.store.war.clock import dated
from campaign.text import clean_line, excerpt

_SHARE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?) ?%")


def reinforce_unit(
    campaign: Campaign,
    army_name: str | None,
    name: str,
    soldiers: str | int | None,
    missions: str | int = 0,
    keep_missions: bool = False,
    pay: bool = False,
) -> Recruitment:
    """With no `soldiers`, up to full strength."""
    with changing(campaign, "unit.reinforce") as tx:
        unit = subject_unit(tx, army_name, name)
        if soldiers is None:
            arriving = shortfall(tx, unit)
        else:
            arriving = read_count(soldiers, _("Soldiers"), 1, MAX_SOLDIERS)
        tx.describe(soldiers=arriving)
        return _recruit(tx, unit, arriving, missions, keep_missions, pay)


def reinforce_armies(
    campaign: Campaign,
    name: str,
    missions: str | int = 0,
    keep_missions: bool = False,
    pay: bool = False,
) -> list[Recruitment]:
    """Brings each unit of an army or a faction to full strength. Gives those that were short."""
    with changing(campaign, "army.reinforce") as tx:
        units = _units_of(tx, name)
        short = [(unit, count) for unit in units if (count := shortfall(tx, unit))]
        tx.describe(soldiers=sum(count for _unit, count in short))
        return [_recruit(tx, *each, missions, keep_missions, pay) for each in short]


def unit_losses(
    campaign: Campaign,
    army_name: str | None,
    name: str,
    typed: str | int,
    reason: str = "",
    date: str = "",
) -> UnitChange:
    """`typed` is a number of soldiers, or a share such as 5%."""
    with changing(campaign, "unit.losses") as tx:
        unit = subject_unit(tx, army_name, name)
        if not unit.soldiers:
            raise Refusal(
                _(
                    "{unit} {unit:has|have} no soldiers left to lose. "
                    "To disband it: campaign unit remove",
                    unit=unit.name,
                )
            )
        return _lose(tx, [unit], str(typed), reason, date)[0]


def army_losses(
    campaign: Campaign, name: str, typed: str, reason: str = "", date: str = ""
) -> list[UnitChange]:
    """A share is taken from each unit; a number is spread over them by size."""
    with changing(campaign, "army.losses") as tx:
        units = _units_of(tx, name)
        if not any(unit.soldiers for unit in units):
            raise Refusal(_("There are no soldiers to lose there. Name another army."))
        return _lose(tx, units, typed, reason, date)


def _units_of(tx: Change, name: str) -> list[Unit]:
    """Finds the army or the faction that a step is about, and names it in the log."""
    title, armies = names.find_armies(tx, name)
    tx.describe(army=title)
    return [unit for army in armies for unit in names.members(tx, Unit, army)]


def _recruit(
    tx: Change, unit: Unit, soldiers: int, missions: str | int, keep_missions: bool, pay: bool
) -> Recruitment:
    """Raw recruits are as trained as the unit that they join; those with missions always are."""
    own, count = roster.strength_of(unit), read_count(missions, _("Missions"), 0, MAX_MISSIONS)
    if not soldiers:
        return Recruitment(alter_unit(tx, unit, "reinforced", {}), None)
    newcomers = replace(
        own, soldiers=soldiers, missions=count, trained=trained_after(own.trained, count)
    )
    joined = joined_fields([own, newcomers], keep_missions)
    change = alter_unit(
        tx, unit, "reinforced", joined, kept_missions=keep_missions, joined_missions=count
    )
    # Newcomers who take the unit's count are paid as what they become.
    paid = replace(newcomers, missions=own.missions) if keep_missions else newcomers
    return Recruitment(change, pay_for(tx, unit, paid) if pay else None)


def _lose(
    tx: Change, units: Sequence[Unit], typed: str, reason: str, date: str
) -> list[UnitChange]:
    losses, why = _read_losses(typed, units), clean_line(reason) or None
    text, day = dated(tx, date)
    links: Links = {"reason": why, "date": text or None, "day": day}
    tx.describe(soldiers=sum(losses), reason=why)
    return [
        alter_unit(tx, unit, "losses", {"soldiers": unit.soldiers - lost}, **links)
        for unit, lost in zip(units, losses, strict=True)
        if lost
    ]


def _read_losses(typed: str, units: Sequence[Unit]) -> list[int]:
    sizes = [unit.soldiers for unit in units]
    if "%" not in typed:
        total = read_count(typed, _("Soldiers"), 1, sum(sizes))
        return spread(total, sizes, [unit.id for unit in units])
    found = _SHARE.fullmatch(typed.strip())
    percent = Decimal(found[1].replace(",", ".")) if found else Decimal(0)
    if not 0 < percent <= 100:
        raise Refusal(
            _('"{text}" is no share. Give one above 0% and up to 100%.', text=excerpt(typed))
        )
    if not any(losses := [int(size * percent / 100) for size in sizes]):
        raise Refusal(
            _(
                "{share} is less than one soldier. Give a larger share, or a number.",
                share=found and found[0],
            )
        )
    return losses
