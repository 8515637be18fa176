"""The arithmetic of a roll, laid out so that anyone at the table can check it."""

from decimal import ROUND_DOWN, Decimal

from campaign.base.i18n import N_, _, ngettext
from campaign.base.language import number, signed
from campaign.rules.battle.events import ClashDecided, DamageTaken, EffectRolled, Harmed
from campaign.rules.battle.state import opening_power
from campaign.rules.dice import Check, Modifier, Throw, faces, total_of
from campaign.rules.forces import SIDES, Opening
from campaign.rules.power import tokens_worth
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name

_SOURCES = {
    "trait": N_("own modifier"),
    "wounds": N_("wounds"),
    "fatigue": N_("Fatigue"),
    "tokens-lost": N_("tokens lost"),
    "countered": N_("countered"),
    "repeated": N_("already ordered"),
    "small": N_("small unit"),
    "limit": N_("over the limit"),
}
# The table of the rules in which a modifier's name is an id.
_TABLES = {
    "quality": "qualities",
    "effect": "effects",
    "manoeuvre": "manoeuvres",
    "condition": "conditions",
}


def modifier_name(rules: Rules, modifier: Modifier) -> str:
    source, name = modifier.source, modifier.name or ""
    if table := _TABLES.get(source.removeprefix("enemy-")):
        name = term_name(getattr(rules, table), name)
        return name if source in _TABLES else _("{condition} (enemy's)", condition=name)
    if source == "tokens":
        return _("tokens ahead") if modifier.value > 0 else _("tokens behind")
    if source == "rank":
        return _("{rank} rank", rank=term_name(rules.ranks, name))
    return _(_SOURCES[source]) if source in _SOURCES else name


def modifier_list(rules: Rules, modifiers: tuple[Modifier, ...]) -> list[str]:
    # The space after the sign does not break, so a wrapped line keeps a number with its name.
    return [f"{signed(it.value)}\u00a0{modifier_name(rules, it)}" for it in modifiers]


def check_working(rules: Rules, check: Check) -> str:
    """`d8: 11 (8+3), wild die: 3 → 11, +3 tokens ahead = 14`."""
    first, *rerolls = (_throw(check, throw) for throw in check.throws)
    dice = "; ".join([first, *(_("Benny: {dice}", dice=again) for again in rerolls)])
    best = check.total - total_of(check.modifiers)
    if not check.modifiers and not rerolls and check.throws[0].die is None:
        return dice  # It is the one number that was typed.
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


def harm_working(rules: Rules, harm: Harmed) -> tuple[str, ...]:
    lines = []
    if isinstance(harm, DamageTaken):
        lines.append(damage_working(harm))
    elif harm.die is not None:
        sides, more = rules.support.critical_die, rules.support.critical_wounds
        lines.append(f"d{sides}{signed(more)}: {harm.die} + {more} =\u00a0{harm.die + more}")
    if harm.soak:
        lines.append(_("Vigor, {working}", working=check_working(rules, harm.soak)))
    return tuple(lines)


def effect_working(rules: Rules, effect: EffectRolled) -> str:
    added = f"{' + '.join(map(str, effect.shown))} = " if len(effect.shown) > 1 else ""
    return f"{rules.support.effect_dice}d{rules.support.effect_die}: {added}{effect.total}"


def clash_working(clash: ClashDecided) -> str:
    low, high = sorted((clash.attacker_total, clash.defender_total))
    return _("{high} against {low}, a margin of {margin}", high=high, low=low, margin=high - low)


def tokens_working(rules: Rules, opening: Opening) -> list[str]:
    """The sums behind the opening tokens: the walls, if any, and then the weaker side's share."""
    lines = []
    powers = {side: opening_power(opening.force(side)) for side in SIDES}
    if (walls := opening.defender.walls) and walls.power:
        lines.append(
            _(
                "{walls}: power {power} × {factor} = {total}",
                walls=term_name(rules.conditions, walls.name),
                power=opening.defender.power,
                factor=walls.power,
                total=powers["defender"],
            )
        )
    weaker, stronger = sorted(SIDES, key=powers.__getitem__)
    if powers[weaker] == powers[stronger]:
        return [*lines, _("Equal power, so each side gets {tokens}", tokens=rules.tokens)]
    exact = rules.tokens * powers[weaker] / powers[stronger]
    # Cut short and not rounded, or 6.499 would read as 6.5 and seem to round the wrong way.
    shown = exact.quantize(Decimal("0.01"), ROUND_DOWN)
    share = f"{rules.tokens} × {number(powers[weaker])} ÷ {number(powers[stronger])} = "
    share += number(shown) + ("" if shown == exact else "…")
    tokens = opening.tokens(weaker)
    if tokens > tokens_worth(rules, powers[weaker], powers[stronger]):
        share = _("{sum}, raised to the minimum of {tokens}", sum=share, tokens=tokens)
    elif tokens != exact:
        share = _("{sum}, rounded to {tokens}", sum=share, tokens=tokens)
    side = opening.force(weaker).name
    return [*lines, _("Tokens of {side}, the weaker side: {sum}", side=side, sum=share)]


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
