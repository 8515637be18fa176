"""What is seen of the enemy across the field. The terminal and the handouts both hide with these.

`known` is the sides that the reader sees in full, or whether one side is among them.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from math import inf, sqrt
from typing import Any, Literal, NamedTuple

from campaign.base.i18n import N_, _
from campaign.base.immutable import immutable
from campaign.battles.records import BattleRecord
from campaign.battles.telling import Told, share_working, tell
from campaign.rules import labels
from campaign.rules.battle import events
from campaign.rules.battle.aftermath import SideAftermath, UnitOutcome
from campaign.rules.battle.events import Reinforced
from campaign.rules.forces import SIDES, Condition, Force, Side, Troop, total_power
from campaign.rules.ruleset import Rules

PassageKind = Literal["round", "roll", "damage", "losses", "order", "story", "end"]


@immutable(kw_only=True)
class TroopRow:
    """One unit, or several together. A count is in words where it is only roughly known."""

    name: str
    detail: str = ""
    soldiers: int | str
    power: Decimal | None
    lost: int | str | None
    left: int | None


class Passage(NamedTuple):
    kind: PassageKind
    sentence: str
    working: tuple[str, ...]
    side: Side | None
    total: int | None


Outcomes = Mapping[Troop, UnitOutcome | None] | None
"""None before the battle is decided."""
# Words, since a rounded figure would often be the exact one.
_ROUGHLY = (
    (1, N_("no one")),
    (12, N_("a handful")),
    (90, N_("dozens")),
    (400, N_("a few hundred")),
    (800, N_("several hundred")),
    (1_600, N_("about a thousand")),
    (4_000, N_("a few thousand")),
    (15_000, N_("several thousand")),
    (150_000, N_("tens of thousands")),
    (1_500_000, N_("hundreds of thousands")),
    (inf, N_("millions")),
)


def outcomes_of(force: Force, aftermath: SideAftermath | None) -> Outcomes:
    if aftermath is None:
        return None
    found = {unit.uid or (unit.army, unit.name): unit for unit in aftermath.units}
    return {it: found.get(it.uid or (it.army, it.name)) for it in force.troops}


def troops_by_kind(
    rules: Rules, troops: Iterable[Troop], outcomes: Outcomes, known: bool
) -> list[TroopRow]:
    """In the rules' order, since the roster's would hint at which units are older."""
    kinds: dict[str, list[Troop]] = {}
    places = {type_id: place for place, type_id in enumerate(rules.types)}
    for troop in sorted(troops, key=lambda it: (places.get(it.type, 0), it.type, it.ranged or "")):
        kinds.setdefault(labels.troop_kind(rules, troop.type, troop.ranged), []).append(troop)
    return [_kind_row(kind, alike, outcomes, known) for kind, alike in kinds.items()]


def _kind_row(kind: str, troops: Sequence[Troop], outcomes: Outcomes, known: bool) -> TroopRow:
    """Anyone can see that there is only one dragon."""
    row = troop_row(kind, troops, outcomes, known)
    if known or sum(it.soldiers for it in troops) != 1:
        return row
    one = _("one {kind}", kind=kind.lower())
    return replace(row, soldiers=one, lost=one if row.lost == roughly(1) else row.lost)


def troop_row(name: str, troops: Sequence[Troop], outcomes: Outcomes, known: bool) -> TroopRow:
    soldiers, lost = sum(troop.soldiers for troop in troops), None
    if outcomes is not None:
        lost = sum(outcome.lost for troop in troops if (outcome := outcomes.get(troop)))
    return TroopRow(
        name=name,
        soldiers=count_seen(soldiers, known),
        power=total_power(troops) if known else None,
        lost=None if lost is None else count_seen(lost, known),
        left=soldiers - lost if known and lost is not None else None,
    )


def roughly(soldiers: int) -> str:
    return _(next(words for below, words in _ROUGHLY if soldiers < below))


def typical(soldiers: int) -> float:
    """A count that stands for all those which have the same words."""
    limits = [below for below, _words in _ROUGHLY if below != inf]
    at = bisect_right(limits, soldiers)
    return at and sqrt(limits[at - 1] * limits[min(at, len(limits) - 1)])


def troops_led(battle: BattleRecord, event: events.ManoeuvreRolled) -> list[Troop]:
    """The unit that made the manoeuvre, unless a correction has left it out of the battle."""
    gone = (troop for it in battle.withdrawals for troop in it.troops)
    troops = (*battle.force(event.side).troops, *gone)
    return [it for it in troops if (it.army, it.name) == (event.unit_army, event.unit)]


def unit_seen(battle: BattleRecord, event: events.ManoeuvreRolled) -> str:
    """An enemy's unit is known only by its kind."""
    kinds = (labels.troop_kind(battle.rules, it.type, None) for it in troops_led(battle, event))
    return next(kinds, _("Troops")).lower()


