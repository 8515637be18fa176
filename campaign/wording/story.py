"""A battle's events as sentences to read aloud, each with the dice behind it."""

from typing import NamedTuple

from campaign.i18n import _, ngettext
from campaign.records.battle import BattleRecord
from campaign.rules.battle import events
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.ruleset import Fate, Rules
from campaign.wording import arithmetic, hero_turns, labels
from campaign.wording.arithmetic import check_result, check_working
from campaign.wording.orders import Intervention, tell_intervention


class Told(NamedTuple):
    sentence: str
    working: tuple[str, ...] = ()


def tell(battle: BattleRecord, event: events.Event) -> Told:
    if isinstance(event, Intervention):
        return Told(tell_intervention(battle, event))
    if isinstance(event, events.Ended):
        return Told(verdict(battle, event), _tie_break_working(battle))
    return Told(_sentence(battle, event), _working(battle.rules, event))


def verdict(battle: BattleRecord, ending: events.Ended, dice: bool = True) -> str:
    """Who won, and how. Without `dice`, it is told as a chronicler would, with no rolls in it."""
    if ending.attacker_fate == "disengaged":
        if ending.reason == "nightfall":
            return _("Night falls, and the armies draw apart. Nobody wins.")
        if ending.reason == "truce":
            return _("A truce is called, and the armies draw apart. Nobody wins.")
        return _("The armies draw apart. Nobody wins.")
    opening = {
        "worse-roll": _tie_break(battle) if dice else _("Both lines waver, and one gives way."),
        "both-broke": _("Both sides break."),
        "retreat": _("The retreat is sounded."),
    }.get(ending.reason)
    losers = [side for side in SIDES if side != ending.winner]
    fates = [_fate(battle.final_name(side), ending.fate(side)) for side in losers]
    if ending.winner:
        winner = battle.final_name(ending.winner)
        result = _("{side} {side:holds|hold} the field and {side:wins|win}.", side=winner)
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
        "{side} {side:recovers|recover} {back} of {n} lost token.",
        "{side} {side:recovers|recover} {back} of {n} lost tokens.",
        len(rolls),
        side=battle.final_name(side),
        back=sum(roll.recovered for roll in rolls),
    )
    working = _(
        "d{sides} for each, back on {needed}+: {dice}",
        sides=battle.rules.aftermath.recovery_die,
        needed=rolls[0].needed,
        dice=", ".join(str(roll.die) for roll in rolls),
    )
    return Told(sentence, (working,))


def _sentence(battle: BattleRecord, event: events.Event) -> str:
    rules = battle.rules
    names = {side: battle.side_name(side, after_round=event.round - 1) for side in SIDES}
    match event:
        case events.HeroRolled():
            return hero_turns.skill_rolled(event, names[event.side])
        case events.DamageTaken() | events.WoundsTaken():
            return hero_turns.harm_taken(event)
        case events.EffectRolled():
            return hero_turns.effect_rolled(rules, event)
        case events.BonusTaken():
            return hero_turns.bonus_taken(rules, event)
        case events.ManoeuvreRolled():
            return hero_turns.manoeuvre_rolled(rules, event)
        case events.BattleRolled():
            return _battle(event, names)
        case events.ClashDecided():
            return _clash(event, names)
        case events.TokensLost():
            return _losses(event, names)
        case events.MoraleRolled():
            return _morale(event, names[event.side])
        case events.BothFoughtOn():
            return _("Both sides waver, and so both fight on.")
        case events.RecoveryRolled():
            return _recovery(event, battle.final_name(event.side))
    assert isinstance(event, events.RoundBegan)
    return _("Round {number}", number=event.round)


def _working(rules: Rules, event: events.Event) -> tuple[str, ...]:
    if isinstance(event, events.Checked):
        return (check_working(rules, event.check),)
    if isinstance(event, events.Harmed):
        return arithmetic.harm_working(rules, event)
    if isinstance(event, events.EffectRolled):
        return (arithmetic.effect_working(rules, event),)
    if isinstance(event, events.ClashDecided):
        return (arithmetic.clash_working(event),)
    return ()


def _battle(event: events.BattleRolled, names: dict[Side, str]) -> str:
    values = {"commander": labels.character_name(event.who), "side": names[event.side]}
    if event.opposed and not event.check.critical:
        return _("{commander} rolls Battle for {side}.", **values)
    result = check_result(event.check)
    rolled = _("{commander} rolls Battle for {side}: {result}.", result=result, **values)
    if not event.strikes:
        return rolled
    enemy = names[enemy_of(event.side)]
    cost = _("It costs {enemy} {tokens}.", enemy=enemy, tokens=labels.tokens(event.strikes))
    return f"{rolled} {cost}"


def _clash(event: events.ClashDecided, names: dict[Side, str]) -> str:
    if not event.winner:
        return _("The round is a draw.")
    if event.result == "victory":
        return _("The round is a victory for {side}.", side=names[event.winner])
    return _("The round is a marginal victory for {side}.", side=names[event.winner])


def _losses(event: events.TokensLost, names: dict[Side, str]) -> str:
    changes = (
        (names["attacker"], event.attacker_returned, event.attacker_lost, event.attacker_tokens),
        (names["defender"], event.defender_returned, event.defender_lost, event.defender_tokens),
    )
    sentences = []
    for side, returned, lost, left in changes:
        if returned:
            back = labels.tokens(returned)
            sentences.append(_("{side} {side:gets|get} back {tokens}.", side=side, tokens=back))
        if lost:
            values = {"side": side, "tokens": labels.tokens(lost), "left": left}
            sentences.append(_("{side} {side:loses|lose} {tokens}, leaving {left}.", **values))
    return " ".join(sentences) or _("Neither side gives ground.")


def _morale(event: events.MoraleRolled, side: str) -> str:
    rolled = _(
        "{commander} rolls Spirit for the morale of {side}: {result}.",
        commander=labels.character_name(event.who),
        side=side,
        result=check_result(event.check),
    )
    outcome = _("The line holds.") if event.check.successes else _("The line wavers.")
    return f"{rolled} {outcome}"


def _tie_break(battle: BattleRecord) -> str:
    match battle.tie_break:
        case "critical":
            return _("Both sides waver, and the critical failure breaks.")
        case "tokens":
            return _("Both sides waver with equal rolls, so the one with fewer tokens breaks.")
    return _("Both sides waver, and the worse roll breaks.")


def _tie_break_working(battle: BattleRecord) -> tuple[str, ...]:
    if battle.tie_break in (None, "critical"):
        return ()
    totals = sorted(check.total for check in battle.last_morale_rolls)
    lines = [_("Morale: {low} against {high}", low=totals[0], high=totals[1])]
    if battle.tie_break != "total":
        tokens = sorted(battle.tokens(side) for side in SIDES)
        lines.append(_("Tokens left: {low} against {high}", low=tokens[0], high=tokens[1]))
    return tuple(lines)


def _recovery(event: events.RecoveryRolled, side: str) -> str:
    if event.recovered:
        return _("{side} {side:rolls|roll} {die}: a token comes back.", side=side, die=event.die)
    return _("{side} {side:rolls|roll} {die}: a token is lost for good.", side=side, die=event.die)


def _fate(side: str, fate: Fate) -> str:
    return {
        "retreated": _("{side} {side:retreats|retreat} in good order.", side=side),
        "routed": _("{side} {side:is|are} routed!", side=side),
        "surrendered": _("{side} {side:surrenders|surrender}.", side=side),
        "destroyed": _("{side} {side:is|are} destroyed.", side=side),
    }[fate]
