"""The hero leads a unit: he rolls the unit's die, and the unit takes the risk."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from decimal import Decimal

from campaign.rules.battle import combat, rolling
from campaign.rules.battle.events import ManoeuvreRolled
from campaign.rules.battle.state import Aid, Led, Outcome, State
from campaign.rules.battle.turns import Answer, Awaited, Turn
from campaign.rules.dice import Modifier, TraitDice
from campaign.rules.forces import Fighter, Force, Side, Troop, enemy_of
from campaign.rules.ruleset import Manoeuvre, Rules


def suits(rules: Rules, troop: Troop, manoeuvre: str) -> bool:
    needs = rules.manoeuvres[manoeuvre].needs
    return not needs or not rules.tags_of(troop.type, troop.ranged).isdisjoint(needs)


def suited_to(rules: Rules, troop: Troop) -> list[str]:
    """The manoeuvres that a unit of this kind can make."""
    return [name for name in rules.manoeuvres if suits(rules, troop, name)]


def large_enough(rules: Rules, force: Force) -> list[Troop]:
    """The units that are a big enough part of their own army to be led."""
    armies: dict[str, Decimal] = defaultdict(Decimal)
    for troop in force.troops:
        armies[troop.army] += troop.power
    least = rules.leading.least_power_percent
    return [
        troop
        for troop in force.troops
        if 100 * troop.power >= least * armies[troop.army] or rules.types[troop.type].is_engine
    ]


def may_lead(force: Force, hero: int | None, troop: Troop) -> bool:
    """The commander leads any unit of the side, and a hero those of his own army."""
    return hero is None or force.heroes[hero].army == troop.army


def resting(state: State, side: Side) -> set[Troop]:
    """The units that were led too lately to be led in the coming round."""
    since = state.round_due - state.rules.leading.rest_rounds
    return {led.troop for led in state.side(side).led if led.round >= since}


def countered_by(rules: Rules, enemy_manoeuvres: Iterable[str]) -> Collection[str | None]:
    return {rules.manoeuvres[name].counters for name in enemy_manoeuvres}


def roll_of(
    rules: Rules, leader: Fighter, troop: Troop, countered: bool
) -> tuple[TraitDice, combat.Modifiers]:
    die = rules.unit_die(troop.quality)
    modifiers = combat.counting(
        Modifier("quality", die.bonus, troop.quality),
        *combat.frailties(rules, leader),
        Modifier("countered", -rules.leading.countered_penalty * countered),
    )
    return combat.trait_dice(rules, leader, die), modifiers


def amount(rule: Manoeuvre, successes: int) -> int:
    return (0, rule.success, rule.with_raise)[min(successes, 2)]


def is_countered(state: State, turn: Turn) -> bool:
    assert turn.plan
    enemy = state.side(enemy_of(turn.side))
    return turn.plan.manoeuvre in countered_by(state.rules, (it.manoeuvre for it in enemy.plans))


def _ask(state: State, turn: Turn) -> Awaited:
    assert turn.plan
    rules, countered = state.rules, is_countered(state, turn)
    dice, modifiers = roll_of(rules, state.fighter(turn), turn.plan.troop, countered)
    return rolling.asking(state, turn, dice, rules.dice.target, modifiers=modifiers, plan=turn.plan)


def _play(state: State, answer: Answer) -> Outcome:
    turn, check = answer.turn, answer.check(state.rules)
    assert turn.plan
    name, troop = turn.plan.manoeuvre, turn.plan.troop
    rule = state.rules.manoeuvres[name]
    event = ManoeuvreRolled(
        **rolling.about(state, turn.who),
        manoeuvre=name,
        unit=troop.name,
        unit_army=troop.army,
        unit_uid=troop.uid,
        countered=is_countered(state, turn),
        check=check,
        affects=rule.affects,
        amount=amount(rule, check.successes),
        risk=rule.risk * (1 if check.successes else state.rules.leading.failure_risk),
    )
    led = (*state.side(turn.side).led, Led(state.round, troop, name, event.risk))
    aid = Aid(turn.hero, "manoeuvre", name, rule.affects, event.amount)
    return rolling.with_aid(state.with_side(turn.side, led=led), turn.side, aid), [event]


ROLL = rolling.RollRule(_ask, _play, rolling.is_short_of_a_raise)
