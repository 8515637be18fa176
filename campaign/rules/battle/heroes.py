"""A hero's turn in person: fighting in the fray, or giving Support."""

from typing import NamedTuple

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.rules.battle import combat, rolling
from campaign.rules.battle.events import (
    BonusTaken,
    DamageTaken,
    EffectRolled,
    Event,
    HeroRolled,
    WoundsTaken,
)
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.state import Aid, AnsweredRoll, Awaited, Outcome, State, Turn
from campaign.rules.dice import DamageDice, PlainDice, PlainDie
from campaign.rules.forces import Fighter, enemy_of, is_worn_out
from campaign.rules.ruleset import Rules


def _ask_fray(state: State, turn: Turn) -> Awaited:
    hero = state.fighter(turn)
    tokens = (state.side(side).tokens for side in (turn.side, enemy_of(turn.side)))
    counted = combat.hero_modifiers(state.rules, hero, *tokens)
    return rolling.asking_trait(state, turn, hero.fights_with.trait, counted)


def _play_fray(state: State, answer: AnsweredRoll) -> Outcome:
    turn, hero, check = answer.turn, state.fighter(answer.turn), answer.check(state.rules)
    row = combat.hero_result(state.rules, check.successes)
    aid = Aid(turn.hero, "hero", hero.name, "battle", row.bonus)
    state = rolling.with_aid(state, turn.side, aid)
    if row.damage:
        damage = Turn("damage", turn.side, turn.hero, damage_dice=row.damage)
        state = rolling.followed_by(state, damage)
    event = HeroRolled(
        **rolling.about(state, turn.who),
        skill=hero.fights_with.name,
        check=check,
        bonus=row.bonus,
        damage_dice=row.damage,
    )
    return state, [event]


def _could_be_better(state: State, answer: AnsweredRoll) -> bool:
    rules = state.rules
    return combat.hero_result(rules, answer.check(rules).successes) != rules.heroes.two_raises


def _ask_damage(state: State, turn: Turn) -> Awaited:
    dice = DamageDice(turn.damage_dice, state.rules.heroes.damage_die)
    wounding = state.fighter(turn).toughness + state.rules.character.wound_step
    return rolling.asking(state, turn, dice, wounding)


def _play_damage(state: State, answer: AnsweredRoll) -> Outcome:
    total, count = answer.total(), answer.turn.damage_dice
    toughness = state.fighter(answer.turn).toughness
    dealt = combat.wounds_dealt(state.rules, total, toughness)
    state, harm = rolling.wounded(state, answer, dealt)
    event = DamageTaken(
        **harm,
        count=count,
        sides=state.rules.heroes.damage_die,
        shown=answer.shown if len(answer.shown) == count else (),
        total=total,
        toughness=toughness,
    )
    return state, [event]


FRAY = rolling.RollRule(_ask_fray, _play_fray, _could_be_better)
DAMAGE = rolling.RollRule(_ask_damage, _play_damage)


class SupportResult(NamedTuple):
    bonus: int = 0
    fatigue: int = 0
    wounds: int = 0
    effect: bool = False
    wound_die: int | None = None
    """A die that is added to the wounds."""


def result(rules: Rules, successes: int, critical: bool) -> SupportResult:
    table = rules.support
    if critical:
        return SupportResult(
            effect=True, wounds=table.critical_wounds, wound_die=table.critical_die
        )
    if not successes:
        return SupportResult(wounds=table.failure_wounds)
    if successes == 1:
        return SupportResult(bonus=table.success_bonus, fatigue=table.success_fatigue)
    return SupportResult(effect=True)


def fatigue_after(rules: Rules, hero: Fighter, gained: int) -> int:
    """Battle tires a hero only up to a limit, but takes away none that he came with."""
    return max(hero.fatigue, min(hero.fatigue + gained, rules.support.most_fatigue))


def open_choices(state: State) -> tuple[EffectRolled, ...]:
    """The battle effects that may still be given up for a plain bonus, the latest first."""
    answers = state.step.last_answers.values() if state.step else ()
    return tuple(
        event
        for answer in answers
        for event in answer.events
        if isinstance(event, EffectRolled) and event.may_choose
        if _effect_of(state, answer.turn.who)
    )


