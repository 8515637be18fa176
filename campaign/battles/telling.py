"""A battle's events as sentences to read aloud, each with the dice behind it."""

from collections import Counter
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, cast

from campaign.base.i18n import _, ngettext
from campaign.base.language import listed, number, signed
from campaign.battles.records import BattleRecord
from campaign.members.records import Amendment
from campaign.rules import labels
from campaign.rules.battle import arithmetic, events
from campaign.rules.battle.aftermath import HeroOutcome, SideAftermath, UnitOutcome
from campaign.rules.battle.arithmetic import check_result, check_working
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.ruleset import Fate, Rules

Intervention = (
    events.ConditionChanged
    | events.HeroJoined
    | events.HeroOrdered
    | events.TokensChanged
    | events.Reinforced
    | events.MoraleOverruled
    | events.StoryTold
    | events.LossesOverruled
    | events.MissionWaived
    | events.ManoeuvreOrdered
    | events.ArmyWithdrew
    | events.CommanderChanged
)


class Told(NamedTuple):
    sentence: str
    working: tuple[str, ...] = ()


def tell(battle: BattleRecord, event: events.Event) -> Told:
    if isinstance(event, Intervention):
        return Told(tell_intervention(battle, event))
    if isinstance(event, events.Ended):
        return Told(verdict(battle, event), _tie_break_working(battle))
    return Told(_sentence(battle, event), _working(battle.rules, event))


