"""The sheet for a battle about to be played."""

from dataclasses import dataclass

from campaign.i18n import _, ngettext, signed
from campaign.records.handouts import TableHandout
from campaign.reports.report import Report, report_of
from campaign.rules.ruleset import Rules
from campaign.wording import labels
from campaign.wording.battle_tables import ReferenceTable, battle_tables


@dataclass(frozen=True, kw_only=True)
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
