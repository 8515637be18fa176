"""What a battle cost and earned, as sentences."""

from decimal import Decimal
from fractions import Fraction

from campaign.i18n import _, number
from campaign.rules.battle.aftermath import HeroOutcome, SideAftermath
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
    return _(
        "({gone} not recovered + {weight}% of {recovered} recovered) ÷ {tokens} = {share}",
        gone=side.tokens_lost - side.tokens_recovered,
        weight=rules.aftermath.recovered_percent,
        recovered=side.tokens_recovered,
        tokens=labels.tokens(side.tokens_had),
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
    return _("{hero} leaves with {wounds}.", hero=hero.name, wounds=labels.wounds(hero.wounds))
