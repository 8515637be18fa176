"""Splitting, merging, moving and training units."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from campaign.actions.units import subject_unit
from campaign.counts import MAX_SOLDIERS, read_count
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.fields import values_of
from campaign.records.roster import UnitChange, UnitRecord
from campaign.rules.power import Strength
from campaign.rules.reshaping import mean_missions, mostly_trained
from campaign.store import names, roster
from campaign.store.file import Campaign
from campaign.store.service import alter_unit, raise_unit
from campaign.store.tables.roster import Unit
from campaign.store.transaction import changing
from campaign.wording import labels


def split_unit(
    campaign: Campaign, army_name: str | None, name: str, soldiers: str | int, new_name: str
) -> tuple[UnitChange, UnitRecord]:
    """Gives what is left of the unit, and the new one."""
    with changing(campaign, "unit.split") as tx:
        unit = subject_unit(tx, army_name, name)
        army = tx.army(unit.army_id)
        if unit.soldiers < 2:
            raise Refusal(
                _("{unit} has too few soldiers to split. Reinforce it first.", unit=unit.name)
            )
        leaving = read_count(soldiers, _("Soldiers"), 1, unit.soldiers - 1)
        part = Unit(
            army_id=army.id,
            **names.free_name(new_name, names.member_named(tx, Unit, army, new_name)),
            **values_of(unit, "unit", soldiers=leaving, notes="", secret=""),
        )
        detached = raise_unit(tx, part, "detached", related_unit_id=unit.id)
        tx.describe(other=part.name, soldiers=leaving)
        left = {"soldiers": unit.soldiers - leaving}
        return alter_unit(tx, unit, "split", left, related_unit_id=part.id), detached


def merge_units(
    campaign: Campaign,
    army_name: str | None,
    name: str,
    other_name: str,
    keep_missions: bool = False,
) -> tuple[UnitChange, UnitRecord]:
    """The other joins the first. Gives the first, and the other as it was."""
    with changing(campaign, "unit.merge") as tx:
        unit = subject_unit(tx, army_name, name)
        army = tx.army(unit.army_id)
        other = names.find_unit(tx, army, other_name)
        if other is unit:
            raise Refusal(_("{unit} cannot join itself. Name two different units.", unit=unit.name))
        if (unit.type, unit.ranged) != (other.type, other.ranged):
            raise Refusal(
                _(
                    "Only units of one type and one ranged training merge, but {unit} is {kind} "
                    "and {other} is {other_kind}. Re-equip one first: campaign unit edit",
                    unit=unit.name,
                    kind=labels.troop_kind(tx.rules, unit.type, unit.ranged),
                    other=other.name,
                    other_kind=labels.troop_kind(tx.rules, other.type, other.ranged),
                )
            )
        joined = joined_fields([roster.strength_of(unit), roster.strength_of(other)], keep_missions)
        gone = alter_unit(tx, other, "merged", {"gone": "merged"}, related_unit_id=unit.id)
        tx.describe(other=other.name, soldiers=other.soldiers)
        change = alter_unit(
            tx, unit, "absorbed", joined, related_unit_id=other.id, kept_missions=keep_missions
        )
        # The other's wounded pass to this unit only as the step is saved.
        wounded = change.after.wounded + gone.before.wounded
        return replace(change, after=replace(change.after, wounded=wounded)), gone.before


def move_unit(
    campaign: Campaign, army_name: str | None, name: str, to: str, new_name: str | None = None
) -> UnitChange:
    with changing(campaign, "unit.move") as tx:
        unit = subject_unit(tx, army_name, name)
        destination = names.find_army(tx, to)
        tx.describe(to=destination.name)
        return alter_unit(tx, unit, "moved", names.transfer(tx, unit, destination, new_name))


def train_unit(campaign: Campaign, army_name: str | None, name: str) -> UnitChange:
    with changing(campaign, "unit.train") as tx:
        unit = subject_unit(tx, army_name, name)
        return alter_unit(tx, unit, "trained", {"trained": True})


def joined_fields(parts: Sequence[Strength], keep_missions: bool) -> dict[str, Any]:
    """The fields of the first part, once the rest have joined it."""
    soldiers = sum(part.soldiers for part in parts)
    if soldiers > MAX_SOLDIERS:
        raise Refusal(
            _(
                "That would make {soldiers} soldiers, and a unit holds at most {limit}. "
                "Keep them as two units.",
                soldiers=soldiers,
                limit=MAX_SOLDIERS,
            )
        )
    mean = mean_missions((part.soldiers, part.missions) for part in parts)
    return {
        "soldiers": soldiers,
        "missions": parts[0].missions if keep_missions else mean,
        "trained": mostly_trained((part.soldiers, part.trained) for part in parts),
    }
