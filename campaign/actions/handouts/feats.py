"""What each commander and hero did in a battle."""

from dataclasses import replace

from campaign.i18n import _, listed, ngettext, signed
from campaign.records.battle import BattleRecord
from campaign.records.battle_view import Feat
from campaign.rules.battle import events
from campaign.rules.forces import Fighter, Side
from campaign.wording import labels
from campaign.wording.arithmetic import check_result
from campaign.wording.fields import hero_rank


def feat(battle: BattleRecord, side: Side, hero: Fighter, known: bool) -> Feat:
    own = [
        event
        for event in battle.events
        if isinstance(event, events.OfCharacter)
        and (event.side, event.army, event.who) == (side, hero.army, hero.name)
    ]
    rolls = [event for event in own if isinstance(event, events.HeroRolled)]
    blows = [event for event in own if isinstance(event, events.DamageTaken)]
    harm = _harm(hero, blows, known)
    is_hero = hero is not battle.force(side).commander
    seen = Feat(
        hero=labels.character_name(hero.name),
        army=hero.army or "",
        story=_story(rolls, harm) if battle.rounds_fought and is_hero else "",
        brief=harm,
        harm=harm,
    )
    if not known:
        return seen
    counted = (events.HeroRolled, events.BattleRolled)
    return replace(
        seen,
        uid=hero.uid,
        sheet=labels.hero_sheet(battle.rules, hero),
        rank=hero_rank(battle.rules, hero.name or "", hero.rank),
        best_roll=max((it.check.total for it in own if isinstance(it, counted)), default=None),
        wounds=sum(blow.wounds for blow in blows),
    )


def _story(rolls: list[events.HeroRolled], harm: str) -> str:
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
    helped = _("Added {bonus} to Battle.", bonus=signed(bonus)) if bonus else None
    return " ".join(filter(None, [fought, helped, harm or _("Not a scratch.")]))


def _harm(hero: Fighter, blows: list[events.DamageTaken], known: bool) -> str:
    wounds = sum(blow.wounds for blow in blows)
    if fall := next((blow for blow in blows if blow.incapacitated), None):
        return _("Incapacitated in round {number}.", number=fall.round)
    if not wounds:
        return ""
    if known:
        return _("Took {wounds}.", wounds=labels.wounds(wounds))
    return _("Left the field {hero:wounded/wounded}.", hero=hero.name)
