"""How the epic battle plays: `python -m tests.bench.epic_balance [BATTLES]`.

It prints the figures of docs/rules.md. In each battle both sides have the same armies, drawn at
random: one army of four units for each leader, under commanders with Battle and Spirit d8.
"""

import sys
from collections import Counter
from dataclasses import replace
from random import Random
from statistics import mean

from campaign.rules.battle import engine, leading
from campaign.rules.battle.aftermath import reckon
from campaign.rules.battle.moves import Lead, Roll
from campaign.rules.battle.rolls import awaiting
from campaign.rules.forces import SIDES, Banner, Force, Troop, enemy_of, resized
from campaign.rules.power import quality_of
from tests.support.field import character
from tests.support.house_rules import preset

LEADERS = (1, 3, 6)


def drawn_troop(rules, rng, army, number):
    kind = rng.choice(list(rules.types))
    shoots = rules.types[kind].takes_ranged and rng.random() < 0.25
    missions = rng.choice((0, 2, 4, 4, 7, 11, 15))
    troop = Troop(
        uid=None,
        army=army,
        name=f"Unit {number}",
        seniority=number,
        type=kind,
        ranged="archer" if shoots else None,
        soldiers=0,
        missions=missions,
        trained=True,
        quality=quality_of(rules, missions, trained=True),
        power=0,
    )
    soldiers = rng.randint(5, 20) if rules.types[kind].is_engine else rng.randint(200, 600)
    return resized(rules, troop, soldiers)


def drawn_force(rules, rng, leaders):
    armies = [f"Army {number}" for number in range(leaders)]
    people = [character(it, army=it, battle="d8", spirit="d8", fighting="d8") for it in armies]
    return Force(
        name="Side",
        armies=tuple(Banner(uid=None, name=army) for army in armies),
        troops=tuple(drawn_troop(rules, rng, armies[at // 4], at) for at in range(4 * leaders)),
        commander=people[0],
        heroes=tuple(people[1:]),
    )


def fought(rules, seed, leaders, pick=None, tokens=10):
    """The end of a battle, and the side under test, which attacks in every other one.

    `pick` takes one of a leader's choices, once the tool has announced the enemy's manoeuvres.
    """
    rng, side = Random(seed), SIDES[seed % 2]
    force = drawn_force(rules, rng, leaders)
    opening = replace(engine.deploy(rules, force, force), **{f"{enemy_of(side)}_tokens": tokens})
    state = engine.begin(rules, opening)
    while state.turns:
        for hero in leading.leaders(state, side) if pick and state.between_rounds else ():
            if choices := leading.choices(state, side, hero):
                chosen = pick(choices, rng)
                state = engine.apply(state, Lead(side, hero, chosen.manoeuvre, chosen.troop))[0]
        state = engine.apply(state, Roll(engine.seeded_dice(state, awaiting(state), seed)))[0]
    return state, side


def wins(battles):
    """A draw counts as half."""
    return mean({side: 1, None: 0.5}.get(state.ending.winner, 0) for state, side in battles)


def always(manoeuvre):
    """That manoeuvre whenever a free unit can make it, and otherwise the tool's choice."""
    return lambda choices, _rng: next(
        (it for it in choices if it.manoeuvre == manoeuvre), choices[0]
    )


def pace(count):
    print("| Rules | Leaders | Rounds | 3 to 5 rounds | 10 tokens beat 7 |\n|---|---|---|---|---|")
    for names in (("epic",), ("epic", "swade")):
        rules = preset(*names)
        for leaders in LEADERS:
            rounds = [fought(rules, seed, leaders)[0].round for seed in range(count)]
            ahead = wins(fought(rules, seed, leaders, tokens=7) for seed in range(count))
            middling = mean(3 <= it <= 5 for it in rounds)
            figures = f"{mean(rounds):.1f} | {middling:.0%} | {ahead:.0%}"
            print(f"| {' + '.join(names)} | {leaders} | {figures} |", flush=True)


def ways_of_choosing(count, leaders=3):
    rules = preset("epic")
    picks = {
        "at random": lambda choices, rng: rng.choice(choices),
        "by the tool's rule": lambda choices, _rng: choices[0],
        **{f"always {name}": always(name) for name in rules.manoeuvres},
    }
    print("\n| Answering the tool | Wins | Soldiers lost |\n|---|---|---|")
    for label, pick in picks.items():
        battles = [fought(rules, seed, leaders, pick) for seed in range(count)]
        lost = mean(float(reckon(state).side(side).share) for state, side in battles)
        print(f"| {label} | {wins(battles):.0%} | {lost:.0%} |", flush=True)
    ends = (fought(rules, seed, leaders)[0] for seed in range(count))
    made = Counter(led.manoeuvre for end in ends for side in SIDES for led in end.side(side).led)
    shares = (f"{name} {times / made.total():.0%}" for name, times in made.most_common())
    print("\nThe tool's own choices:", ", ".join(shares))


if __name__ == "__main__":
    battles = int(sys.argv[1]) if sys.argv[1:] else 1000
    pace(battles)
    ways_of_choosing(battles)