def verdict(battle: BattleRecord, ending: events.Ended) -> str:
    """Who won, and how."""
    if ending.attacker_fate == "disengaged":
        if ending.reason == "nightfall":
            return _("Night falls, and the armies draw apart. Nobody wins.")
        if ending.reason == "truce":
            return _("A truce is called, and the armies draw apart. Nobody wins.")
        return _("The armies draw apart. Nobody wins.")
    opening = {
        "worse-roll": _tie_break(battle),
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
            return skill_rolled(event, names[event.side])
        case events.DamageTaken() | events.WoundsTaken():
            return harm_taken(event)
        case events.EffectRolled():
            return effect_rolled(rules, event)
        case events.BonusTaken():
            return bonus_taken(rules, event)
        case events.ManoeuvreRolled():
            return manoeuvre_rolled(rules, event)
        case events.BattleRolled():
            return _battle(event, names)
        case events.ClashDecided():
            return _clash(event, names)
        case events.TokensLost():
            return _losses(event, names)
        case events.PointsUnused():
            return ngettext(
                "{n} unused point: {side} will lose {saved}% fewer soldiers.",
                "{n} unused points: {side} will lose {saved}% fewer soldiers.",
                event.points,
                side=names[event.side],
                saved=event.saved,
            )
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


def skill_rolled(event: events.HeroRolled, side: str) -> str:
    values = {
        "hero": event.who,
        "side": side,
        "skill": labels.skill_name(event.skill),
        "result": check_result(event.check),
    }
    if event.role == "support":
        parts = [_("{hero} gives Support to {side} with {skill}: {result}.", **values)]
    else:
        parts = [_("{hero} joins the fray for {side} with {skill}: {result}.", **values)]
    if event.bonus:
        parts.append(_("{bonus} to the Battle roll.", bonus=signed(event.bonus)))
    if event.effect:
        parts.append(_("That brings a battle effect."))
    if event.incapacitated:
        parts.append(_("The Fatigue is too much: incapacitated, and out of the battle!"))
    elif event.fatigue:
        parts.append(_("The effort costs {fatigue}.", fatigue=labels.fatigue(event.fatigue)))
    elif not event.damage_dice and not event.wounding:
        parts.append(_("Not a scratch."))
    return " ".join(parts)


def harm_taken(event: events.Harmed) -> str:
    if isinstance(event, events.DamageTaken):
        parts = [_("{hero} takes {damage} damage.", hero=event.who, damage=event.total)]
    else:
        parts = [_("{hero} is hit.", hero=event.who)]
    if event.soak:
        soaked = _("A Benny soaks {wounds}.", wounds=labels.wounds(event.soaked))
        parts.append(soaked if event.soaked else _("A Benny is spent, and soaks nothing."))
    if not event.wounds:
        parts.append(_("No wound is left.") if event.soaked else _("No wound."))
    elif event.soaked:
        parts.append(ngettext("{n} wound gets through.", "{n} wounds get through.", event.wounds))
    else:
        parts.append(_("That is {wounds}.", wounds=labels.wounds(event.wounds)))
    if event.incapacitated:
        parts.append(_("{hero} falls, and is out of the battle!", hero=event.who))
    elif event.wounds and event.wounds_now > event.wounds:
        parts.append(_("That makes {total} in all.", total=event.wounds_now))
    return " ".join(parts)


def effect_rolled(rules: Rules, event: events.EffectRolled) -> str:
    rule = rules.effects[event.effect]
    return _(
        "Battle effect of {hero}: {effect} ({help}).",
        hero=event.who,
        effect=labels.effect_name(rules, event.effect),
        help=labels.help_text(rule.affects, rule.amount),
    )


def bonus_taken(rules: Rules, event: events.BonusTaken) -> str:
    return _(
        "{hero} gives up {effect}, and takes {help} instead.",
        hero=event.who,
        effect=labels.effect_name(rules, event.effect),
        help=labels.help_text("battle", event.bonus),
    )


def manoeuvre_ordered(rules: Rules, event: events.ManoeuvreOrdered) -> str:
    who = labels.character_name(event.who)
    if event.manoeuvre is None:
        return _("{who} will lead no unit this round.", who=who)
    name = labels.manoeuvre_name(rules, event.manoeuvre)
    return _("{who} will lead {unit}: {manoeuvre}.", who=who, unit=event.unit, manoeuvre=name)


def manoeuvre_rolled(rules: Rules, event: events.ManoeuvreRolled) -> str:
    values = {
        "who": labels.character_name(event.who),
        "unit": event.unit,
        "manoeuvre": labels.manoeuvre_name(rules, event.manoeuvre),
        "result": check_result(event.check),
    }
    if event.countered:
        parts = [_("{manoeuvre}! {who} leads {unit}, but the enemy is ready: {result}.", **values)]
    else:
        parts = [_("{manoeuvre}! {who} leads {unit}: {result}.", **values)]
    if event.amount:
        parts.append(f"{labels.help_text(event.affects, event.amount)}.")
    elif event.risk and not event.check.successes:
        parts.append(_("The unit will pay dearly for it."))
    return " ".join(parts)


def tell_intervention(battle: BattleRecord, event: Intervention) -> str:
    if isinstance(event, events.StoryTold):
        return event.text
    if isinstance(event, events.MissionWaived):
        return _("By the GM's word, this battle counts as no mission.")
    side = battle.side_name(event.side, after_round=event.round)
    match event:
        case events.ConditionChanged():
            return _condition(battle, side, event)
        case events.HeroJoined():
            return _("{hero} takes the field for {side}.", hero=event.hero.name, side=side)
        case events.HeroOrdered():
            return _hero_ordered(event)
        case events.TokensChanged():
            return _tokens(side, event)
        case events.ManoeuvreOrdered():
            return manoeuvre_ordered(battle.rules, event)
        case events.Reinforced():
            return _arrival(side, event)
        case events.ArmyWithdrew():
            return _withdrawal(event)
        case events.CommanderChanged():
            return _new_commander(side, event)
        case events.MoraleOverruled():
            return _(
                "The GM overrules the morale roll: {side} {side:stands|stand} firm.", side=side
            )
        case events.LossesOverruled():
            return _losses_overruled(side, event)


def _hero_ordered(event: events.HeroOrdered) -> str:
    if event.resting:
        return _("{hero} falls back to rest.", hero=event.who)
    skill = labels.skill_with_die(event.skill)
    return _("{hero} will fight with {skill}.", hero=event.who, skill=skill)


def _new_commander(side: str, event: events.CommanderChanged) -> str:
    if name := event.commander.name:
        return _("{name} takes command of {side}.", name=name, side=side)
    return _("A stand-in takes command of {side}.", side=side)


def _losses_overruled(side: str, event: events.LossesOverruled) -> str:
    if event.unit is None:
        return _("The GM waives the losses of {side}.", side=side)
    return _("The GM sets the losses of {unit} at {lost}.", unit=event.unit, lost=event.lost)


def _arrival(side: str, event: events.Reinforced) -> str:
    values = {
        "side": side,
        "army": event.army.name,
        "soldiers": labels.soldiers(sum(troop.soldiers for troop in event.troops)),
        "power": event.power,
        "tokens": labels.tokens(event.change),
    }
    if event.betrayal:
        return _(
            "Betrayal! {army} {army:goes|go} over to {side}, with {soldiers} and power {power}, "
            "worth {tokens}.",
            **values,
        )
    return _(
        "Reinforcements for {side}: {army}, with {soldiers} and power {power}, worth {tokens}.",
        **values,
    )


def _withdrawal(event: events.ArmyWithdrew) -> str:
    return _(
        "{army} {army:leaves|leave} the field. {side} {side:gives|give} up {tokens}, "
        "leaving {left}.",
        army=event.army.name,
        side=event.side_name,
        tokens=labels.tokens(-event.change),
        left=event.tokens,
    )


def _condition(battle: BattleRecord, side: str, event: events.ConditionChanged) -> str:
    condition = labels.condition_in_full(battle.rules, event.condition)
    if event.change == "lifted":
        return _("{side} no longer {side:has|have}: {condition}.", side=side, condition=condition)
    if event.change == "next-round":
        return _(
            "For one round, {side} {side:has|have}: {condition}.", side=side, condition=condition
        )
    return _("From now on, {side} {side:has|have}: {condition}.", side=side, condition=condition)


def _tokens(side: str, event: events.TokensChanged) -> str:
    values = {"side": side, "tokens": labels.tokens(abs(event.change)), "left": event.tokens}
    if event.change > 0:
        sentence = _(
            "By the GM's word, {side} {side:gains|gain} {tokens}, making {left}.", **values
        )
    else:
        sentence = _(
            "By the GM's word, {side} {side:loses|lose} {tokens}, leaving {left}.", **values
        )
    return f"{sentence} ({event.reason})" if event.reason else sentence


def percent(share: Fraction) -> str:
    return number(round(Decimal(share.numerator) * 100 / share.denominator, 1)) + "%"


def share_working(rules: Rules, side: SideAftermath) -> str:
    """How the share of soldiers lost was reached."""
    if not rules.aftermath.losses:
        return _("Under these rules, battles cost no soldiers.")
    if side.percent_saved == 100:
        return _("Unused points saved every soldier.")
    working = _share_by_tokens(rules, side, percent(side.share * 100 / (100 - side.percent_saved)))
    if not side.percent_saved:
        return working
    return _(
        "{working}; less {saved}% for unused points = {share}",
        working=working,
        saved=side.percent_saved,
        share=percent(side.share),
    )


def _share_by_tokens(rules: Rules, side: SideAftermath, share: str) -> str:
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


def amendment_sentences(battle: BattleRecord, withheld: Collection[Side] = ()) -> list[str]:
    """Oldest first. Nothing is told of the units and heroes of a `withheld` side."""
    return [
        _winner(battle, amendment) if amendment.kind == "winner" else amendment_sentence(amendment)
        for amendment in battle.amendments
        if amendment.side not in withheld
    ]


def amendment_sentence(amendment: Amendment) -> str:
    who = f"{amendment.who} ({amendment.army})" if amendment.side else amendment.who
    values = {"before": amendment.before, "after": amendment.after}
    match amendment.kind:
        case "losses":
            return _("Correction: {who} lost {after}, not {before}.", who=who, **values)
        case "joined":
            return _("Correction: {who} also took part.", who=who)
        case "left":
            return _("Correction: {who} took no part.", who=who)
        case "counts" if amendment.after:
            return _("Correction: the battle counts as a mission.")
        case "counts":
            return _("Correction: the battle counts as no mission.")
        case "raid" if amendment.after:
            return _("Correction: it was a raid, which decides no siege.")
        case "raid":
            return _("Correction: it was no raid, and can decide a siege.")
        case "fate":
            fate = labels.fate_name(cast(Fate, amendment.after))
            return _("Correction, the fate of the beaten side: {fate}.", fate=fate)
        case "story":
            return str(amendment.after)
        case "struck":
            return _("Struck from the record: its losses and missions no longer count.")
    label = {"name": _("Name"), "place": _("Place"), "date": _("Date")}[amendment.kind]
    shown = {key: f'"{text}"' if text else "—" for key, text in values.items()}
    return _("Correction, {what}: {before} → {after}.", what=label.lower(), **shown)


def _winner(battle: BattleRecord, amendment: Amendment) -> str:
    if winner := next((side for side in SIDES if side == amendment.after), None):
        return _("Correction: the winner was {side}.", side=battle.side_name(winner))
    return _("Correction: nobody won.")
