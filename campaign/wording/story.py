"""A battle's events as sentences to read aloud, each with the dice behind it."""

from typing import NamedTuple

from campaign.i18n import _, ngettext, signed
from campaign.records.battle import BattleRecord
from campaign.rules.battle import events
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.ruleset import Fate
from campaign.wording import labels
from campaign.wording.arithmetic import check_result, check_working, damage_working
from campaign.wording.orders import tell_intervention


class Told(NamedTuple):
    sentence: str
    working: tuple[str, ...] = ()


def tell(battle: BattleRecord, event: events.Event) -> Told:
    match event:
        case events.RoundBegan():
            return Told(_("Round {number}", number=event.round))
        case events.HeroRolled():
            return Told(_hero(battle, event), (check_working(battle.rules, event.check),))
        case events.DamageTaken():
            return _damage(battle, event)
        case events.BattleRolled():
            return Told(_battle(battle, event), (check_working(battle.rules, event.check),))
        case events.TokensLost():
            return Told(_losses(battle, event))
        case events.MoraleRolled():
            return Told(_morale(battle, event), (check_working(battle.rules, event.check),))
        case events.BothFoughtOn():
            return Told(_("Both sides waver, and so both fight on."))
        case events.Ended():
            return Told(verdict(battle, event))
        case events.RecoveryRolled():
            return Told(_recovery(battle, event))
        case _:
            return Told(tell_intervention(battle, event))


def verdict(battle: BattleRecord, ending: events.Ended) -> str:
    """Who won, and how."""
    if ending.attacker_fate == "disengaged":
        if ending.reason == "nightfall":
            return _("Night falls, and the armies draw apart. Nobody wins.")
        if ending.reason == "truce":
            return _("A truce is called, and the armies draw apart. Nobody wins.")
        return _("The armies draw apart. Nobody wins.")
    opening = {
        "worse-roll": _("Both sides waver, and the worse roll breaks."),
        "both-broke": _("Both sides break."),
        "retreat": _("The retreat is sounded."),
    }.get(ending.reason)
    losers = [side for side in SIDES if side != ending.winner]
    fates = [_fate(battle.side_name(side), ending.fate(side)) for side in losers]
    if ending.winner:
        result = _("{side} holds the field and wins.", side=battle.side_name(ending.winner))
    else:
        result = _("It is a draw.")
    return " ".join(filter(None, [opening, *fates, result]))


def recovery_summary(battle: BattleRecord, side: Side) -> Told | None:
    """All of a side's recovery dice in one sentence, if it rolled any."""
    rolls = [
        it for it in battle.events if isinstance(it, events.RecoveryRolled) and it.side == side
    ]
    if not rolls:
        return None
    sentence = ngettext(
        "{side} recovers {back} of {n} lost token.",
        "{side} recovers {back} of {n} lost tokens.",
        len(rolls),
        side=battle.side_name(side),
        back=sum(roll.recovered for roll in rolls),
    )
    working = _(
        "d{sides} for each, back on {needed}+: {dice}",
        sides=battle.rules.aftermath.recovery_die,
        needed=rolls[0].needed,
        dice=", ".join(str(roll.die) for roll in rolls),
    )
    return Told(sentence, (working,))


def _hero(battle: BattleRecord, event: events.HeroRolled) -> str:
    rolled = _(
        "{hero} joins the fray for {side} with {skill}: {result}.",
        hero=event.who,
        side=battle.side_name(event.side),
        skill=labels.skill_name(event.skill),
        result=check_result(event.check),
    )
    helped = _("{bonus} to the Battle roll.", bonus=signed(event.bonus)) if event.bonus else None
    unhurt = None if event.damage_dice else _("Not a scratch.")
    return " ".join(filter(None, [rolled, helped, unhurt]))


def _damage(battle: BattleRecord, event: events.DamageTaken) -> Told:
    parts = [_("{hero} takes {damage} damage.", hero=event.who, damage=event.total)]
    working = [damage_working(event)]
    if event.soak:
        soaked = _("A Benny soaks {wounds}.", wounds=labels.wounds(event.soaked))
        parts.append(soaked if event.soaked else _("A Benny is spent, and soaks nothing."))
        working.append(_("Vigor, {working}", working=check_working(battle.rules, event.soak)))
    wounds = labels.wounds(event.wounds)
    if event.incapacitated:
        parts.append(_("{wounds}: incapacitated, and out of the battle!", wounds=wounds))
    elif event.wounds and event.wounds_now > event.wounds:
        parts.append(_("{wounds}, making {total} in all.", wounds=wounds, total=event.wounds_now))
    else:
        parts.append(f"{wounds}." if event.wounds else _("No wound."))
    return Told(" ".join(parts), tuple(working))


def _battle(battle: BattleRecord, event: events.BattleRolled) -> str:
    rolled = _(
        "{commander} rolls Battle for {side}: {result}.",
        commander=labels.character_name(event.who),
        side=battle.side_name(event.side),
        result=check_result(event.check),
    )
    if not event.strikes:
        return rolled
    enemy = battle.side_name(enemy_of(event.side))
    cost = _("It costs {enemy} {tokens}.", enemy=enemy, tokens=labels.tokens(event.strikes))
    return f"{rolled} {cost}"


def _losses(battle: BattleRecord, event: events.TokensLost) -> str:
    sides = (
        (battle.side_name("attacker"), event.attacker_lost, event.attacker_tokens),
        (battle.side_name("defender"), event.defender_lost, event.defender_tokens),
    )
    sentences = [
        _(
            "{side} loses {tokens}, leaving {left}.",
            side=name,
            tokens=labels.tokens(lost),
            left=left,
        )
        for name, lost, left in sides
        if lost
    ]
    return " ".join(sentences) or _("Neither side gives ground.")


def _morale(battle: BattleRecord, event: events.MoraleRolled) -> str:
    rolled = _(
        "{commander} rolls Spirit for the morale of {side}: {result}.",
        commander=labels.character_name(event.who),
        side=battle.side_name(event.side),
        result=check_result(event.check),
    )
    outcome = _("The line holds.") if event.check.successes else _("The line wavers.")
    return f"{rolled} {outcome}"


def _recovery(battle: BattleRecord, event: events.RecoveryRolled) -> str:
    side = battle.side_name(event.side)
    if event.recovered:
        return _("{side} rolls {die}: a token comes back.", side=side, die=event.die)
    return _("{side} rolls {die}: a token is lost for good.", side=side, die=event.die)


def _fate(side: str, fate: Fate) -> str:
    return {
        "retreated": _("{side} retreats in good order.", side=side),
        "routed": _("{side} is routed!", side=side),
        "surrendered": _("{side} surrenders.", side=side),
        "destroyed": _("{side} is destroyed.", side=side),
    }[fate]
