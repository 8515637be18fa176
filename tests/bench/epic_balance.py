"""How the epic battle plays: `python -m tests.bench.epic_balance [BATTLES]`.

It prints the figures of docs/rules.md. In each battle both sides have the same armies, drawn at
random: one army of four units for each leader, under commanders with Battle and Spirit d8.
"""

import sys
from collections import Counter
from dataclasses import replace
from random import Random
from statistics import mean

from campaign.rules.battle import combat, engine, events, leading, manoeuvres
from campaign.rules.battle.aftermath import reckon
from campaign.rules.battle.moves import Lead, Roll
from campaign.rules.battle.rolls import awaiting
from campaign.rules.forces import SIDES, Banner, Force, Troop, enemy_of, resized
from campaign.rules.power import quality_of
from tests.support.field import character
from tests.support.house_rules import preset, rules_with

# The preset with none of the rules that make each turn count, to compare with.
PLAIN = (
    "leading.least_power_percent 10",
    "leading.repeat_penalty 0",
    "leading.second_unit_at 0",
    "leading.saved_per_point 0",
    "leading.tool_weighs_fighting false",
)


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


def drawn_leader(rng, army):
    """One of a party in the middle of its career."""
    return character(
        army,
        army=army,
        battle="d8",
        spirit="d8",
        fighting=rng.choice(("d6", "d8", "d10", "d12")),
        rank=rng.choice(("novice", "seasoned", "veteran", "heroic")),
        toughness=rng.randint(5, 10),
    )


