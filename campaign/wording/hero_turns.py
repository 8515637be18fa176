"""What a hero did in a round, and what it cost, as sentences."""

from campaign.i18n import _, signed
from campaign.rules.battle import events
from campaign.rules.ruleset import Rules
from campaign.wording import labels
from campaign.wording.arithmetic import check_result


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
    wounds = labels.wounds(event.wounds)
    if event.incapacitated:
        parts.append(_("{wounds}: incapacitated, and out of the battle!", wounds=wounds))
    elif event.wounds and event.wounds_now > event.wounds:
        parts.append(_("{wounds}, making {total} in all.", wounds=wounds, total=event.wounds_now))
    else:
        parts.append(f"{wounds}." if event.wounds else _("No wound."))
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
