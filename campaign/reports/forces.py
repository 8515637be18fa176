"""One side of a battle, in full or as seen across the field."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from campaign.i18n import _
from campaign.records.handouts import Handout, Sighting
from campaign.reports.enemy_view import conditions_felt, count_seen
from campaign.reports.report import Secret, secrets_of, with_minus
from campaign.rules.battle.aftermath import SideAftermath
from campaign.rules.forces import Force, Side, Troop, total_power
from campaign.rules.ruleset import Rules
from campaign.wording import labels


@dataclass(frozen=True, kw_only=True)
class TroopRow:
    """A unit, or all the units of one kind. A count is in words where it is only roughly known."""

    name: str
    detail: str = ""
    soldiers: int | str
    power: Decimal | None
    lost: int | str | None
    left: int | None


@dataclass(frozen=True, kw_only=True)
class Host:
    side: Side
    role: str
    name: str
    known: bool
    """False for the enemy, of whom only what shows across the field is given."""
    armies: list[str]
    commander: str
    commander_sheet: str
    conditions: list[str]
    tokens: int
    total: TroopRow
    kinds: list[TroopRow]
    units: list[TroopRow]


def host_of(
    rules: Rules,
    side: Side,
    force: Force,
    *,
    known: bool,
    tokens: int,
    outcome: SideAftermath | None = None,
) -> Host:
    losses = losses_of(force, outcome)
    conditions = force.conditions if known else conditions_felt(force.conditions)
    return Host(
        side=side,
        role=labels.side_role(side),
        name=force.name,
        known=known,
        armies=[army.name for army in force.armies],
        commander=labels.character_name(force.commander.name),
        commander_sheet=with_minus(labels.commander_sheet(force.commander)) if known else "",
        conditions=[with_minus(labels.condition_in_full(rules, it)) for it in conditions],
        tokens=tokens,
        total=_row(_("Total"), "", force.troops, losses, known),
        kinds=troops_by_kind(rules, force.troops, losses, known),
        units=[
            _row(troop.name, _detail(rules, force, troop), [troop], losses, known)
            for troop in force.troops
            if known
        ],
    )


def losses_of(force: Force, outcome: SideAftermath | None) -> dict[Troop, int] | None:
    if outcome is None:
        return None
    lost = {unit.uid or (unit.army, unit.name): unit.lost for unit in outcome.units}
    return {it: lost.get(it.uid or (it.army, it.name), 0) for it in force.troops}


def troops_by_kind(
    rules: Rules, troops: Iterable[Troop], losses: dict[Troop, int] | None, known: bool
) -> list[TroopRow]:
    """In the rules' order, since the roster's would hint at which units are older."""
    kinds: dict[str, list[Troop]] = {}
    places = {type_id: place for place, type_id in enumerate(rules.types)}
    for troop in sorted(troops, key=lambda it: (places.get(it.type, 0), it.ranged or "")):
        kinds.setdefault(labels.troop_kind(rules, troop.type, troop.ranged), []).append(troop)
    return [_row(kind, "", alike, losses, known) for kind, alike in kinds.items()]


class Seen(NamedTuple):
    """An enemy army, as it left the field when last met."""

    name: str
    occasion: str
    leaders: list[str]
    kinds: list[TroopRow]
    total: TroopRow


def seen(sighting: Sighting) -> Seen:
    battle = sighting.battle
    lost = {unit.uid: unit.lost for unit in (battle.aftermath.units if battle.aftermath else ())}
    left = [replace(it, soldiers=it.soldiers - lost.get(it.uid, 0)) for it in sighting.troops]
    return Seen(
        name=sighting.name,
        occasion=" · ".join(filter(None, [labels.battle_title(battle), battle.date])),
        leaders=list(sighting.leaders),
        kinds=troops_by_kind(battle.rules, left, None, known=False),
        total=_row(_("Total"), "", left, None, known=False),
    )


def force_secrets(handout: Handout, force: Force) -> list[Secret]:
    return secrets_of(
        handout,
        [(army.uid, army.name) for army in force.armies]
        + [(hero.uid, hero.name) for hero in (force.commander, *force.heroes)]
        + [(troop.uid, troop.name) for troop in force.troops],
    )


def _detail(rules: Rules, force: Force, troop: Troop) -> str:
    army = [troop.army] if len(force.armies) > 1 else []
    kind = labels.troop_kind(rules, troop.type, troop.ranged)
    return " · ".join([*army, kind, labels.quality_name(rules, troop.quality)])


def _row(
    name: str, detail: str, troops: Sequence[Troop], losses: dict[Troop, int] | None, known: bool
) -> TroopRow:
    soldiers = sum(troop.soldiers for troop in troops)
    lost = None if losses is None else sum(losses[troop] for troop in troops)
    return TroopRow(
        name=name,
        detail=detail,
        soldiers=count_seen(soldiers, known),
        power=total_power(troops) if known else None,
        lost=None if lost is None else count_seen(lost, known),
        left=soldiers - lost if known and lost is not None else None,
    )
