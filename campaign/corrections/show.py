"""What a correction changes today, and what it could not change."""

from collections.abc import Iterator, Sequence

from campaign.base.i18n import _, ngettext
from campaign.base.language import signed
from campaign.corrections.settling import Landing, Settlement
from campaign.members.records import HeroChange
from campaign.members.show import Document, hero_json, promotions_json, unit_json, with_army
from campaign.roster.show import change_table
from campaign.rules import labels
from campaign.rules.ruleset import Rules
from campaign.terminal.output import Block, Line, heading


def settled(rules: Rules, corrections: Sequence[str], settlement: Settlement) -> Iterator[Block]:
    """The corrections just made, then what they change today and where that could not be done."""
    if not corrections:
        yield _("The record already says so; nothing changed.")
        return
    yield from (Line(sentence, indent=2) for sentence in corrections)
    if settlement.changes:
        yield ""
        yield heading(_("What it changes today"))
        yield from change_table(rules, settlement.changes)
    remarks = [remark for landing in settlement.landings for remark in _remarks(landing)]
    remarks += (remark for change in settlement.heroes for remark in _mended(change))
    remarks += settlement.remarks
    if remarks:
        yield ""
    yield from remarks


def _mended(change: HeroChange) -> Iterator[str]:
    before, hero = change.before or change.after, change.after
    if hero.wounds != before.wounds and hero.wounds:
        yield _("{hero} still has {wounds}.", hero=hero.name, wounds=labels.wounds(hero.wounds))
    elif hero.wounds != before.wounds:
        yield _("{hero} has no wounds left.", hero=hero.name)
    if hero.fatigue != before.fatigue:
        figures = {"before": before.fatigue, "after": hero.fatigue}
        yield _("Fatigue of {hero}: {before} → {after}.", hero=hero.name, **figures)


def _remarks(landing: Landing) -> Iterator[str]:
    unit, then = landing.unit, landing.name
    if not landing.survives:
        yield _(
            "No unit holds the soldiers of {unit} any more, so its difference stays on the record "
            "alone (soldiers {soldiers}, missions {missions}).",
            unit=then,
            soldiers=signed(landing.soldiers_unplaced),
            missions=signed(landing.missions_unplaced),
        )
        return
    if not unit.gone and (unit.name, unit.army) != (then, landing.army):
        yield _("{unit} is now {today}.", unit=then, today=with_army(unit))
    for heir in landing.heirs:
        yield _(
            "Soldiers of {unit} now serve in {heir}, so the correction reaches it.",
            unit=then,
            heir=with_army(heir),
        )
    if landing.soldiers_unplaced:
        yield _soldiers_unplaced(landing)
    if landing.missions_unplaced:
        yield _(
            "No mission count moves for {unit}: too many others have joined its soldiers since, "
            "or the count can go no further.",
            unit=then,
        )


def _soldiers_unplaced(landing: Landing) -> str:
    count = abs(landing.soldiers_unplaced)
    if landing.soldiers_unplaced < 0:
        return _(
            "{soldiers} could not be taken from {unit}, which {unit:has|have} too few left.",
            soldiers=labels.soldiers(count),
            unit=landing.name,
        )
    return ngettext(
        "{n} soldier is not given back to {unit}: he was never taken from it, or was lost since.",
        "{n} soldiers are not given back to {unit}: they were never taken from it, or were lost "
        "since.",
        count,
        unit=landing.name,
    )


def settlement_json(settlement: Settlement) -> Document:
    """The units and heroes that a correction changed, and what it could not apply."""
    return {
        "units": [unit_json(change.after) for change in settlement.changes],
        "promotions": promotions_json(settlement.changes),
        "heroes": [hero_json(change.after) for change in settlement.heroes],
        "unplaced": [
            {
                "army": it.army,
                "unit": it.name,
                "soldiers": it.soldiers_unplaced,
                "missions": it.missions_unplaced,
            }
            for it in settlement.landings
            if it.soldiers_unplaced or it.missions_unplaced
        ],
    }
