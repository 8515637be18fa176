"""Adding, copying, editing and removing units."""

from typing import TYPE_CHECKING, Any

from campaign.actions.fields import Typed, describe_edit, read_fields, set_article
from campaign.counts import is_change
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.fields import values_of
from campaign.records.roster import Recruitment, UnitChange, UnitRecord
from campaign.rules import terms
from campaign.rules.power import Strength, quality_of
from campaign.rules.ruleset import Rules
from campaign.store import names
from campaign.store.file import Campaign
from campaign.store.service import Links, alter_unit, raise_unit
from campaign.store.tables.roster import Unit
from campaign.store.transaction import Change, changing

if TYPE_CHECKING:
    from campaign.records.treasury import Payment

UnitFields = dict[str, Any]


def add_unit(campaign: Campaign, army_name: str, name: str, typed: Typed) -> Recruitment:
    with changing(campaign, "unit.add") as tx:
        army = names.find_army(tx, army_name)
        naming = names.free_name(name, names.member_named(tx, Unit, army, name))
        unit = Unit(army_id=army.id, **naming, **_values(tx.rules, typed, None))
        terms.check_ranged(tx.rules, unit.type, unit.ranged)
        set_article(tx, unit.name, typed.get("article"))
        tx.describe(army=army.name, unit=unit.name, soldiers=unit.soldiers)
        record = raise_unit(tx, unit)
        payment = pay_for(tx, unit, record) if typed.get("pay") else None
        return Recruitment(UnitChange(record, record), payment)


def copy_unit(
    campaign: Campaign, army_name: str | None, name: str, new_name: str | None, to: str | None
) -> UnitRecord:
    """A like unit, with no past and no secret. Unless it is named, it takes the next number."""
    with changing(campaign, "unit.copy") as tx:
        source = names.find_member(tx, Unit, army_name, name)
        army = tx.army(source.army_id) if to is None else names.find_army(tx, to)
        if new_name is None:
            new_name, number = source.name, 1
            while names.member_named(tx, Unit, army, new_name):
                number += 1
                new_name = f"{source.name[:190]} ({number})"
        naming = names.free_name(new_name, names.member_named(tx, Unit, army, new_name))
        unit = Unit(army_id=army.id, **naming, **values_of(source, "unit", secret=""))
        tx.describe(army=army.name, unit=unit.name, other=source.name)
        return raise_unit(tx, unit)


def edit_unit(
    campaign: Campaign, army_name: str | None, name: str, new_name: str | None, typed: Typed
) -> UnitChange:
    with changing(campaign, "unit.edit") as tx:
        unit = subject_unit(tx, army_name, name)
        values = _values(tx.rules, typed, unit)
        if new_name is not None:
            holder = names.member_named(tx, Unit, tx.army(unit.army_id), new_name)
            values |= names.free_name(new_name, holder, unit)
        describe_edit(tx, unit, values)
        links: Links = {}
        if values.get("soldiers", unit.soldiers) != unit.soldiers and is_change(typed["soldiers"]):
            links["signed"] = True
        change = alter_unit(tx, unit, "edited", values, **links)
        terms.check_ranged(tx.rules, unit.type, unit.ranged)
        set_article(tx, unit.name, typed.get("article"))
        tx.describe(unit=unit.name)
        return change


def remove_unit(
    campaign: Campaign, army_name: str | None, name: str, accept: bool = False
) -> UnitRecord:
    from campaign.actions import (
        side_effects,
    )  # Late: it brings in the war, which an edit does without.

    with changing(campaign, "unit.remove") as tx:
        unit = subject_unit(tx, army_name, name, whole=True)
        record = alter_unit(tx, unit, "removed", {"gone": "removed"}).before
        if not accept:
            losses = side_effects.lost_with_units(tx, unit.name, [unit.uid])
            side_effects.confirm_side_effects(tx, losses)
        return record


def pay_for(tx: Change, unit: Unit, newcomers: Strength) -> "Payment | None":
    from campaign.actions.war.treasury import pay_recruits

    return pay_recruits(tx, tx.army(unit.army_id), unit.name, newcomers)


def subject_unit(tx: Change, army_name: str | None, name: str, whole: bool = False) -> Unit:
    """Finds the unit that a step is about, and names it in the log."""
    unit = names.find_member(tx, Unit, army_name, name, whole)
    tx.describe(army=tx.army(unit.army_id).name, unit=unit.name)
    return unit


def _values(rules: Rules, typed: Typed, unit: Unit | None) -> dict[str, Any]:
    if typed.get("type") is not None:
        # A word such as "Crossbowmen" may carry a training or a quality. An option goes before it.
        kind = terms.find_troop(rules, typed["type"])
        counted = typed.get("missions") is not None or typed.get("trained") is not None
        carried = {"ranged": kind.ranged, "quality": None if counted else kind.quality}
        given = {name: value for name, value in typed.items() if value is not None}
        typed = carried | given | {"type": kind.type}
    values = read_fields(rules, "unit", typed, unit)
    if (quality := typed.get("quality")) is not None:
        values |= _for_quality(rules, terms.find_quality(rules, quality), values, unit)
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
