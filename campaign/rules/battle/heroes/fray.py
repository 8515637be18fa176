"""The hero fights in person: a skill roll earns a bonus to Battle, and sets the damage taken."""

from campaign.rules.battle import combat, rolling
from campaign.rules.battle.events import DamageTaken, HeroRolled
from campaign.rules.battle.state import Aid, Outcome, State, Step
from campaign.rules.battle.turns import Answer, Awaited, Turn
from campaign.rules.dice import DamageDice
from campaign.rules.forces import enemy_of


def _ask_skill(state: State, turn: Turn) -> Awaited:
    hero = state.fighter(turn)
    tokens = (state.side(side).tokens for side in (turn.side, enemy_of(turn.side)))
    counted = combat.hero_modifiers(state.rules, hero, *tokens)
    return rolling.asking_trait(state, turn, hero.fights_with.trait, counted)


def _play_skill(state: State, answer: Answer) -> Outcome:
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


def _could_be_better(step: Step, answer: Answer) -> bool:
    rules = step.before.rules
    return combat.hero_result(rules, answer.check(rules).successes) != rules.heroes.two_raises


def _ask_damage(state: State, turn: Turn) -> Awaited:
    dice = DamageDice(turn.damage_dice, state.rules.heroes.damage_die)
    wounding = state.fighter(turn).toughness + state.rules.character.wound_step
    return rolling.asking(state, turn, dice, wounding)


def _play_damage(state: State, answer: Answer) -> Outcome:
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


SKILL = rolling.RollRule(_ask_skill, _play_skill, _could_be_better)
DAMAGE = rolling.RollRule(_ask_damage, _play_damage)
