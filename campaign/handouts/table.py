"""What the sheet for a battle about to be played is made from."""

from collections.abc import Iterator
from dataclasses import replace

from campaign.base.i18n import _
from campaign.base.language import signed
from campaign.base.text import clean_line
from campaign.battles.records import Setup
from campaign.battles.setup import muster, rules_for
from campaign.handouts.audience import Knowledge, unknown_to_them
from campaign.handouts.records import (
    HeroAtTheTable,
    OpeningRoll,
    PlayerCard,
    Reader,
    TableHandout,
    UnitToLead,
    WaitingSide,
)
from campaign.handouts.sides import banner_emblem, secrets_of_forces, side_view
from campaign.members.names import with_uids
from campaign.members.show import field_label
from campaign.rules import labels
from campaign.rules.battle import combat, engine, manoeuvres
from campaign.rules.battle.arithmetic import modifier_list, tokens_working
from campaign.rules.battle.state import State
from campaign.rules.dice import total_of
from campaign.rules.forces import SIDES, Fighter, Side, Troop, enemy_of, falls_at
from campaign.rules.ruleset import Rules
from campaign.store.clock import date_label
from campaign.store.tables.roster import Hero
from campaign.store.transaction import Campaign, reading


def table_handout(
    campaign: Campaign, setup: Setup, reader: Reader = None, gm: bool = False
) -> TableHandout:
    with reading(campaign) as tx:
        knowledge = Knowledge(tx, reader, gm)
        rules, mustered = rules_for(tx, setup), muster(tx, setup)
        opening = mustered.opening
        known = knowledge.sides_in_opening(opening)
        if not known:
            name = knowledge.audience.name
            raise unknown_to_them(
                _("{reader} {reader:is|are} on neither side of this battle.", reader=name)
                if name
                else _("The players are on neither side of this battle.")
            )
        state = engine.begin(rules, opening)
        matchup = labels.matchup(opening.attacker.name, opening.defender.name)
        return TableHandout(
            campaign=tx.info.name,
            audience=knowledge.audience,
            secrets=secrets_of_forces(knowledge, map(opening.force, known)),
            rules=rules,
            title=clean_line(setup.name) or matchup,
            place=mustered.place,
            date=clean_line(setup.date) or date_label(tx, "", tx.today),
            sides=[_side(knowledge, state, side, side in known) for side in SIDES],
            opening_sum=tokens_working(rules, opening) if len(known) == len(SIDES) else [],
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
        cards=list(_cards(knowledge, state, side)) if known else [],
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


def _hero_line(state: State, side: Side, hero: Fighter) -> HeroAtTheTable:
    rules, own, enemy = state.rules, state.side(side), state.side(enemy_of(side))
    skill = hero.fights_with
    modifiers = combat.hero_modifiers(rules, hero, own.tokens, enemy.tokens)
    if rules.support.enabled:
        modifiers = combat.own_modifiers(rules, hero, skill.trait)
    return HeroAtTheTable(
        name=labels.character_name(hero.name),
        roll=_roll(rules, labels.skill_name(skill.name), hero, skill.trait.sides, modifiers),
        toughness=None if rules.support.enabled else hero.toughness,
        wounds=hero.wounds,
        wound_boxes=falls_at(rules, hero.wild_card),
        fatigue=hero.fatigue,
        fatigue_boxes=max(hero.fatigue, rules.support.most_fatigue * rules.support.enabled),
        bennies=hero.bennies,
    )


def _cards(knowledge: Knowledge, state: State, side: Side) -> Iterator[PlayerCard]:
    rules, force = state.rules, state.side(side).force
    small = manoeuvres.small_units(rules, force)
    players = [it for it in (force.commander, *force.heroes) if it.player and rules.leading.enabled]
    for hero in players:
        (sheet,) = with_uids(knowledge.tx, Hero, [hero.uid])
        texts = {it: getattr(sheet, it) for it in ("parry", "edges")}
        banner = next(it for it in force.armies if it.name == hero.army)
        units = [
            UnitToLead(
                name=troop.name,
                kind=labels.troop_kind(rules, troop.type, troop.ranged),
                die=_unit_die(rules, troop, troop in small),
                manoeuvres=[
                    labels.manoeuvre_name(rules, it)
                    for it in rules.manoeuvres
                    if manoeuvres.suits(rules, troop, it)
                ],
            )
            for troop in manoeuvres.large_enough(rules, force)
            if troop.army == hero.army
        ]
        yield PlayerCard(
            player=sheet.played_by,
            remarks=" · ".join(f"{field_label(key)}: {it}" for key, it in texts.items() if it),
            army=banner.name,
            emblem=banner_emblem(knowledge, banner),
            commands=hero is force.commander,
            hero=_hero_line(state, side, hero),
            units=units,
        )


def _unit_die(rules: Rules, troop: Troop, is_small: bool) -> str:
    die = rules.unit_die(troop.quality)
    return str(replace(die, bonus=die.bonus - rules.leading.small_penalty * is_small))


def _roll(
    rules: Rules, what: str, fighter: Fighter, sides: int, modifiers: combat.Modifiers
) -> OpeningRoll:
    dice = f"d{sides}" + (f" | d{rules.dice.wild_die}" if fighter.wild_card else "")
    working = ", ".join(modifier_list(rules, modifiers))
    return OpeningRoll(what, dice, signed(total_of(modifiers)), working)
