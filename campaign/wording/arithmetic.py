"""The arithmetic of a roll, laid out so that anyone at the table can check it."""

from campaign.i18n import _, ngettext, signed
from campaign.rules.battle.events import DamageTaken
from campaign.rules.dice import Check, Modifier, Throw, faces
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name


def modifier_name(rules: Rules, modifier: Modifier) -> str:
    name = modifier.name or ""
    match modifier.source:
        case "trait":
            return _("own modifier")
        case "wounds":
            return _("wounds")
        case "tokens":
            return _("tokens ahead") if modifier.value > 0 else _("tokens behind")
        case "tokens-lost":
            return _("tokens lost")
        case "rank":
            return _("{rank} rank", rank=term_name(rules.ranks, name))
        case "condition":
            return term_name(rules.conditions, name)
        case "enemy-condition":
            return _("{condition} (enemy's)", condition=term_name(rules.conditions, name))
        case "hero" | "gm":
            return name


def modifier_list(rules: Rules, modifiers: tuple[Modifier, ...]) -> list[str]:
    # The space after the sign does not break, so a wrapped line keeps a number with its name.
    return [f"{signed(it.value)}\u00a0{modifier_name(rules, it)}" for it in modifiers]


def check_working(rules: Rules, check: Check) -> str:
    """`d8: 11 (8+3), wild die: 3 → 11, +3 tokens ahead = 14`."""
    first, *rerolls = (_throw(check, throw) for throw in check.throws)
    dice = "; ".join([first, *(_("Benny: {dice}", dice=again) for again in rerolls)])
    best = max(throw.best for throw in check.throws)
    if not check.modifiers:
        return f"{dice} →\u00a0{best}"
    sums = ", ".join([str(best), *modifier_list(rules, check.modifiers)])
    return f"{dice} →\u00a0{sums} =\u00a0{check.total}"


def damage_working(damage: DamageTaken) -> str:
    dice = " + ".join(_aced(die, damage.sides) for die in damage.shown)
    total = f"{dice} = {damage.total}" if len(damage.shown) > 1 else str(damage.total)
    rolled = f"{damage.count}d{damage.sides}"
    return _(
        "{dice}: {total}, against Toughness {toughness}",
        dice=rolled,
        total=total,
        toughness=damage.toughness,
    )


def check_result(check: Check) -> str:
    if check.critical:
        return _("critical failure")
    if check.successes < 2:
        return _("success") if check.successes else _("failure")
    return ngettext("success with {n} raise", "success with {n} raises", check.successes - 1)


def _throw(check: Check, throw: Throw) -> str:
    if throw.die is None:
        return _("best of d{sides} and wild die: {best}", sides=check.sides, best=throw.best)
    text = f"d{check.sides}: {_aced(throw.die, check.sides)}"
    if throw.wild is not None and check.wild_die:
        return _("{die}, wild die: {wild}", die=text, wild=_aced(throw.wild, check.wild_die))
    if throw.confirming is not None:
        return _("{die}, confirming d6: {confirming}", die=text, confirming=throw.confirming)
    return text


def _aced(shown: int, sides: int) -> str:
    return f"{shown} ({'+'.join(map(str, faces(shown, sides)))})" if shown > sides else str(shown)
