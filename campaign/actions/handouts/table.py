"""What the sheet for a battle about to be played is made from."""

from campaign.actions.battle.setup import opening_for
from campaign.actions.handouts.audience import Knowledge
from campaign.actions.handouts.sides import secrets_of_forces, side_view
from campaign.errors import Refusal
from campaign.i18n import _, signed
from campaign.records.battle import Setup
from campaign.records.handouts import HeroLine, OpeningRoll, TableHandout, WaitingSide
from campaign.rules.battle import combat, engine
from campaign.rules.battle.state import State
from campaign.rules.dice import total_of
from campaign.rules.forces import SIDES, Fighter, Side, enemy_of, falls_at
from campaign.rules.ruleset import Rules
from campaign.store.file import Campaign
from campaign.store.transaction import reading
from campaign.store.war.clock import date_label
from campaign.text import clean_line
from campaign.wording import labels
from campaign.wording.arithmetic import modifier_list


def table_handout(
    campaign: Campaign, setup: Setup, reader: str | None = None, gm: bool = False
) -> TableHandout:
    with reading(campaign) as tx:
        knowledge = Knowledge(tx, reader, gm)
        rules, opening = tx.rules, opening_for(tx, setup, players_present=True)
        known = knowledge.sides_in_opening(opening)
        if not known:
            raise Refusal(
                _(
                    "{reader} {reader:is|are} on neither side of this battle. Give --for an army "
                    "that is, or leave it out.",
                    reader=knowledge.audience.name,
                )
            )
        state = engine.begin(rules, opening)
        matchup = labels.matchup(opening.attacker.name, opening.defender.name)
        return TableHandout(
            campaign=tx.info.name,
            audience=knowledge.audience,
            secrets=secrets_of_forces(knowledge, map(opening.force, known)),
            rules=rules,
            title=clean_line(setup.name) or matchup,
            place=clean_line(setup.place),
            date=clean_line(setup.date) or date_label(tx, "", tx.today),
            sides=[_side(knowledge, state, side, side in known) for side in SIDES],
            opening_sum=[],
        )


def _side(knowledge: Knowledge, state: State, side: Side, known: bool) -> WaitingSide:
    own = state.side(side)
    view = side_view(knowledge, state.rules, side, own.force, known=known, tokens=own.tokens)
    return WaitingSide(
        **vars(view),
        rolls=_commanders_rolls(state, side) if known else [],
        bennies=own.force.commander.bennies if known else 0,
        heroes=[_hero_line(state, side, hero) for hero in own.force.heroes if known],
        hero_names=[str(hero.name) for hero in own.force.heroes],
        cards=[],
    )


def _commanders_rolls(state: State, side: Side) -> list[OpeningRoll]:
    rules, own, enemy = state.rules, state.side(side), state.side(enemy_of(side))
    leader = own.force.commander
    battle = combat.battle_modifiers(rules, own, enemy)
    morale = combat.morale_modifiers(rules, own, 0)
    return [
        _roll(rules, _("Battle"), leader, leader.battle.sides, battle),
        _roll(rules, _("Morale"), leader, leader.spirit.sides, morale),
    ]


def _hero_line(state: State, side: Side, hero: Fighter) -> HeroLine:
    rules, own, enemy = state.rules, state.side(side), state.side(enemy_of(side))
    skill = hero.fights_with
    modifiers = combat.hero_modifiers(rules, hero, own.tokens, enemy.tokens)
    what = f"{hero.name} · {labels.skill_name(skill.name)}"
    return HeroLine(
        roll=_roll(rules, what, hero, skill.trait.sides, modifiers),
        toughness=hero.toughness,
        wounds=hero.wounds,
        wound_boxes=falls_at(rules, hero.wild_card),
        fatigue=hero.fatigue,
        fatigue_boxes=hero.fatigue,
        bennies=hero.bennies,
    )


def _roll(
    rules: Rules, what: str, fighter: Fighter, sides: int, modifiers: combat.Modifiers
) -> OpeningRoll:
    dice = f"d{sides}" + (f" | d{rules.dice.wild_die}" if fighter.wild_card else "")
    working = ", ".join(modifier_list(rules, modifiers))
    return OpeningRoll(what, dice, signed(total_of(modifiers)), working)
