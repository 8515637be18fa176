"""What each kind of roll does to the battle."""

from dataclasses import replace
from typing import Any

from campaign.rules.battle import combat, phases
from campaign.rules.battle.awaited import Awaited
from campaign.rules.battle.events import (
    BattleRolled,
    DamageTaken,
    Event,
    HeroRolled,
    MoraleRolled,
    RecoveryRolled,
    RoundBegan,
)
from campaign.rules.battle.state import LastRoll, Outcome, State, Turn
from campaign.rules.dice import Check, DamageDice, Modifier, PlainDie, Shown, make_check
from campaign.rules.forces import is_incapacitated


def answer(state: State, awaited: Awaited, shown: Shown) -> Outcome:
    if isinstance(awaited.dice, PlainDie):
        return _recover(state, awaited, awaited.dice.read(shown))
    if isinstance(awaited.dice, DamageDice):
        total = awaited.dice.read(shown)
        return take_damage(state, total, shown if len(shown) == awaited.dice.count else (), None)
    return resolve_check(state, make_check(state.rules, awaited.dice, awaited.modifiers, shown))


def resolve_check(before: State, check: Check) -> Outcome:
    state, turn = _next_turn(before)
    began: list[Event] = []
    if state.between_rounds:
        state = replace(state, round=state.round + 1, between_rounds=False)
        began.append(
            RoundBegan(
                round=state.round,
                attacker_tokens=state.attacker.tokens,
                defender_tokens=state.defender.tokens,
            )
        )
    resolve = {"hero": _hero_rolls, "battle": _commander_rolls, "morale": _morale_is_tested}
    state, events = resolve[turn.roll](state, turn, check)
    return _remembering(state, before, events[0]), began + events


def take_damage(before: State, total: int, shown: Shown, soak: Check | None) -> Outcome:
    state, turn = _next_turn(before)
    hero = state.side(turn.side).fighter(turn.hero)
    dealt = combat.wounds_dealt(state.rules, total, hero.toughness)
    soaked = min(dealt, soak.successes) if soak else 0
    wounds_now = combat.wounds_after(state.rules, hero, dealt - soaked)
    taken = hero.wounds_taken + wounds_now - hero.wounds
    state = state.with_fighter(turn.side, turn.hero, wounds=wounds_now, wounds_taken=taken)
    event = DamageTaken(
        **_rolled_by(state, turn),
        count=turn.damage_dice,
        sides=state.rules.heroes.damage_die,
        shown=shown,
        total=total,
        toughness=hero.toughness,
        soak=soak,
        soaked=soaked,
        wounds=dealt - soaked,
        wounds_now=wounds_now,
        incapacitated=is_incapacitated(state.rules, state.side(turn.side).fighter(turn.hero)),
    )
    return _remembering(state, before, event), [event]


def _hero_rolls(state: State, turn: Turn, check: Check) -> Outcome:
    own = state.side(turn.side)
    hero = own.fighter(turn.hero)
    result = combat.hero_result(state.rules, check.successes)
    bonus = Modifier("hero", result.bonus, hero.name)
    state = state.with_side(turn.side, hero_bonuses=(*own.hero_bonuses, bonus))
    if result.damage:
        damage = Turn("damage", turn.side, turn.hero, damage_dice=result.damage)
        state = replace(state, turns=(damage, *state.turns))
    event = HeroRolled(
        **_rolled_by(state, turn),
        skill=hero.fights_with.name,
        check=check,
        bonus=result.bonus,
        damage_dice=result.damage,
    )
    return state, [event]


def _commander_rolls(state: State, turn: Turn, check: Check) -> Outcome:
    strikes = combat.tokens_struck(state.rules, check.successes)
    event = BattleRolled(**_rolled_by(state, turn), check=check, strikes=strikes)
    state = state.with_side(turn.side, strikes=strikes)
    state, events = (state, []) if state.turns else phases.take_losses(state)
    return state, [event, *events]


def _morale_is_tested(state: State, turn: Turn, check: Check) -> Outcome:
    event = MoraleRolled(**_rolled_by(state, turn), check=check)
    if not check.successes:
        others = tuple(later for later in state.turns if later.side != turn.side)
        state = replace(state.with_side(turn.side, failed_morale=check), turns=others)
    state, events = phases.settle_morale(state)
    return state, [event, *events]


def _recover(before: State, awaited: Awaited, die: int) -> Outcome:
    state, turn = _next_turn(before)
    back = die >= awaited.target
    recovered = state.side(turn.side).tokens_recovered + back
    event = RecoveryRolled(
        round=state.round, side=turn.side, die=die, needed=awaited.target, recovered=back
    )
    state = state.with_side(turn.side, tokens_recovered=recovered)
    return _remembering(state, before, event), [event]


def _next_turn(state: State) -> tuple[State, Turn]:
    return replace(state, turns=state.turns[1:], rolls_made=state.rolls_made + 1), state.turns[0]


def _remembering(state: State, before: State, event: Event) -> State:
    return replace(state, last_roll=LastRoll(replace(before, last_roll=None), event))


def _rolled_by(state: State, turn: Turn) -> dict[str, Any]:
    fighter = state.side(turn.side).fighter(turn.hero)
    return {"round": state.round, "side": turn.side, "who": fighter.name, "army": fighter.army}
