"""The battle report, and the sheet for a battle about to be played."""

from campaign.base.i18n import _, ngettext
from campaign.base.immutable import immutable
from campaign.base.language import signed
from campaign.handouts.records import BattleHandout, BattleView, Feat, TableHandout, UnitRow
from campaign.handouts.render.field import FieldPicture, field_picture
from campaign.handouts.render.report import Report, report_of
from campaign.house_rules.tables import ReferenceTable, battle_tables
from campaign.rules import labels
from campaign.rules.ruleset import Rules

_MOST_HEROES = 6
"""On the first page, unless more than these are the players'."""
_LETTERS_IN_A_LINE = 105
_LINES_OF_A_HEADING = 2


@immutable(kw_only=True)
class BattlePage(BattleView):
    field: FieldPicture
    heroes: list[Feat]
    other_heroes: list[Feat]
    """Those who are told of after the first page."""
    promotions: dict[str, list[UnitRow]]
    """By army."""
    lines: int
    """About how many the text of the first page takes. With more, it is set smaller."""


def battle_report(handout: BattleHandout) -> Report:
    battle = handout.battle
    known = [side for side in battle.sides if side.known]
    ours = [side for side in known if any(it.is_players for it in side.feats)] or known
    feats = sorted((it for side in ours for it in side.feats), key=lambda it: not it.is_players)
    heroes = [it for at, it in enumerate(feats) if it.is_players or at < _MOST_HEROES]
    promotions: dict[str, list[UnitRow]] = {}
    for unit in (unit for side in ours for unit in side.promotions):
        promotions.setdefault(unit.army, []).append(unit)
    page = BattlePage(
        **vars(battle),
        field=field_picture(battle.sides),
        heroes=heroes,
        other_heroes=[it for side in battle.sides for it in side.feats if it not in heroes],
        promotions=promotions,
        lines=_lines(battle, heroes, promotions),
    )
    return report_of(handout, "battle", battle.title, page)


def _lines(battle: BattleView, heroes: list[Feat], promotions: dict[str, list[UnitRow]]) -> int:
    paragraphs = [
        *(" ".join(it.text for it in told) for told in battle.story.paragraphs),
        *(f"{it.hero} {it.story}" for it in heroes),
        *(
            army + "".join(f"; {it.name} {it.quality_before} → {it.quality}" for it in units)
            for army, units in promotions.items()
        ),
    ]
    lines = sum(
        len(it) // _LETTERS_IN_A_LINE + 1 for text in paragraphs for it in text.splitlines()
    )
    return lines + _LINES_OF_A_HEADING * (bool(heroes) + bool(promotions))


@immutable(kw_only=True)
class TableSheet:
    view: TableHandout
    steps: list[tuple[str, str]]
    tables: list[ReferenceTable]
    effects: dict[str, str]
    """By a manoeuvre's name, for the players' cards."""


def table_report(handout: TableHandout) -> Report:
    rules = handout.rules
    sheet = TableSheet(
        view=handout, steps=_steps(rules), tables=battle_tables(rules), effects=_effects(rules)
    )
    return report_of(handout, "table", handout.title, sheet)


def _effects(rules: Rules) -> dict[str, str]:
    effects = {}
    for it in rules.manoeuvres.values():
        words = [f"{signed(it.success)} / {labels.help_text(it.affects, it.with_raise)}"]
        if it.counters:
            countered = labels.manoeuvre_name(rules, it.counters)
            words.append(_("counters {manoeuvre}", manoeuvre=countered))
        if it.risk:
            words.append(_("risk {risk}", risk=it.risk))
        effects[str(it.name)] = "; ".join(words)
    return effects


def _steps(rules: Rules) -> list[tuple[str, str]]:
    """A round in order, with what its tables leave unsaid."""
    steps = []
    if rules.leading.enabled:
        steps.append(
            (_("Manoeuvres"), _("Each leader rolls the unit's die, the attacker's first."))
        )
    heroes = _(
        "Each rolls with rank and {each} for each token ahead or behind, and takes a wound for "
        "each {step} of damage over Toughness.",
        each="±" + str(rules.heroes.token_modifier),
        step=rules.character.wound_step,
    )
    battle = _(
        "Both commanders roll, with the heroes' bonuses; the larger side adds {each} for each "
        "token of its lead.",
        each=signed(rules.battle.token_bonus),
    )
    return [
        *steps,
        (_("Heroes"), _("Each rolls Support.") if rules.support.enabled else heroes),
        (_("Battle"), battle),
        (_("Losses"), _("Both sides give up their tokens at once.")),
        (_("Morale"), _morale(rules)),
    ]


def _morale(rules: Rules) -> str:
    morale = rules.morale
    sentences = [
        ngettext(
            "A side that lost tokens rolls Spirit, at {each} for each one lost so far, and breaks "
            "under {target}.",
            "A side that lost tokens rolls Spirit, at {each} for every {n} lost so far, and breaks "
            "under {target}.",
            morale.tokens_per_penalty,
            each=signed(-morale.token_penalty),
            target=rules.dice.target,
        )
    ]
    if morale.after_percent_lost:
        sentences.append(_("No roll until {share}% are lost.", share=morale.after_percent_lost))
    if morale.roll_per_token:
        sentences.append(_("One roll for each token lost."))
    return " ".join(sentences)
