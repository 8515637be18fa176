"""Adding, editing and removing units."""

from dataclasses import dataclass
from typing import Any

from campaign.actions.armies import describe_edit, notes_given
from campaign.counts import MAX_MISSIONS, MAX_SOLDIERS, read_count
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.roster import UnitChange, UnitRecord
from campaign.rules import terms
from campaign.rules.power import quality_of
from campaign.rules.ruleset import Rules
from campaign.store import roster
from campaign.store.file import Campaign
from campaign.store.service import alter_unit, raise_unit
from campaign.store.tables.roster import Unit
from campaign.store.transaction import changing


@dataclass(frozen=True, kw_only=True)
class UnitFields:
    """What the GM typed; None leaves a field as it is."""

    type: str | None = None
    ranged: str | None = None
    soldiers: str | int | None = None
    missions: str | int | None = None
    quality: str | None = None
    trained: bool | None = None
    notes: str | None = None
    secret: str | None = None


def add_unit(campaign: Campaign, army_name: str, name: str, fields: UnitFields) -> UnitRecord:
    with changing(campaign, "unit.add") as tx:
        army = roster.find_army(tx, army_name)
        naming = roster.free_name(name, roster.member_named(tx, Unit, army, name))
        unit = Unit(army_id=army.id, **naming, **_values(tx.rules, fields, None))
        terms.check_ranged(tx.rules, unit.type, unit.ranged)
        tx.describe(army=army.name, unit=unit.name, soldiers=unit.soldiers)
        return raise_unit(tx, unit)


def edit_unit(
    campaign: Campaign, army_name: str, name: str, new_name: str | None, fields: UnitFields
) -> UnitChange:
    with changing(campaign, "unit.edit") as tx:
        army = roster.find_army(tx, army_name)
        unit = roster.find_unit(tx, army, name)
        values = _values(tx.rules, fields, unit)
        if new_name is not None:
            values |= roster.free_name(
                new_name, roster.member_named(tx, Unit, army, new_name), unit
            )
        describe_edit(tx, unit, values)
        change = alter_unit(tx, unit, "edited", values)
        terms.check_ranged(tx.rules, unit.type, unit.ranged)
        tx.describe(army=army.name, unit=unit.name)
        return change


def remove_unit(campaign: Campaign, army_name: str, name: str) -> UnitRecord:
    with changing(campaign, "unit.remove") as tx:
        army = roster.find_army(tx, army_name)
        unit = roster.find_unit(tx, army, name)
        tx.describe(army=army.name, unit=unit.name)
        return alter_unit(tx, unit, "removed", {"gone": "removed"}).before


def _values(rules: Rules, fields: UnitFields, unit: Unit | None) -> dict[str, Any]:
    values: dict[str, Any] = {**notes_given(fields.notes, fields.secret)}
    if fields.type is not None:
        values["type"] = terms.find_type(rules, fields.type)
    if fields.ranged is not None:
        values["ranged"] = terms.find_ranged(rules, fields.ranged)
    if fields.soldiers is not None:
        values["soldiers"] = read_count(fields.soldiers, _("Soldiers"), 0, MAX_SOLDIERS)
    if fields.missions is not None:
        values["missions"] = read_count(fields.missions, _("Missions"), 0, MAX_MISSIONS)
    if fields.trained is not None:
        values["trained"] = fields.trained
    if fields.quality is not None:
        values |= _for_quality(rules, terms.find_quality(rules, fields.quality), values, unit)
    return values


def _for_quality(
    rules: Rules, quality: str, given: dict[str, Any], unit: Unit | None
) -> dict[str, Any]:
    """The lowest count that earns the quality, unless the unit's own count already does."""
    rule = rules.qualities[quality]
    trained = given.get("trained", not rule.untrained)
    missions = given.get("missions", unit.missions if unit else 0)
    if "missions" not in given and quality_of(rules, missions, trained) != quality:
        missions = rule.missions
    if quality_of(rules, missions, trained) != quality:
        raise Refusal(
            _(
                "The quality {quality} contradicts the missions or the training given. "
                "Give --quality alone, or leave it out.",
                quality=rule.name,
            )
        )
    return {"missions": missions, "trained": trained}
