"""What each hero did in a battle."""

from typing import NamedTuple

from campaign.i18n import _, listed, ngettext, signed
from campaign.records.battle import BattleRecord
from campaign.reports.report import with_minus
from campaign.rules.battle.events import DamageTaken, HeroRolled
from campaign.rules.forces import Fighter, Side
from campaign.wording import labels
from campaign.wording.arithmetic import check_result


class Deed(NamedTuple):
    hero: str
    sheet: str
    story: str


def deeds(battle: BattleRecord, side: Side, known: bool) -> list[Deed]:
    return [
        Deed(
            hero=labels.character_name(hero.name),
            sheet=with_minus(labels.hero_sheet(battle.rules, hero)) if known else "",
            story=_story(*doings(battle, side, hero), known) if battle.rounds_fought else "",
        )
        for hero in battle.force(side).heroes
    ]


def doings(
    battle: BattleRecord, side: Side, hero: Fighter
) -> tuple[list[HeroRolled], list[DamageTaken]]:
    own = [
        event
        for event in battle.events
        if isinstance(event, HeroRolled | DamageTaken)
        and (event.side, event.army, event.who) == (side, hero.army, hero.name)
    ]
    rolls = [event for event in own if isinstance(event, HeroRolled)]
    return rolls, [event for event in own if isinstance(event, DamageTaken)]


def _story(rolls: list[HeroRolled], blows: list[DamageTaken], known: bool) -> str:
    if not rolls:
        return _("Stayed out of the fray.")
    best = max((roll.check for roll in rolls), key=lambda it: (it.successes, it.total))
    fought = ngettext(
        "Fought {n} round with {skills}: {result}.",
        "Fought {n} rounds with {skills}; at best, {result}.",
        len(rolls),
        skills=listed(dict.fromkeys(labels.skill_name(roll.skill) for roll in rolls)),
        result=check_result(best),
    )
    bonus = sum(roll.bonus for roll in rolls)
    helped = _("Added {bonus} to Battle.", bonus=with_minus(signed(bonus))) if bonus else None
    return " ".join(filter(None, [fought, helped, _harm(blows, known)]))


def _harm(blows: list[DamageTaken], known: bool) -> str:
    wounds = sum(blow.wounds for blow in blows)
    if fall := next((blow for blow in blows if blow.incapacitated), None):
        return _("Incapacitated in round {number}.", number=fall.round)
    if not wounds:
        return _("Not a scratch.")
    return (
        _("Took {wounds}.", wounds=labels.wounds(wounds)) if known else _("Left the field wounded.")
    )
