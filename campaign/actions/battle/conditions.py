"""A side's conditions: those typed, those of a siege, and those that its members always bring."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from sqlmodel import col, select

from campaign.errors import Refusal, warn
from campaign.i18n import _
from campaign.rules.battle.orders import displaces
from campaign.rules.forces import Condition, Force
from campaign.rules.notation import parse_condition
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.store.tables.roster import Army, Hero
from campaign.store.transaction import Reading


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


def standing_conditions(
    tx: Reading, rules: Rules, uids: Iterable[str | None], walls: bool = False
) -> list[Condition]:
    """Those of these armies and heroes, the strongest first.

    An army's own `walls` count only for a defender, as the battle begins.
    """
    wanted = list(filter(None, uids))
    owners: list[Army | Hero] = [
        *tx.session.exec(select(Army).where(col(Army.uid).in_(wanted)).order_by(col(Army.id))),
        *tx.session.exec(select(Hero).where(col(Hero.uid).in_(wanted)).order_by(col(Hero.id))),
    ]
    found = (it for owner in owners for it in _brought_by(rules, owner) if walls or not it.power)
    return sorted(found, key=_strength, reverse=True)


def newcomers(present: Sequence[Condition], offered: Iterable[Condition]) -> list[Condition]:
    """Those that can be added. Of two that cannot stand together, the earlier stays."""
    added: list[Condition] = []
    for condition in offered:
        if not any(displaces(condition, it) for it in (*present, *added)):
            added.append(condition)
    return added


def with_conditions(force: Force, offered: Iterable[Condition]) -> Force:
    return replace(force, conditions=(*force.conditions, *newcomers(force.conditions, offered)))


def _brought_by(rules: Rules, owner: Army | Hero) -> Iterator[Condition]:
    for text in owner.conditions:
        try:
            yield replace(parse_condition(rules, text), owner=owner.uid)
        except Refusal:
            warn(
                _(
                    'The standing condition "{condition}" of {name} is not in the rules of this '
                    "battle, and was left out.",
                    condition=text,
                    name=owner.name,
                )
            )


def _strength(condition: Condition) -> tuple[float, int]:
    return float(condition.power or 0), condition.battle - condition.enemy_battle + condition.morale
