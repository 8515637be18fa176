"""What a battle cost and earned, as sentences."""

from collections import Counter
from decimal import Decimal
from fractions import Fraction

from campaign.i18n import _, listed, number
from campaign.rules.battle.aftermath import HeroOutcome, SideAftermath, UnitOutcome
from campaign.rules.ruleset import Rules
from campaign.wording import labels


def percent(share: Fraction) -> str:
    return number(round(Decimal(share.numerator) * 100 / share.denominator, 1)) + "%"


def share_working(rules: Rules, side: SideAftermath) -> str:
    """How the share of soldiers lost was reached."""
    share = percent(side.share)
    if not rules.aftermath.losses:
        return _("Under these rules, battles cost no soldiers.")
    if side.share_limit == "destroyed":
        return _("{share}, the least that a destroyed side loses", share=share)
    if side.share_limit == "enemy-power":
        return _("{share}, the most that so small an enemy can inflict", share=share)
    if rules.aftermath.losses_percent != 100:
        tokens = f"{labels.tokens(side.tokens_had)} × {rules.aftermath.losses_percent}%"
    else:
        tokens = labels.tokens(side.tokens_had)
    return _(
        "({gone} not recovered + {weight}% of {recovered} recovered) ÷ {tokens} = {share}",
        gone=side.tokens_lost - side.tokens_recovered,
        weight=rules.aftermath.recovered_percent,
        recovered=side.tokens_recovered,
        tokens=tokens,
        share=share,
    )


def quality_change(rules: Rules, unit: str, before: str, after: str) -> str:
    names = {
        "unit": unit,
        "before": labels.quality_name(rules, before),
        "after": labels.quality_name(rules, after),
    }
    old, new = (rules.qualities.get(quality) for quality in (before, after))
    if old and new and (not new.untrained, new.missions) < (not old.untrained, old.missions):
        return _("{unit}: demotion from {before} to {after}.", **names)
    return _("{unit}: promotion from {before} to {after}.", **names)


def hero_condition(hero: HeroOutcome) -> str:
    if hero.incapacitated:
        return _("{hero}: incapacitated.", hero=hero.name)
    harm = listed(labels.harm(hero.wounds, hero.fatigue))
    return _("{hero} leaves with {wounds}.", hero=hero.name, wounds=harm)


def manoeuvres_made(rules: Rules, unit: UnitOutcome) -> str:
    """`Charge ×2, Rally`."""
    return ", ".join(
        labels.manoeuvre_name(rules, name) + (f" ×{count}" if count > 1 else "")
        for name, count in Counter(unit.manoeuvres).items()
    )


def risk_working(side: SideAftermath) -> str | None:
    """Why the units did not all lose the same share, if they did not."""
    risks = [f"{unit.name} ×{number(1 + unit.risk)}" for unit in side.units if unit.risk]
    if not risks or not side.share or len(side.units) == 1:
        return None
    return _("Risks taken weigh on a unit's part of the losses: {risks}", risks=", ".join(risks))
