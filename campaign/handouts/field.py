"""The blocks that stand for a side's troops in the picture of the field."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

from campaign.base.i18n import N_, _
from campaign.battles.records import BattleRecord
from campaign.battles.seen import outcomes_of, troop_row, troops_led, typical
from campaign.handouts.records import Arm, Emblem, FieldBlock
from campaign.rules import labels
from campaign.rules.battle.aftermath import SideAftermath
from campaign.rules.battle.events import ManoeuvreRolled
from campaign.rules.battle.manoeuvres import suits
from campaign.rules.forces import Side, Troop, total_power
from campaign.rules.power import soldier_value
from campaign.rules.ruleset import Rules

ARMS: dict[Arm, str] = {
    "foot": N_("Foot"),
    "horse": N_("Horse"),
    "ranged": N_("Ranged troops"),
    "engines": N_("Siege engines"),
}
_MOST_BLOCKS = 8
# Where the words for an enemy's soldiers and for its losses are the same, they say no more.
_SHARE_OF_THE_SAME_WORDS = 0.5


def arm_of(rules: Rules, troop: Troop) -> Arm:
    tags = rules.tags_of(troop.type, troop.ranged)
    if "engine" in tags:
        return "engines"
    return "horse" if "cavalry" in tags else "ranged" if "ranged" in tags else "foot"


def blocks_of(
    battle: BattleRecord,
    side: Side,
    aftermath: SideAftermath | None,
    emblems: Mapping[str, Emblem],
    whole: Emblem,
    known: bool,
) -> list[FieldBlock]:
    """A block for each unit; if they are many, for each army. An enemy has one for each kind."""
    rules, force = battle.rules, battle.force(side)
    outcomes = outcomes_of(force, aftermath)
    groups = _groups(rules, force.troops, known)
    made = set(_manoeuvres(battle, side, [troops for _name, troops in groups], known))
    blocks = []
    for place, (name, troops) in enumerate(groups):
        row, armies = troop_row(name, troops, outcomes, known=True), {it.army for it in troops}
        soldiers, lost = int(row.soldiers), int(row.lost or 0)
        arms = Counter[Arm]()
        for troop in troops:
            arms[arm_of(rules, troop)] += troop.soldiers if known else 0
        if known:
            strength, share = float(total_power(troops)), lost / (soldiers or 1)
        else:
            value = soldier_value(rules, troops[0].type, troops[0].ranged)
            strength, share = typical(soldiers) * float(value), _share_in_words(soldiers, lost)
        block = FieldBlock(
            name=name,
            emblem=emblems.get(troops[0].army, whole) if known and len(armies) == 1 else whole,
            arms=[arm for arm, _soldiers in arms.most_common()],
            strength=strength,
            share_lost=share,
            manoeuvres={
                at: labels.manoeuvre_name(rules, key)
                for at, key in enumerate(rules.manoeuvres)
                if (place, key) in made
            },
        )
        blocks.append(block)
    return blocks


def _groups(rules: Rules, troops: Sequence[Troop], known: bool) -> list[tuple[str, list[Troop]]]:
    """The finest way to group them that gives few enough blocks."""
    ways: list[Callable[[Troop], tuple[str, Hashable]]] = []
    if known:
        ways.append(lambda it: (it.name, it.army))
    if known and len({it.army for it in troops}) > 1:
        ways.append(lambda it: (it.army, None))
    ways.append(lambda it: (labels.troop_kind(rules, it.type, it.ranged), None))
    ways.append(lambda it: (_(ARMS[arm_of(rules, it)]), None))
    if not known:  # The roster's order would hint at which units are older.
        troops = sorted(troops, key=lambda it: (it.type, it.ranged or ""))
    for way in ways:
        groups: dict[tuple[str, Hashable], list[Troop]] = {}
        for troop in troops:
            groups.setdefault(way(troop), []).append(troop)
        if len(groups) <= _MOST_BLOCKS:
            break
    return [(name, members) for (name, _army), members in groups.items()]


def _share_in_words(soldiers: int, lost: int) -> float:
    if soldiers == 1:  # Anyone can see whether the one dragon fell.
        return lost
    return min(typical(lost) / (typical(soldiers) or 1), _SHARE_OF_THE_SAME_WORDS)


def _manoeuvres(
    battle: BattleRecord, side: Side, groups: Sequence[Sequence[Troop]], known: bool
) -> Iterator[tuple[int, str]]:
    """Each with the place of its block. An enemy's goes to the first that could have made it."""
    rules = battle.rules
    for event in battle.events:
        if isinstance(event, ManoeuvreRolled) and event.side == side:
            led = troops_led(battle, event)
            types = {it.type for it in led}
            places = (
                place
                for place, troops in enumerate(groups)
                for it in troops
                if (it in led if known else it.type in types and suits(rules, it, event.manoeuvre))
            )
            if (place := next(places, None)) is not None:
                yield place, event.manoeuvre
