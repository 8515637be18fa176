"""Adding, editing, splitting, merging, reinforcing and removing units."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from campaign.base.counts import MAX_MISSIONS, MAX_SOLDIERS, is_change, read_count
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.text import clean_line, excerpt
from campaign.members import names, queries
from campaign.members.records import UnitChange, UnitRecord, values_of
from campaign.members.service import Links, alter_unit, raise_unit
from campaign.roster.fields import Typed, describe_edit, read_fields, set_article
from campaign.roster.full_strength import shortfall
from campaign.rules import labels, terms
from campaign.rules.battle.aftermath import spread
from campaign.rules.power import Strength, mean_missions, mostly_trained, quality_of, trained_after
from campaign.rules.ruleset import Rules
from campaign.store.clock import dated
from campaign.store.tables.roster import Unit
from campaign.store.transaction import Campaign, Change, changing

if TYPE_CHECKING:
    from campaign.treasury.purses import Payment


_SHARE = re.compile(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?) ?%")


class Recruitment(NamedTuple):
    change: UnitChange
    payment: "Payment | None"


def add_unit(campaign: Campaign, army_name: str, name: str, typed: Typed) -> Recruitment:
    with changing(campaign, "unit.add") as tx:
        army = names.find_army(tx, army_name)
        naming = names.free_name(name, names.member_named(tx, Unit, army, name))
        unit = Unit(army_id=army.id, **naming, **_values(tx, typed, None))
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
        values = _values(tx, typed, unit)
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
    from campaign.roster import (
        side_effects,  # Late: it brings in the war, which an edit does without.
    )

    with changing(campaign, "unit.remove") as tx:
        unit = subject_unit(tx, army_name, name, whole=True)
        record = alter_unit(tx, unit, "removed", {"gone": "removed"}).before
        if not accept:
            losses = side_effects.lost_with_units(tx, unit.name, [unit.uid])
            side_effects.confirm_side_effects(tx, losses)
        return record


def pay_for(tx: Change, unit: Unit, newcomers: Strength) -> "Payment | None":
    from campaign.treasury.actions import pay_recruits

    return pay_recruits(tx, tx.army(unit.army_id), unit.name, newcomers)


def subject_unit(tx: Change, army_name: str | None, name: str, whole: bool = False) -> Unit:
    """Finds the unit that a step is about, and names it in the log."""
    unit = names.find_member(tx, Unit, army_name, name, whole)
    tx.describe(army=tx.army(unit.army_id).name, unit=unit.name)
    return unit


def _values(tx: Change, typed: Typed, unit: Unit | None) -> dict[str, Any]:
    if "[" in (typed.get("type") or ""):
        from campaign.house_rules.own_types import adopting_types  # It loads the rules' reader.

        with adopting_types(tx, typed["type"]) as text:
            return _read_values(tx.rules, {**typed, "type": text}, unit)
    return _read_values(tx.rules, typed, unit)


def _read_values(rules: Rules, typed: Typed, unit: Unit | None) -> dict[str, Any]:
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
        joined = joined_fields(
            [queries.strength_of(unit), queries.strength_of(other)], keep_missions
        )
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
        return alter_unit(tx, unit, "moved", names.fields_for_move(tx, unit, destination, new_name))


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
    own, count = queries.strength_of(unit), read_count(missions, _("Missions"), 0, MAX_MISSIONS)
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