def drawn_force(rules, rng, leaders):
    armies = [f"Army {number}" for number in range(leaders)]
    people = [drawn_leader(rng, army) for army in armies]
    return Force(
        name="Side",
        armies=tuple(Banner(uid=None, name=army) for army in armies),
        troops=tuple(drawn_troop(rules, rng, armies[at // 4], at) for at in range(4 * leaders)),
        commander=people[0],
        heroes=tuple(people[1:]),
    )


def opening_of(rules, seed, leaders, enemy=lambda force: force, tokens=10):
    """Also gives the side under test, which attacks in every other battle."""
    side, force = SIDES[seed % 2], drawn_force(rules, Random(seed), leaders)
    opening = engine.deploy(rules, force, force)
    changes = {enemy_of(side): enemy(force), f"{enemy_of(side)}_tokens": tokens}
    return engine.begin(rules, replace(opening, **changes)), side


def played(state, seed, side=None, pick=None):
    """Each state, with the events that led to it.

    `pick` takes one of a leader's choices, once the tool has announced the enemy's manoeuvres.
    """
    rng = Random(seed)
    while state.turns:
        for hero in leading.leaders(state, side) if pick and state.between_rounds else ():
            if choices := leading.choices(state, side, hero):
                chosen = pick(choices, rng)
                state = engine.apply(state, Lead(side, hero, chosen.manoeuvre, chosen.troop))[0]
        state, happened = engine.apply(
            state, Roll(engine.seeded_dice(state, awaiting(state), seed))
        )
        yield state, happened


def outcomes(rules, count, leaders, pick=None, **setup):
    """The share of wins, in which a draw is half, and the share of soldiers lost."""
    wins, lost = [], []
    for seed in range(count):
        state, side = opening_of(rules, seed, leaders, **setup)
        *_earlier, (end, _happened) = played(state, seed, side, pick)
        wins.append({side: 1, None: 0.5}.get(end.ending.winner, 0))
        lost.append(float(reckon(end).side(side).share))
    return mean(wins), mean(lost)


def useless_successes(rules, happened):
    """For each roll that earned points: whether they all changed no roll and saved no soldier."""
    morale = {(it.round, it.side) for it in happened if isinstance(it, events.MoraleRolled)}
    earned, unused = Counter(), Counter()
    for it in happened:
        if isinstance(it, events.ManoeuvreRolled):
            affects, amount = it.affects, it.amount
        elif isinstance(it, events.EffectRolled):
            affects, amount = rules.effects[it.effect].affects, rules.effects[it.effect].amount
        else:
            affects, amount = "battle", it.bonus if isinstance(it, events.HeroRolled) else 0
        if not amount or affects.startswith("tokens"):
            continue
        roller = enemy_of(it.side) if affects.startswith("enemy") else it.side
        is_rolled = affects.endswith("battle") or (it.round, roller) in morale
        key = it.round, it.side, affects
        before, after = (
            combat.unused_points(rules, affects, total, is_rolled)
            for total in (earned[key], earned[key] + amount)
        )
        saved = combat.percent_saved(rules, unused[it.side])
        earned[key] += amount
        unused[it.side] += after - before
        yield (
            after - before == abs(amount) and combat.percent_saved(rules, unused[it.side]) == saved
        )


def turns(rules, count, leaders):
    """The figures of one row of the first table."""
    useless, in_person, rounds, saved, made, possible = [], [], [], [], Counter(), Counter()
    for seed in range(count):
        first, _side = opening_of(rules, seed, leaders)
        steps = [(first, []), *played(first, seed)]
        happened = [event for _state, each in steps for event in each]
        useless += useless_successes(rules, happened)
        rounds.append(steps[-1][0].round)
        saved += [reckon(steps[-1][0]).side(side).percent_saved for side in SIDES]
        rolls = (
            it for it in happened if isinstance(it, events.HeroRolled | events.ManoeuvreRolled)
        )
        in_person += [isinstance(it, events.HeroRolled) for it in rolls]
        for state in (state for state, _happened in steps if state.between_rounds):
            for side in SIDES:
                made.update(plan.manoeuvre for plan in state.side(side).plans)
                possible.update(within_reach(state, side))
    rarest = min(rules.manoeuvres, key=lambda it: made[it] / possible[it])
    return [
        f"{mean(useless):.1%}",
        f"{mean(in_person):.0%}",
        f"{made[rarest] / possible[rarest]:.0%} (`{rarest}`)",
        f"{mean(3 <= it <= 5 for it in rounds):.0%}",
        f"{mean(saved):.0f}%",
    ]


def within_reach(state, side):
    """Each manoeuvre, once for each leader who has a rested unit for it."""
    rules, force = state.rules, state.side(side).force
    free = set(manoeuvres.large_enough(rules, force)) - manoeuvres.resting(state, side)
    for hero in leading.leaders(state, side):
        own = (it for it in free if manoeuvres.may_lead(force, hero, it))
        yield from {name for it in own for name in manoeuvres.suited_to(rules, it)}


def with_two_leaders(force):
    return replace(force, heroes=force.heroes[:1], armies=force.armies[:2], troops=force.troops[:8])


def each_turn_counts(count, *changes):
    print(
        "| Rules | Leaders | Successes that change nothing | Turns in person | Rarest manoeuvre "
        "| 3 to 5 rounds | Losses saved | Five leaders beat two |\n" + "|---" * 8 + "|"
    )
    for names in (("epic",), ("epic", "swade")):
        rules = rules_with(" ".join(changes), on=preset(*names))
        many = f"{outcomes(rules, count, 5, enemy=with_two_leaders)[0]:.0%}"
        for leaders, last in ((3, ""), (5, many)):
            row = [" + ".join(names), str(leaders), *turns(rules, count, leaders), last]
            print(f"| {' | '.join(row)} |", flush=True)


def always(manoeuvre):
    """That manoeuvre whenever a free unit can make it, and otherwise the best one."""
    return lambda choices, _rng: next(
        (it for it in choices if it.manoeuvre == manoeuvre), choices[0]
    )


def ways_of_choosing(count, leaders=3):
    rules = preset("epic")
    picks = {
        "the tool's rule": None,
        "at random": lambda choices, rng: rng.choice(choices),
        **{f"always {name}": always(name) for name in rules.manoeuvres},
    }
    print("\n| Against the tool | Wins | Soldiers lost |\n|---|---|---|")
    for label, pick in picks.items():
        wins, lost = outcomes(rules, count, leaders, pick)
        print(f"| {label} | {wins:.0%} | {lost:.0%} |", flush=True)
    print(f"\n10 tokens beat 7: {outcomes(rules, count, leaders, tokens=7)[0]:.0%}")


if __name__ == "__main__":
    battles = int(sys.argv[1]) if sys.argv[1:] else 1000
    each_turn_counts(battles)
    print("\nWithout the rules that make each turn count:\n")
    each_turn_counts(battles, *PLAIN)
    ways_of_choosing(battles)
