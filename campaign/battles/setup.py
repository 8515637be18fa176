"""From the GM's words to two forces: who takes the field, under whom, in what conditions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import combinations

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import listed
from campaign.base.text import clean_line
from campaign.battles.names import pick
from campaign.battles.records import Setup
from campaign.members import queries
from campaign.members.names import (
    army_or_faction,
    living_armies,
    members,
    no_army_or_faction,
    with_uids,
)
from campaign.rules.battle import engine
from campaign.rules.battle.moves import ChangeCondition
from campaign.rules.battle.orders import displaces
from campaign.rules.battle.state import State
from campaign.rules.forces import (
    SIDES,
    Banner,
    Character,
    Condition,
    Fighter,
    Force,
    Forces,
    Opening,
    Troop,
    is_incapacitated,
    stand_in,
)
from campaign.rules.notation import parse_condition, parse_passing_foe, split_foe
from campaign.rules.power import knows
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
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


@immutable()
class Muster:
    """Everyone who takes the field when the players are at the table."""

    opening: Opening
    place: str
    """As typed, or that of the siege."""
    sitting_out: tuple[Fighter, ...]
    """When the tool rolls every die: the players' heroes that the set-up does not name."""

    def without_players(self) -> Opening:
        attacker, defender = (
            replace(force, heroes=tuple(it for it in force.heroes if it not in self.sitting_out))
            for force in (self.opening.attacker, self.opening.defender)
        )
        return replace(self.opening, attacker=attacker, defender=defender)


def rules_for(tx: Reading, setup: Setup) -> Rules:
    """The campaign's, with the presets that the set-up asks for and its passing foes' types."""
    rules = tx.rules
    if setup.rules:
        from campaign.house_rules.actions import battle_rules  # Brings in the rules file's reader.

        rules = battle_rules(tx, setup.rules)
    for name in (setup.attacker, *setup.attacker_allies, setup.defender, *setup.defender_allies):
        rules = with_types_of(rules, name)[0]
    return rules


def with_types_of(rules: Rules, foe: str) -> tuple[Rules, str]:
    """The rules with any types that a passing foe brings, and its text as they can read it."""
    name, listing = split_foe(foe)
    if not name or "[" not in listing:
        return rules, foe
    from campaign.rules.own_words import valued_types, with_types  # Brings in the rules' shape.

    types, listing = valued_types(rules, listing)
    return with_types(rules, types), f"{name}:{listing}"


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
    place, walls = _place_and_walls(tx, setup, Forces(attacker, defender))
    attacker, defender = with_usual_conditions(tx, rules, walls, attacker, defender)
    opening = engine.deploy(rules, attacker, defender, counts_mission=not setup.no_mission)
    return Muster(
        replace(opening, siege_goes_on=setup.siege_goes_on),
        place,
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
            banner, troops, leader = parse_passing_foe(rules, with_types_of(rules, name)[1])
            heroes += [(0, leader)] if leader else []
            available.commanders += [leader] if leader else []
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
    record = queries.hero_record(rules, army, hero)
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
    if not knows(rules, queries.strength_of(unit)):
        raise _newer_than_the_battle(unit.name)
    return queries.troop_today(rules, army, unit)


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


def typed_conditions(rules: Rules, typed: Sequence[str]) -> tuple[Condition, ...]:
    conditions = tuple(dict.fromkeys(parse_condition(rules, text) for text in typed))
    for first, second in combinations(conditions, 2):
        if displaces(first, second):
            raise Refusal(
                _(
                    'A side cannot have both "{first}" and "{second}". Keep one.',
                    first=term_name(rules.conditions, first.name),
                    second=term_name(rules.conditions, second.name),
                )
            )
    return conditions


def with_usual_conditions(
    tx: Reading, rules: Rules, walls: Sequence[str], attacker: Force, defender: Force
) -> tuple[Force, Force]:
    """Adds what needs no typing: a siege's walls, then the standing conditions."""
    attacking = _standing(tx, rules, _owners_in(attacker))
    defending = [
        *(parse_condition(rules, it) for it in walls if it in rules.conditions),
        *_standing(tx, rules, _owners_in(defender)),
    ]
    return _with(attacker, attacking), _with(defender, defending)


def after_arrivals(tx: Reading, before: State, state: State) -> Iterator[ChangeCondition]:
    """The orders that bring in the standing conditions of new armies or a new commander."""
    for side in SIDES:
        was, force = before.side(side).force, state.side(side).force
        owners = _owners_in(force)
        if owners == _owners_in(was):
            continue
        # One that the GM has lifted stays lifted. One that an ally's had hidden now counts.
        gone = [it for it in was.conditions if it not in force.conditions]
        offered = (
            it
            for it in _standing(tx, state.rules, owners)
            if it.owner not in _owners_in(was) or any(displaces(it, old) for old in gone)
        )
        added = _fitting_in(force.conditions, offered)
        yield from (ChangeCondition(side, it, "set") for it in added)


def _owners_in(force: Force) -> set[str]:
    """The uids of those whose standing conditions count: its armies, and its commander."""
    return {it.uid for group in (force.armies, [force.commander]) for it in group if it.uid}


def _standing(tx: Reading, rules: Rules, uids: set[str]) -> list[Condition]:
    """Those of these armies and heroes, the strongest first."""
    owners: list[Army | Hero] = [
        *with_uids(tx, Army, uids),
        *with_uids(tx, Hero, uids),
    ]
    found = (it for owner in owners for it in _brought_by(tx, rules, owner))
    return sorted(found, key=_strength, reverse=True)


def _fitting_in(present: Sequence[Condition], offered: Iterable[Condition]) -> list[Condition]:
    """Those that can be added. Of two that cannot stand together, the earlier stays."""
    added: list[Condition] = []
    for condition in offered:
        if not any(displaces(condition, it) for it in (*present, *added)):
            added.append(condition)
    return added


def _with(force: Force, offered: Iterable[Condition]) -> Force:
    return replace(force, conditions=(*force.conditions, *_fitting_in(force.conditions, offered)))


def _place_and_walls(tx: Reading, setup: Setup, forces: Forces) -> tuple[str, list[str]]:
    if not any_siege_is_open(tx):
        return clean_line(setup.place), []
    from campaign.battles.sieges import place_and_walls

    return place_and_walls(tx, setup, forces)


def any_siege_is_open(tx: Reading) -> bool:
    """Without one, a battle does not wait for the sieges' tables and code to load."""
    return bool(tx.connection.execute("SELECT 1 FROM siege WHERE state = 'open'").fetchall())


def _brought_by(tx: Reading, rules: Rules, owner: Army | Hero) -> Iterator[Condition]:
    for text in owner.conditions:
        if text in tx.rules.conditions and text not in rules.conditions:
            # It was added to the rules after this battle began, so it comes with its own name.
            name = str(tx.rules.conditions[text].name)
            condition = replace(parse_condition(tx.rules, text), name=name, custom=True)
        else:
            condition = parse_condition(rules, text)
        yield replace(condition, owner=owner.uid)


def _strength(condition: Condition) -> int:
    return condition.battle - condition.enemy_battle + condition.morale
