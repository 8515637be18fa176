"""Which roll a battle is waiting for."""

from dataclasses import dataclass
from typing import Literal

from campaign.rules.battle import combat
from campaign.rules.battle.state import RollKind, State, Turn
from campaign.rules.dice import DamageDice, Dice, Modifier, PlainDie, TraitDice, total_of
from campaign.rules.forces import Fighter, Side, enemy_of


@dataclass(frozen=True, kw_only=True)
class Awaited:
    roll: RollKind | Literal["soak"]
    side: Side
    round: int
    fighter: Fighter | None
    """None for a recovery die, which is the whole side's."""
    hero: int | None = None
    attempt: int = 0
    dice: Dice
    modifiers: tuple[Modifier, ...] = ()
    target: int
    """The total that succeeds; for damage, the total that wounds."""

    @property
    def modifier(self) -> int:
        return total_of(self.modifiers)

    @property
    def needed(self) -> int:
        """What the dice must show to reach the target."""
        return self.target - self.modifier


def awaiting(state: State) -> Awaited | None:
    """The next roll, or None once the battle is decided."""
    if not state.turns:
        return None
    turn, rules = state.turns[0], state.rules
    fighter = state.side(turn.side).fighter(turn.hero)
    dice: Dice
    modifiers: combat.Modifiers = ()
    if state.ending:
        dice = PlainDie(rules.aftermath.recovery_die)
        target = rules.aftermath.recover_on[state.ending.fate(turn.side)]
    elif turn.roll == "damage":
        dice = DamageDice(turn.damage_dice, rules.heroes.damage_die)
        target = fighter.toughness + rules.character.wound_step
    else:
        dice, modifiers = _trait_roll(state, turn, fighter)
        target = rules.dice.target
    return Awaited(
        roll=turn.roll,
        side=turn.side,
        round=state.round + state.between_rounds,
        fighter=None if state.ending else fighter,
        hero=turn.hero,
        attempt=state.rolls_due(turn.side) if state.ending else turn.tokens_lost,
        dice=dice,
        modifiers=modifiers,
        target=target,
    )


def _trait_roll(state: State, turn: Turn, fighter: Fighter) -> tuple[TraitDice, combat.Modifiers]:
    rules, own, enemy = state.rules, state.side(turn.side), state.side(enemy_of(turn.side))
    if turn.roll == "hero":
        trait = fighter.fights_with.trait
        modifiers = combat.hero_modifiers(rules, fighter, own.tokens, enemy.tokens)
    elif turn.roll == "battle":
        trait, modifiers = fighter.battle, combat.battle_modifiers(rules, own, enemy)
    else:
        trait, modifiers = fighter.spirit, combat.morale_modifiers(rules, own, turn.tokens_lost)
    return combat.trait_dice(rules, fighter, trait), modifiers
