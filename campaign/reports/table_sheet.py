"""The sheet for a battle about to be played."""

from dataclasses import dataclass
from typing import NamedTuple

from campaign.i18n import _, signed
from campaign.records.handouts import TableHandout, lineup_of
from campaign.reports.forces import Host, force_secrets, host_of
from campaign.reports.report import Report, Secret, report_of, with_minus
from campaign.rules.battle import combat, engine
from campaign.rules.battle.state import State
from campaign.rules.dice import total_of
from campaign.rules.forces import SIDES, Fighter, Side, enemy_of, falls_at
from campaign.rules.ruleset import Rules
from campaign.wording import labels
from campaign.wording.arithmetic import modifier_list
from campaign.wording.reference import HeroOutcomeRow, hero_table


class Roll(NamedTuple):
    """A roll as it stands in the first round."""

    what: str
    dice: str
    total: str
    working: str


class HeroLine(NamedTuple):
    roll: Roll
    toughness: int
    wounds: int
    wound_boxes: int
    bennies: int


@dataclass(frozen=True, kw_only=True)
class TableHost(Host):
    rolls: list[Roll]
    bennies: int
    heroes: list[HeroLine]
    hero_names: list[str]


@dataclass(frozen=True, kw_only=True)
class TableSheet:
    place: str
    date: str
    hosts: list[TableHost]
    steps: list[tuple[str, str]]
    hero_table: list[HeroOutcomeRow]
    secrets: list[Secret]


def table_report(handout: TableHandout) -> Report:
    rules, opening = handout.rules, handout.opening
    state = engine.begin(rules, opening)
    known = handout.audience.sides_known(lineup_of(opening))
    sheet = TableSheet(
        place=handout.place,
        date=handout.date,
        hosts=[_host(state, side, side in known) for side in SIDES],
        steps=[(name, with_minus(text)) for name, text in _steps(rules)],
        hero_table=[it._replace(bonus=with_minus(it.bonus)) for it in hero_table(rules)],
        secrets=[it for side in known for it in force_secrets(handout, opening.force(side))],
    )
    title = handout.name or labels.matchup(opening.attacker.name, opening.defender.name)
    return report_of(handout, "table", title, sheet)


def _host(state: State, side: Side, known: bool) -> TableHost:
    rules, own, enemy = state.rules, state.side(side), state.side(enemy_of(side))
    commander = own.force.commander

    def roll(what: str, fighter: Fighter, sides: int, modifiers: combat.Modifiers) -> Roll:
        dice = f"d{sides}" + (f" | d{rules.dice.wild_die}" if fighter.wild_card else "")
        working = with_minus(", ".join(modifier_list(rules, modifiers)))
        return Roll(what, dice, with_minus(signed(total_of(modifiers))), working)

    def hero_line(hero: Fighter) -> HeroLine:
        skill, modifiers = (
            hero.fights_with,
            combat.hero_modifiers(rules, hero, own.tokens, enemy.tokens),
        )
        what = f"{hero.name} · {labels.skill_name(skill.name)}"
        return HeroLine(
            roll(what, hero, skill.trait.sides, modifiers),
            hero.toughness,
            hero.wounds,
            falls_at(rules, hero.wild_card),
            hero.bennies,
        )

    rolls = [
        roll(
            _("Battle"),
            commander,
            commander.battle.sides,
            combat.battle_modifiers(rules, own, enemy),
        ),
        roll(
            _("Morale"), commander, commander.spirit.sides, combat.morale_modifiers(rules, own, 0)
        ),
    ]
    return TableHost(
        **vars(host_of(rules, side, own.force, known=known, tokens=own.tokens)),
        rolls=rolls if known else [],
        bennies=commander.bennies if known else 0,
        heroes=[hero_line(hero) for hero in own.force.heroes if known],
        hero_names=[str(hero.name) for hero in own.force.heroes],
    )


def _steps(rules: Rules) -> list[tuple[str, str]]:
    """A round, with this campaign's own numbers."""
    heroes = _(
        "Each rolls a combat skill, with rank and {each} for each token ahead or behind, then "
        "takes damage: a wound for each {step} over Toughness.",
        each="±" + str(rules.heroes.token_modifier),
        step=rules.character.wound_step,
    )
    battle = _(
        "Both commanders roll, with the heroes' bonuses; the larger side adds {each} for each "
        "token of its lead.",
        each=signed(rules.battle.token_bonus),
    )
    losses = _(
        "A total of {target}, and each {step} more, costs the enemy {tokens}.",
        target=rules.dice.target,
        step=rules.dice.raise_step,
        tokens=labels.tokens(rules.battle.tokens_per_success),
    )
    morale = [
        _(
            "A side that lost tokens rolls Spirit, at {each} for each lost so far, and breaks "
            "under {target}.",
            each=signed(-rules.morale.token_penalty),
            target=rules.dice.target,
        )
    ]
    if share := rules.morale.after_percent_lost:
        morale.append(_("No roll until {share}% are lost.", share=share))
    if rules.morale.roll_per_token:
        morale.append(_("One roll for each token lost."))
    names = (_("Heroes"), _("Battle"), _("Losses"), _("Morale"))
    return list(zip(names, (heroes, battle, losses, " ".join(morale)), strict=True))
