"""A day of a siege."""

from collections.abc import Sequence
from typing import Any

from campaign.rules.dice import Modifier
from campaign.rules.forces import Fighter, is_incapacitated, stand_in
from campaign.rules.ruleset import Rules
from campaign.rules.war.happenings import Kind
from campaign.rules.war.world import World, WorldArmy, WorldSiege


def engine_bonus(rules: Rules, engines: int) -> int:
    return min(engines // rules.siege.engines_per_bonus, rules.siege.most_engine_bonus)


def weaker_walls(rules: Rules, walls: str) -> str | None:
    """One step down. None is a breach."""
    steps = rules.walls
    return steps[steps.index(walls) - 1] if walls in steps[1:] else None


def besiege(world: World, siege: WorldSiege) -> None:
    rules = world.rules.siege
    siege.days += 1
    if siege.food:
        siege.food -= 1
        if not siege.food:
            world.tell("last-food", needs_gm=True, **_about_garrison(siege))
    if siege.days % rules.every_days == 0:
        _bombard(world, siege)
        _thin(world, siege, siege.besiegers, "sickness", rules.sickness_percent)
        if not siege.food:
            _starve(world, siege)
    # House rules can make a side melt away. The siege then lifts, before another day is played.
    for side in (siege.besiegers, siege.garrison):
        world.must_stop |= not any(unit.soldiers for army in side for unit in army.units)


def _bombard(world: World, siege: WorldSiege) -> None:
    engines = sum(it.soldiers for army in siege.besiegers for it in army.units if it.is_engine)
    if not engines or not siege.walls:
        return
    commander = _commander(world.rules, siege.besiegers)
    bonus = Modifier("condition", engine_bonus(world.rules, engines), "engines")
    check = world.roll(f"besieger {siege.number}", commander, commander.battle, bonus)
    kind: Kind = "bombardment"
    if check.successes > 1:
        siege.walls = weaker_walls(world.rules, siege.walls)
        kind = "walls" if siege.walls else "breach"
    who = commander.name or ""
    world.tell(kind, kind == "breach", who=who, check=check, **_about_garrison(siege))


def _starve(world: World, siege: WorldSiege) -> None:
    rules = world.rules.siege
    siege.hungry_weeks += 1
    _thin(world, siege, siege.garrison, "hunger", rules.hunger_percent)
    commander = _commander(world.rules, siege.garrison)
    penalty = Modifier("condition", -siege.hungry_weeks * rules.hunger_penalty, "hunger")
    check = world.roll(f"garrison {siege.number}", commander, commander.spirit, penalty)
    gives_up = not check.successes
    world.must_stop |= gives_up
    kind: Kind = "surrender" if gives_up else "held"
    world.tell(kind, gives_up, who=commander.name or "", check=check, **_about_garrison(siege))


def _thin(
    world: World, siege: WorldSiege, armies: Sequence[WorldArmy], kind: Kind, percent: int
) -> None:
    for army in armies:
        losses = {it: it.soldiers * percent // 100 for it in army.units if not it.is_engine}
        if units := world.lose(kind, losses):
            where: dict[str, Any] = {"siege": siege.number, "place": siege.place}
            world.tell(kind, armies=(army.party,), units=units, **where)


def _commander(rules: Rules, armies: Sequence[WorldArmy]) -> Fighter:
    sheets = (army.commander.sheet for army in armies if army.commander)
    return next((it for it in sheets if not is_incapacitated(rules, it)), None) or stand_in(rules)


def _about_garrison(siege: WorldSiege) -> dict[str, Any]:
    return {
        "siege": siege.number,
        "place": siege.place,
        "walls": siege.walls,
        "armies": tuple(army.party for army in siege.garrison),
        "others": tuple(army.party for army in siege.besiegers),
        "name": siege.defender,
        "other_name": siege.besieger,
    }
