"""What each commander and hero did in a battle."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from campaign.i18n import _, listed, ngettext, signed
from campaign.records.battle import BattleRecord
from campaign.records.battle_view import Feat
from campaign.rules.battle import events
from campaign.rules.forces import Fighter, Side
from campaign.rules.ruleset import Rules
from campaign.wording import labels
from campaign.wording.arithmetic import check_result
from campaign.wording.fields import hero_rank


def feat(battle: BattleRecord, side: Side, hero: Fighter, known: bool) -> Feat:
    """A commander has a story only if they did more than command."""
    rules, is_commander = battle.rules, hero is battle.force(side).commander
    own = [
        event
        for event in battle.events
        if isinstance(event, events.OfCharacter)
        and (event.side, event.army, event.who) == (side, hero.army, hero.name)
    ]
    rolls = [it for it in own if isinstance(it, events.HeroRolled)]
    led = [it for it in own if isinstance(it, events.ManoeuvreRolled)]
    blows = [it for it in own if isinstance(it, events.Harmed)]
    harm = _harm(hero, blows, rolls, known)
    story = list(_leading(rules, led, known))
    if rolls:
        story += [
            *_fighting(rolls),
            f"{harm[0].upper()}{harm[1:]}." if harm else _("Not a scratch."),
        ]
    elif not led and not is_commander and battle.rounds_fought:
        story = [_("Stayed out of the fray.")]
    seen = Feat(
        hero=labels.character_name(hero.name),
        army=hero.army or "",
        story=" ".join(story),
        brief="; ".join(filter(None, [_manoeuvres(rules, led), _at_best(rolls), harm])),
        harm=harm,
    )
    if not known:
        return seen
    totals = (it.check.total for it in own if isinstance(it, events.Checked))
    return replace(
        seen,
        uid=None if _left_early(battle, side, hero) else hero.uid,
        sheet=labels.commander_sheet(hero) if is_commander else labels.hero_sheet(rules, hero),
        rank=hero_rank(rules, hero.name or "", hero.rank),
        best_roll=max(totals, default=None),
        wounds=sum(blow.wounds for blow in blows),
    )


def _left_early(battle: BattleRecord, side: Side, hero: Fighter) -> bool:
    """Then the battle does not count among theirs, at least on this side."""
    left = any(it.side == side and it.army.name == hero.army for it in battle.withdrawals)
    return left and all(army.name != hero.army for army in battle.force(side).armies)


def _leading(rules: Rules, led: Sequence[events.ManoeuvreRolled], known: bool) -> Iterator[str]:
    by_unit = defaultdict(list)
    for event in led:
        by_unit[event.unit].append(event)
    if known:
        for unit, made in by_unit.items():
            yield _("Led {unit}: {manoeuvres}.", unit=unit, manoeuvres=_manoeuvres(rules, made))
    elif led:
        yield _("Led troops: {manoeuvres}.", manoeuvres=_manoeuvres(rules, led))


def _manoeuvres(rules: Rules, led: Sequence[events.ManoeuvreRolled]) -> str:
    return ", ".join(dict.fromkeys(labels.manoeuvre_name(rules, it.manoeuvre) for it in led))


def _fighting(rolls: Sequence[events.HeroRolled]) -> Iterator[str]:
    yield ngettext(
        "Fought {n} round with {skills}: {result}.",
        "Fought {n} rounds with {skills}; at best, {result}.",
        len(rolls),
        skills=listed(dict.fromkeys(labels.skill_name(roll.skill) for roll in rolls)),
        result=_at_best(rolls),
    )
    if bonus := sum(roll.bonus for roll in rolls):
        yield _("Added {bonus} to Battle.", bonus=signed(bonus))
    if effects := sum(roll.effect for roll in rolls):
        yield ngettext("Brought {n} battle effect.", "Brought {n} battle effects.", effects)


def _at_best(rolls: Sequence[events.HeroRolled]) -> str:
    checks = [roll.check for roll in rolls]
    return check_result(max(checks, key=lambda it: (it.successes, it.total))) if checks else ""


def _harm(
    hero: Fighter, blows: Sequence[events.Harmed], rolls: Sequence[events.HeroRolled], known: bool
) -> str:
    wounds, fatigue = sum(blow.wounds for blow in blows), sum(roll.fatigue for roll in rolls)
    harms: list[events.Harmed | events.HeroRolled] = [*blows, *rolls]
    if fall := next((it for it in harms if it.incapacitated), None):
        return _("incapacitated in round {number}", number=fall.round)
    if known:
        return listed(labels.harm(wounds, fatigue))
    return _("left the field {hero:wounded/wounded}", hero=hero.name) if wounds else ""
