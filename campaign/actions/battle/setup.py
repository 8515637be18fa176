"""From the GM's words to two forces: who takes the field, under whom, in what conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace

from campaign.actions.battle.conditions import typed_conditions, with_usual_conditions
from campaign.actions.battle.names import pick
from campaign.errors import Refusal
from campaign.i18n import _, listed
from campaign.records.battle import Setup
from campaign.rules.battle import engine
from campaign.rules.forces import (
    Banner,
    Character,
    Fighter,
    Force,
    Opening,
    Troop,
    is_incapacitated,
    stand_in,
)
from campaign.rules.notation import parse_passing_foe
from campaign.rules.power import knows
from campaign.rules.ruleset import Rules
from campaign.store import roster
from campaign.store.names import army_or_faction, living_armies, members, no_army_or_faction
from campaign.store.tables.roster import Army, Hero, Unit
from campaign.store.transaction import Reading


@dataclass
class Available:
    """Everyone that one side could bring."""

    names: list[str] = field(default_factory=list)
    banners: list[Banner] = field(default_factory=list)
    troops: list[Troop] = field(default_factory=list)
    heroes: list[Fighter] = field(default_factory=list)
    commanders: list[Fighter] = field(default_factory=list)
    """Each army's own commander, the leading army's first."""


@dataclass(frozen=True)
class Muster:
    """Everyone who takes the field when the players are at the table."""

    opening: Opening
    sitting_out: tuple[Fighter, ...]
    """When the tool rolls every die: the players' heroes that the set-up does not name."""

    def without_players(self) -> Opening:
        attacker, defender = (
            replace(force, heroes=tuple(it for it in force.heroes if it not in self.sitting_out))
            for force in (self.opening.attacker, self.opening.defender)
        )
        return replace(self.opening, attacker=attacker, defender=defender)


def rules_for(tx: Reading, setup: Setup) -> Rules:
    """The campaign's, with any presets that the set-up asks for."""
    if not setup.rules:
        return tx.rules
    from campaign.actions.house_rules import battle_rules  # Brings in the rules file's reader.

    return battle_rules(tx, setup.rules)


def muster(tx: Reading, setup: Setup) -> Muster:
    rules = rules_for(tx, setup)
    sides = (
        gather(tx, rules, [setup.attacker, *setup.attacker_allies]),
        gather(tx, rules, [setup.defender, *setup.defender_allies]),
    )
    for banner in sides[0].banners:
        if banner.uid and banner in sides[1].banners:
            raise against_itself(banner)
    heroes = [hero for available in sides for hero in available.heroes]
    everyone: list[Troop | Fighter] = [*sides[0].troops, *sides[1].troops, *heroes]
    left_out = [pick(everyone, name, tx) for name in setup.without]
    commanders = [check_fit(rules, pick(heroes, name, tx), left_out) for name in setup.commanders]
    invited = [check_fit(rules, pick(heroes, name, tx), left_out) for name in setup.with_heroes]

    def force(available: Available, conditions: Sequence[str]) -> Force:
        fit = [
            it for it in available.heroes if it not in left_out and not is_incapacitated(rules, it)
        ]
        commander = _commander(rules, available, fit, commanders)
        return Force(
            name=" + ".join(available.names),
            armies=tuple(available.banners),
            troops=tuple(it for it in available.troops if it.soldiers and it not in left_out),
            commander=commander,
            heroes=tuple(hero for hero in fit if hero is not commander),
            conditions=typed_conditions(rules, conditions),
        )

    attacker = force(sides[0], setup.attacker_conditions)
    defender = force(sides[1], setup.defender_conditions)
    attacker, defender = with_usual_conditions(tx, rules, setup, attacker, defender)
    opening = engine.deploy(rules, attacker, defender, counts_mission=not setup.no_mission)
    return Muster(
        replace(opening, siege_goes_on=setup.siege_goes_on),
        tuple(it for it in attacker.heroes + defender.heroes if it.player and it not in invited),
    )


def against_itself(army: Banner) -> Refusal:
    return Refusal(
        _("{army} cannot fight against {army:itself|themselves}. Choose one side.", army=army.name)
    )


def gather(tx: Reading, rules: Rules, names: Sequence[str]) -> Available:
    """Each name is an army, a faction or a passing foe. `rules` are the battle's own."""
    available = Available()
    heroes: list[tuple[int, Fighter]] = []
    for name in names:
        title, armies = _armies_called(tx, name)
        if not armies:
            banner, troops = parse_passing_foe(rules, name)
            available.names.append(banner.name)
            available.banners.append(banner)
            available.troops += troops
        elif fresh := [army for army in armies if _banner(army) not in available.banners]:
            available.names.append(title)
            for army in fresh:
                available.banners.append(_banner(army))
                available.troops += (_troop(rules, army, it) for it in members(tx, Unit, army))
                for hero in active_heroes(tx, army):
                    fighter = fighter_of(rules, army, hero)
                    heroes.append((hero.id, fighter))
                    available.commanders += [fighter] if hero.commander else []
    available.heroes = [fighter for _id, fighter in sorted(heroes, key=lambda pair: pair[0])]
    return available


def active_heroes(tx: Reading, army: Army | None = None) -> list[Hero]:
    """The captive, the dead and the retired take no field."""
    return [hero for hero in members(tx, Hero, army) if hero.state == "active"]


def fighter_of(rules: Rules, army: Army, hero: Hero) -> Fighter:
    if hero.rank not in rules.ranks:
        raise _newer_than_the_battle(hero.name)
    record = roster.hero_record(rules, army, hero)
    sheet = {it.name: getattr(record, it.name) for it in fields(Character)}
    return Fighter(**sheet, uid=hero.uid, army=army.name, name=hero.name, player=hero.player)


def _newer_than_the_battle(name: str) -> Refusal:
    return Refusal(
        _(
            "{name} depends on a house rule made after this battle began. Give the side tokens "
            "instead: campaign battle tokens",
            name=name,
        )
    )


def _armies_called(tx: Reading, name: str) -> tuple[str, list[Army]]:
    """No armies means a passing foe."""
    title, called = army_or_faction(tx, name)
    if called or ":" in name:
        return title, called
    way_out = _(
        'See them with "campaign army list", or type a passing foe: "Bandits: 300 light infantry".'
    )
    raise no_army_or_faction(living_armies(tx), name, way_out)


def _banner(army: Army) -> Banner:
    return Banner(uid=army.uid, name=army.name, faction=army.faction)


def _troop(rules: Rules, army: Army, unit: Unit) -> Troop:
    if not knows(rules, roster.strength_of(unit)):
        raise _newer_than_the_battle(unit.name)
    return roster.troop_today(rules, army, unit)


def check_fit(rules: Rules, hero: Fighter, left_out: Sequence[Troop | Fighter] = ()) -> Fighter:
    if is_incapacitated(rules, hero):
        raise Refusal(
            _(
                "{name} is incapacitated. Heal the wounds or Fatigue first: campaign hero heal",
                name=hero.name,
            )
        )
    if hero in left_out:
        raise Refusal(_("{name} is both chosen and left out. Drop one of the two.", name=hero.name))
    return hero


def _commander(
    rules: Rules, available: Available, fit: list[Fighter], chosen: list[Fighter]
) -> Fighter:
    own = [hero for hero in fit if hero in chosen]
    if len(own) > 1:
        raise Refusal(
            _(
                "A side has one commander, and {names} are on the same side. Name only one.",
                names=listed(str(hero.name) for hero in own),
            )
        )
    return next((hero for hero in own + available.commanders if hero in fit), stand_in(rules))