def count_seen(soldiers: int, known: bool) -> int | str:
    return soldiers if known else roughly(soldiers)


def conditions_felt(conditions: Iterable[Condition]) -> list[Condition]:
    """Of the enemy's conditions, only walls and what touches our own rolls: never the plan."""
    felt = (it for it in conditions if it.enemy_battle or it.power)
    return [it if it.power else replace(it, battle=0, morale=0) for it in felt]


def share_seen(battle: BattleRecord, side: Side, known: Collection[Side]) -> str | None:
    """How the share that a side lost was reached."""
    if not battle.aftermath or battle.recorded or side not in known:
        return None
    own = battle.aftermath.side(side)
    # That ceiling is the enemy's power over the side's own, so it would give the power away.
    if own.share_limit == "enemy-power" and len(known) < len(SIDES):
        return None
    return share_working(battle.rules, own)


def passage(battle: BattleRecord, event: events.Event, known: Collection[Side]) -> Passage | None:
    """An event of a kind that EVENTS does not list is told only to those who know both sides."""
    kind, seen_from_afar = EVENTS.get(event.kind, ("order", _withheld))
    side = event.side if isinstance(event, events.OfSide) else None
    in_full = len(known) == len(SIDES) or (event.kind in EVENTS and side in known)
    if told := tell(battle, event) if in_full else seen_from_afar(battle, event):
        total = _total(event) if in_full or kind == "roll" else None
        return Passage(kind, told.sentence, told.working, side, total)
    return None


def _total(event: events.Event) -> int | None:
    if isinstance(event, events.DamageTaken):
        return event.total
    return event.check.total if isinstance(event, events.Checked) else None


def _withheld(_battle: BattleRecord, _event: events.Event) -> None:
    return None


def _without_dice(battle: BattleRecord, event: events.Event) -> Told:
    return Told(tell(battle, event).sentence)


def _harm(_battle: BattleRecord, damage: events.Harmed) -> Told:
    """Without the damage or the count of wounds, which together would give away Toughness."""
    if damage.incapacitated:
        return Told(_("{hero} falls, and is out of the battle!", hero=damage.who))
    if damage.wounds:
        return Told(_("{hero} is wounded.", hero=damage.who))
    return Told(_("{hero} comes through unhurt.", hero=damage.who))


def _reinforcements(battle: BattleRecord, event: Reinforced) -> Told:
    sentence = N_("Reinforcements for {side}: {army}, {roughly} strong, worth {tokens}.")
    if event.betrayal:
        sentence = N_(
            "Betrayal! {army} {army:goes|go} over to {side}, {roughly} strong, worth {tokens}."
        )
    told = _(
        sentence,
        side=battle.side_name(event.side, after_round=event.round),
        army=event.army.name,
        roughly=roughly(sum(troop.soldiers for troop in event.troops)),
        tokens=labels.tokens(event.change),
    )
    return Told(told)


def _manoeuvre(battle: BattleRecord, event: events.ManoeuvreRolled) -> Told:
    return _without_dice(battle, replace(event, unit=unit_seen(battle, event)))


def _condition(battle: BattleRecord, event: events.ConditionChanged) -> Told | None:
    felt = conditions_felt([event.condition])
    return tell(battle, replace(event, condition=felt[0])) if felt else None


def _tokens(battle: BattleRecord, event: events.TokensChanged) -> Told:
    """The tokens are on the table for all to see, but the reason is that side's affair."""
    return tell(battle, replace(event, reason=""))


def _rest(battle: BattleRecord, event: events.HeroOrdered) -> Told | None:
    return tell(battle, event) if event.resting else None


EVENTS: dict[str, tuple[PassageKind, Callable[[BattleRecord, Any], Told | None]]] = {
    "round": ("round", tell),
    "hero": ("roll", _without_dice),
    "damage": ("damage", _harm),
    "battle": ("roll", _without_dice),
    "losses": ("losses", tell),
    "points-unused": ("damage", _withheld),
    "morale": ("roll", _without_dice),
    "fought-on": ("losses", tell),
    "end": ("end", tell),
    "recovery": ("roll", _withheld),
    "condition": ("order", _condition),
    "hero-joined": ("order", tell),
    "hero-ordered": ("order", _rest),
    "tokens": ("order", _tokens),
    "reinforced": ("order", _reinforcements),
    "morale-overruled": ("order", tell),
    "story": ("story", tell),
    "losses-overruled": ("order", _withheld),
    "mission-waived": ("order", tell),
    "effect": ("damage", _without_dice),
    "bonus-taken": ("damage", _without_dice),
    "wounds": ("damage", _harm),
    "manoeuvre-ordered": ("order", _withheld),
    "manoeuvre": ("roll", _manoeuvre),
    "clash": ("losses", tell),
    "withdrew": ("order", tell),
    "commander": ("order", tell),
}
"""By an event's kind: how it is printed, and what is told of it across the field."""
