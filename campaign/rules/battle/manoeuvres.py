"""A manoeuvre: which units can make it, and its roll."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from itertools import takewhile
from typing import NamedTuple

from campaign.rules.battle import combat, rolling
from campaign.rules.battle.events import ManoeuvreRolled
from campaign.rules.battle.state import Aid, AnsweredRoll, Awaited, Led, Outcome, Plan, State, Turn
from campaign.rules.dice import Modifier, TraitDice
from campaign.rules.forces import SIDES, Fighter, Force, Side, Troop, enemy_of
from campaign.rules.ruleset import AFFECTED, Manoeuvre, Rules


class Hindrances(NamedTuple):
    countered: bool = False
    repeated: bool = False
    small: bool = False


def suits(rules: Rules, troop: Troop, manoeuvre: str) -> bool:
    needs = rules.manoeuvres[manoeuvre].needs
    return not needs or not rules.tags_of(troop.type, troop.ranged).isdisjoint(needs)


def suited_to(rules: Rules, troop: Troop) -> list[str]:
    """The manoeuvres that a unit of this kind can make."""
    return [name for name in rules.manoeuvres if suits(rules, troop, name)]


def large_enough(rules: Rules, force: Force) -> list[Troop]:
    """The units that are a big enough part of their own army to be led."""
    too_small = _units_under(rules, force, rules.leading.least_power_percent)
    return [troop for troop in force.troops if troop not in too_small]


def small_units(rules: Rules, force: Force) -> set[Troop]:
    return _units_under(rules, force, rules.leading.small_percent)


def _units_under(rules: Rules, force: Force, percent: int) -> set[Troop]:
    """Of their own army's power. Engines are never too small."""
    armies: dict[str, Decimal] = defaultdict(Decimal)
    for troop in force.troops:
        armies[troop.army] += troop.power
    return {
        troop
        for troop in force.troops
        if 100 * troop.power < percent * armies[troop.army]
        and not rules.types[troop.type].is_engine
    }


def commanders_units(state: State, side: Side) -> int:
    """How many the commander may lead in one round."""
    own, enemy = (len(state.side(it).force.heroes) for it in (side, enemy_of(side)))
    return 2 if 0 < state.rules.leading.second_unit_at <= enemy - own else 1


def may_lead(force: Force, hero: int | None, troop: Troop) -> bool:
    """The commander leads any unit of the side, and a hero those of his own army."""
    return hero is None or force.heroes[hero].army == troop.army


def resting(state: State, side: Side) -> set[Troop]:
    """The units that were led too lately to be led in the coming round."""
    since = state.round_due - state.rules.leading.rest_rounds
    return {led.troop for led in state.side(side).led if led.round >= since}


def hindrances(
    rules: Rules,
    plan: Plan,
    plans: Sequence[Plan],
    against: Iterable[str],
    small: Collection[Troop],
) -> Hindrances:
    """`plans` are the side's own, and `against` the enemy's manoeuvres."""
    return Hindrances(
        countered=any(rules.manoeuvres[it].counters == plan.manoeuvre for it in against),
        repeated=is_repeated(plan, plans),
        small=plan.troop in small,
    )


def is_repeated(plan: Plan, plans: Sequence[Plan]) -> bool:
    """A plan that is not among the side's yet would come last."""
    return any(it.manoeuvre == plan.manoeuvre for it in takewhile(lambda it: it != plan, plans))


def hindrances_of(state: State, turn: Turn) -> Hindrances:
    assert turn.plan
    rules, own = state.rules, state.side(turn.side)
    against = (it.manoeuvre for it in state.side(enemy_of(turn.side)).plans)
    return hindrances(rules, turn.plan, own.plans, against, small_units(rules, own.force))


def penalties(rules: Rules, hindered: Hindrances) -> combat.Modifiers:
    return combat.counting(
        Modifier("small", -rules.leading.small_penalty * hindered.small),
        Modifier("repeated", -rules.leading.repeat_penalty * hindered.repeated),
        Modifier("countered", -rules.leading.countered_penalty * hindered.countered),
    )


def dice_for(
    rules: Rules, leader: Fighter, troop: Troop, hindered: Hindrances
) -> tuple[TraitDice, combat.Modifiers]:
    die = rules.unit_die(troop.quality)
    modifiers = combat.counting(
        Modifier("quality", die.bonus, troop.quality),
        *combat.frailties(rules, leader),
        *penalties(rules, hindered),
    )
    return combat.trait_dice(rules, leader, die), modifiers


def amount(rule: Manoeuvre, successes: int) -> int:
    return (0, rule.success, rule.with_raise)[min(successes, 2)]


def room_left(state: State, side: Side, affects: str) -> int | None:
    """The points that this roll can still take from the side this round. None is any number."""
    limit = combat.help_limit(state.rules, affects)
    earned = combat.points(affects, state.side(side).earned(affects))
    return None if limit is None else max(limit - earned, 0)


def left_unused(state: State, side: Side, rolling_morale: Collection[Side]) -> int:
    """The side's points of this round that change no roll."""
    own = state.side(side)
    return sum(
        combat.unused_points(state.rules, it, own.earned(it), _is_made(side, it, rolling_morale))
        for it in AFFECTED
    )


def _is_made(side: Side, affects: str, rolling_morale: Collection[Side]) -> bool:
    """The Battle rolls always are."""
    made = {"morale": side in rolling_morale, "enemy_morale": enemy_of(side) in rolling_morale}
    return made.get(affects, True)


def _ask(state: State, turn: Turn) -> Awaited:
    assert turn.plan
    rules, plan = state.rules, turn.plan
    dice, modifiers = dice_for(rules, state.fighter(turn), plan.troop, hindrances_of(state, turn))
    number = [it for it in state.side(turn.side).plans if it.hero == turn.hero].index(plan)
    return rolling.asking(state, turn, dice, rules.dice.target, modifiers, number, plan)


def _play(state: State, answer: AnsweredRoll) -> Outcome:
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
        countered=hindrances_of(state, turn).countered,
        check=check,
        affects=rule.affects,
        amount=amount(rule, check.successes),
        risk=rule.risk * (1 if check.successes else state.rules.leading.failure_risk),
    )
    led = (*state.side(turn.side).led, Led(state.round, troop, name, event.risk))
    aid = Aid(turn.hero, "manoeuvre", name, rule.affects, event.amount)
    return rolling.with_aid(state.with_side(turn.side, led=led), turn.side, aid), [event]


def _could_be_better(state: State, answer: AnsweredRoll) -> bool:
    """More points must either change a roll, or save soldiers."""
    assert answer.turn.plan
    rules, side = state.rules, answer.turn.side
    rule, own = rules.manoeuvres[answer.turn.plan.manoeuvre], state.side(side)
    if amount(rule, answer.check(rules).successes) == rule.with_raise:
        return False
    may_roll = [it for it in SIDES if _may_roll_morale(state, it)]
    if _is_made(side, rule.affects, may_roll) and room_left(state, side, rule.affects) != 0:
        return True
    unused = own.points_unused + left_unused(state, side, may_roll)
    return combat.percent_saved(rules, unused + 1) > combat.percent_saved(rules, unused)


def _may_roll_morale(state: State, side: Side) -> bool:
    """Whether the side can lose enough tokens for that in this round."""
    own, enemy = state.side(side), state.side(enemy_of(side))
    most = combat.within(own.tokens, state.rules.battle.most_tokens_taken)
    most += enemy.earned("tokens_taken")
    return bool(combat.morale_rolls(state.rules, own.tokens_lost, most, own.tokens_had))


ROLL = rolling.RollRule(_ask, _play, _could_be_better)
