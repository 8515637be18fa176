"""A side's conditions: those typed, those of a siege, and those that its members always bring."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from sqlmodel import col, select

from campaign.errors import Refusal
from campaign.i18n import _
from campaign.records.battle import Forces, Setup
from campaign.rules.battle.moves import ChangeCondition
from campaign.rules.battle.orders import displaces
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Condition, Force
from campaign.rules.notation import parse_condition
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.store.tables.roster import Army, Hero
from campaign.store.transaction import Reading
from campaign.store.war.clock import day_of
from campaign.text import clean_line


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
    tx: Reading, rules: Rules, setup: Setup, attacker: Force, defender: Force
) -> tuple[Force, Force]:
    """Adds what needs no typing: a siege's walls, then the standing conditions."""
    attacking = _standing(tx, rules, _owners_in(attacker))
    defending = [
        *_of_an_assault(tx, rules, setup, Forces(attacker, defender)),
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
        *tx.session.exec(select(Army).where(col(Army.uid).in_(uids)).order_by(col(Army.id))),
        *tx.session.exec(select(Hero).where(col(Hero.uid).in_(uids)).order_by(col(Hero.id))),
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


def _of_an_assault(tx: Reading, rules: Rules, setup: Setup, forces: Forces) -> list[Condition]:
    if tx.today is None:
        return []
    from campaign.store.war.siege_battles import Meeting, parts_in  # No sieges without a clock.

    parts = parts_in(tx, Meeting(forces, clean_line(setup.place), day_of(tx, setup.date)))
    names = (name for it in parts if it.role == "assault" for name in (it.siege.walls, "cornered"))
    return [parse_condition(rules, it) for it in names if it and it in rules.conditions]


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
