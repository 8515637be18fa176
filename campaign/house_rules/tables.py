"""The tables of the way of fighting that is in use, as text for the terminal and the handouts."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from campaign.base.i18n import N_, _, ngettext, pgettext
from campaign.base.language import alternatives, number, signed
from campaign.rules import labels
from campaign.rules.ruleset import LeadingRules, Manoeuvre, Rules
from campaign.rules.terms import term_name

HERO_RESULTS = {
    "failure": N_("failure"),
    "success": N_("success"),
    "one_raise": N_("one raise"),
    "two_raises": N_("two raises or more"),
}
_TAGS = {
    "cavalry": N_("cavalry"),
    "infantry": N_("infantry"),
    "light": N_("light troops"),
    "irregular": N_("irregulars"),
    "engine": N_("engines"),
    "ranged": N_("ranged troops"),
}
_NOTHING = "—"
_RAISES_SHOWN = 3


class ReferenceTable(NamedTuple):
    key: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def battle_tables(rules: Rules) -> list[ReferenceTable]:
    tables = [clash(rules), heroes(rules)]
    if rules.support.enabled:
        tables.append(effects(rules))
    if rules.leading.enabled:
        tables += [manoeuvres(rules), unit_dice(rules)]
    return [it for it in (*tables, pace(rules)) if it.rows]


def clash(rules: Rules) -> ReferenceTable:
    return _opposed(rules) if rules.opposed.enabled else _separate(rules)


def heroes(rules: Rules) -> ReferenceTable:
    return _support(rules) if rules.support.enabled else _fray(rules)


def effects(rules: Rules) -> ReferenceTable:
    count, sides = rules.support.effect_dice, rules.support.effect_die
    totals: dict[str, list[int]] = {}
    for total in range(count, count * sides + 1):
        totals.setdefault(rules.effect_for(total), []).append(total)
    rows = [
        (span(rolled[0], rolled[-1]), str(it.name), labels.help_text(it.affects, it.amount))
        for key, rolled in totals.items()
        if (it := rules.effects[key])
    ]
    columns = (f"{count}d{sides}", _("Name"), _("Effect"))
    return ReferenceTable(
        "effects", _("Battle effects"), columns, rows, [_("These dice do not ace.")]
    )


def manoeuvres(rules: Rules) -> ReferenceTable:
    leading = rules.leading
    notes = [
        _(
            "The leader rolls the unit's die and takes no damage. A manoeuvre that the enemy "
            "counters is rolled at {penalty}.",
            penalty=signed(-leading.countered_penalty),
        ),
        " ".join(_who_is_led(leading)),
        _(
            "Risk adds to the unit's share of the losses, ×{factor} if the roll fails.",
            factor=leading.failure_risk,
        ),
    ]
    if leading.saved_per_point:
        saving = _(
            "Each point past the limit, or for a morale roll that is not made, saves {each}% of "
            "the side's losses, up to {most}%.",
            each=leading.saved_per_point,
            most=leading.most_saved,
        )
        notes.append(saving)
    columns = (_("Manoeuvre"), _("For"), _("Success / raise"), _("Counters"), _("Risk"))
    rows = [_manoeuvre(rules, it) for it in rules.manoeuvres.values()]
    return ReferenceTable("manoeuvres", _("Manoeuvres"), columns, rows, notes)


def _who_is_led(leading: LeadingRules) -> Iterator[str]:
    if share := leading.least_power_percent:
        yield _("A unit needs {share}% of its army's power, unless it is of engines.", share=share)
    if leading.small_penalty:
        yield _(
            "A unit under {share}% of its army's power rolls at {penalty}, engines aside.",
            share=leading.small_percent,
            penalty=signed(-leading.small_penalty),
        )
    if leading.repeat_penalty:
        yield _(
            "A manoeuvre that the side has already ordered this round rolls at {penalty}.",
            penalty=signed(-leading.repeat_penalty),
        )
    if rest := leading.rest_rounds:
        yield ngettext(
            "A unit then rests for {n} round.", "A unit then rests for {n} rounds.", rest
        )
    if behind := leading.second_unit_at:
        yield ngettext(
            "Against {n} more leader, the commander may lead two units.",
            "Against {n} more leaders, the commander may lead two units.",
            behind,
        )


def unit_dice(rules: Rules) -> ReferenceTable:
    rows = [
        (str(rules.qualities[it].name), str(rules.unit_die(it))) for it in rules.rising_qualities
    ]
    return ReferenceTable("unit-dice", _("A unit's die"), (_("Quality"), _("Die")), rows)


def pace(rules: Rules) -> ReferenceTable:
    """Only the rules that make a battle longer than usual have a row."""
    battle, morale, losses = rules.battle, rules.morale, rules.aftermath.losses_percent
    penalty = signed(-morale.token_penalty)
    rows = (
        (_("Most tokens that a Battle roll takes"), "{}", battle.most_tokens_taken, None),
        (_("Most that a lead in tokens adds"), "+{}", battle.most_token_bonus, None),
        (_("Most that heroes and manoeuvres change a roll"), "±{}", battle.most_help, None),
        (_("Tokens lost before morale is rolled"), "{}%", morale.after_percent_lost, 0),
        (
            _("Tokens lost for each {penalty} to morale", penalty=penalty),
            *("{}", morale.tokens_per_penalty, 1),
        ),
        (_("Soldiers lost, of the usual number"), "{}%", losses, 100),
    )
    shown = [(rule, form.format(value)) for rule, form, value, usual in rows if value != usual]
    return ReferenceTable("pace", pgettext("battle", "Pace"), (_("Rule"), _("Value")), shown)


def span(lowest: int, highest: int) -> str:
    return "–".join(dict.fromkeys((number(lowest), number(highest))))


def tag_names(tags: Iterable[str]) -> list[str]:
    return [_(_TAGS[tag]) if tag in _TAGS else tag for tag in tags]


def _separate(rules: Rules) -> ReferenceTable:
    target, step, most = rules.dice.target, rules.dice.raise_step, rules.battle.most_tokens_taken
    rows = [(_("under {target}", target=target), _NOTHING)]
    for raises in range(_RAISES_SHOWN):
        lowest, tokens = target + raises * step, (raises + 1) * rules.battle.tokens_per_success
        if most and tokens >= most:
            rows.append((_("{count} or more", count=lowest), labels.tokens(most)))
            break
        rows.append((span(lowest, lowest + step - 1), labels.tokens(tokens)))
    else:
        rows.append(("…", "…"))
    note = _("Both commanders roll Battle, and each takes tokens from the other.")
    columns = (_("Total"), _("The enemy loses"))
    return ReferenceTable("clash", _("The Battle roll"), columns, rows, [note])


def _opposed(rules: Rules) -> ReferenceTable:
    it, most = rules.opposed, rules.battle.most_tokens_taken

    def row(margin: str, result: str, *losses: int) -> tuple[str, ...]:
        return (margin, result, *(number(min(lost, most or lost)) for lost in losses))

    marginal = (it.marginal.winner_loses, it.marginal.loser_loses)
    victory = (it.victory.winner_loses, it.victory.loser_loses)
    rows = [row("0", _("draw"), it.draw_loses, it.draw_loses)]
    if it.victory_margin > 1:
        rows.append(row(span(1, it.victory_margin - 1), _("marginal victory"), *marginal))
    rows.append(row(_("{count} or more", count=it.victory_margin), _("victory"), *victory))
    note = _(
        "Both commanders roll Battle, and the totals are compared. A critical failure counts as "
        "the 1 that it shows."
    )
    if rules.critical_reroll_stands:
        note += " " + _("A critical failure on a Benny's reroll stands.")
    columns = (_("Margin"), _("Result"), _("The winner loses"), _("The loser loses"))
    return ReferenceTable("clash", _("The opposed Battle roll"), columns, rows, [note])


def _fray(rules: Rules) -> ReferenceTable:
    rows = []
    for key, name in HERO_RESULTS.items():
        it = getattr(rules.heroes, key)
        damage = f"{it.damage}d{rules.heroes.damage_die}" if it.damage else _NOTHING
        rows.append((_(name), signed(it.bonus), damage))
    note = _("Each round a hero rolls a combat skill, modified by rank and by the lead in tokens.")
    columns = (_("Result"), _("To the Battle roll"), _("Damage taken"))
    return ReferenceTable("heroes", _("Heroes"), columns, rows, [note])


def _support(rules: Rules) -> ReferenceTable:
    it = rules.support
    die = f"d{it.critical_die}" + (signed(it.critical_wounds) if it.critical_wounds else "")
    tired = labels.fatigue(it.success_fatigue)
    choice = _(
        "a battle effect, or {bonus} if the player prefers",
        bonus=labels.help_text("battle", it.raise_bonus),
    )
    rows = [
        (_("critical failure"), _("a battle effect"), _("{dice} wounds", dice=die)),
        (_("failure"), _NOTHING, labels.wounds(it.failure_wounds)),
        (_("success"), labels.help_text("battle", it.success_bonus), tired),
        (_("raise"), choice, _NOTHING),
    ]
    notes = [
        _("Each round a hero rolls any fitting skill. Rank, tokens and Toughness play no part."),
        _(
            "The heroes together add at most {bonus} to their side's Battle.",
            bonus=signed(it.most_bonus),
        ),
        _(
            "Each level of Fatigue is {penalty} to trait rolls; battle gives at most {most}.",
            penalty=signed(-rules.dice.fatigue_penalty),
            most=it.most_fatigue,
        ),
    ]
    if rules.character.fatigue_falls <= it.most_fatigue:
        tiring = labels.fatigue(rules.character.fatigue_falls)
        notes.append(_("A hero with {fatigue} is incapacitated.", fatigue=tiring))
    columns = (_("Result"), _("The side gets"), _("The hero gets"))
    return ReferenceTable("heroes", _("Support"), columns, rows, notes)


def _manoeuvre(rules: Rules, it: Manoeuvre) -> tuple[str, ...]:
    return (
        str(it.name),
        alternatives(tag_names(it.needs)) or _("any unit"),
        f"{signed(it.success)} / {labels.help_text(it.affects, it.with_raise)}",
        term_name(rules.manoeuvres, it.counters) if it.counters else _NOTHING,
        number(it.risk),
    )