def take_bonus(state: State, who: Roller) -> Outcome:
    chosen = [it for it in open_choices(state) if Roller(it.side, it.hero_place) == who]
    if not chosen:
        raise Refusal(
            _(
                "Only the battle effect of a raise can be changed for a bonus, and only until "
                "the Battle rolls begin."
            )
        )
    own, bonus = state.side(who.side), state.rules.support.raise_bonus
    plain = Aid(who.hero, "hero", chosen[0].who, "battle", bonus)
    aids = tuple(plain if aid == _effect_of(state, who) else aid for aid in own.aids)
    event = BonusTaken(
        **rolling.about(state, who),
        bonus=bonus,
        effect=chosen[0].effect,
    )
    return state.with_side(who.side, aids=aids), [event]


def _effect_of(state: State, who: Roller) -> Aid | None:
    aids = state.side(who.side).aids
    return next((it for it in aids if it.hero == who.hero and it.source == "effect"), None)


def _ask_support(state: State, turn: Turn) -> Awaited:
    hero = state.fighter(turn)
    trait = hero.fights_with.trait
    return rolling.asking_trait(state, turn, trait, combat.own_modifiers(state.rules, hero, trait))


def _play_support(state: State, answer: AnsweredRoll) -> Outcome:
    turn, hero, check = answer.turn, state.fighter(answer.turn), answer.check(state.rules)
    row = result(state.rules, check.successes, check.critical)
    if tired := fatigue_after(state.rules, hero, row.fatigue) - hero.fatigue:
        state = state.with_fighter(
            turn.side,
            turn.hero,
            fatigue=hero.fatigue + tired,
            fatigue_taken=hero.fatigue_taken + tired,
        )
    if row.bonus:
        aid = Aid(turn.hero, "hero", hero.name, "battle", row.bonus)
        state = rolling.with_aid(state, turn.side, aid)
    events: list[Event] = [
        HeroRolled(
            **rolling.about(state, turn.who),
            role="support",
            skill=hero.fights_with.name,
            check=check,
            bonus=row.bonus,
            damage_dice=0,
            fatigue=tired,
            effect=row.effect,
            wounding=bool(row.wounds or row.wound_die),
            incapacitated=is_worn_out(state.rules, state.fighter(turn)),
        )
    ]
    if row.wound_die:
        state = rolling.followed_by(state, Turn("wounds", turn.side, turn.hero))
    elif row.wounds:
        state, harm = rolling.wounded(state, answer, row.wounds)
        events.append(WoundsTaken(**harm, die=None))
    if row.effect:
        effect = Turn("effect", turn.side, turn.hero, may_choose=not check.critical)
        state = rolling.followed_by(state, effect)
    return state, events


def _ask_effect(state: State, turn: Turn) -> Awaited:
    table = state.rules.support
    return rolling.asking(state, turn, PlainDice(table.effect_dice, table.effect_die), target=0)


def _play_effect(state: State, answer: AnsweredRoll) -> Outcome:
    turn, total = answer.turn, answer.total()
    name = state.rules.effect_for(total)
    rule = state.rules.effects[name]
    event = EffectRolled(
        **rolling.about(state, turn.who),
        shown=answer.shown if len(answer.shown) == state.rules.support.effect_dice else (),
        total=total,
        effect=name,
        may_choose=turn.may_choose,
    )
    aid = Aid(turn.hero, "effect", name, rule.affects, rule.amount)
    return rolling.with_aid(state, turn.side, aid), [event]


def _ask_wounds(state: State, turn: Turn) -> Awaited:
    return rolling.asking(state, turn, PlainDie(state.rules.support.critical_die), target=0)


def _play_wounds(state: State, answer: AnsweredRoll) -> Outcome:
    die = answer.total()
    state, harm = rolling.wounded(state, answer, die + state.rules.support.critical_wounds)
    return state, [WoundsTaken(**harm, die=die)]


SUPPORT = rolling.RollRule(_ask_support, _play_support, rolling.is_short_of_a_raise)
EFFECT = rolling.RollRule(_ask_effect, _play_effect)
WOUNDS = rolling.RollRule(_ask_wounds, _play_wounds)
