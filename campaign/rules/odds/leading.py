"""The tool's choice of manoeuvres, made for many battles at once.

It depends on who has fallen, on which units rest and on which sides are shaken. A battle holds the
first two as numbers.
"""

from functools import cache, partial

from campaign.rules.battle.heroes import manoeuvre, tactics
from campaign.rules.battle.state import State
from campaign.rules.battle.turns import Plan, Turn
from campaign.rules.forces import SIDES, Side, Troop, enemy_of
from campaign.rules.odds.heroes import Actor, Task
from campaign.rules.odds.solver.tables import Ints, Lookup, Numbering

Resting = frozenset[tuple[Troop, int]]
"""Each unit that rests, with the rounds that it has left."""


class Leading:
    def __init__(self, state: State, actors: list[Actor], tasks: Numbering[Task]) -> None:
        self._state, self._rules, self._actors, self._tasks = state, state.rules, actors, tasks
        self._fallen: Numbering[frozenset[int]] = Numbering(frozenset())
        self._resting: Numbering[Resting] = Numbering()
        self._plans: Numbering[tuple[Plan, ...]] = Numbering(())
        self._choose = cache(self._choose_for)
        self._lookups = {side: Lookup(partial(self._choice, side)) for side in SIDES}
        self._is_shaken = Lookup(lambda lost, had: [tactics.is_shaken(state.rules, lost, had)])
        self._tasks_of = Lookup(self._tasks_for)
        self.after_fall = Lookup(self._with_fall)
        """From the fallen of a side, and the place of one more, to the fallen."""

    @property
    def work(self) -> int:
        return sum(it.work for it in (*self._lookups.values(), self._tasks_of, self.after_fall))

    def resting_after_this_round(self, side: Side) -> int:
        own, now, rest = (
            self._state.side(side),
            self._state.round_due,
            self._rules.leading.rest_rounds,
        )
        last_led = {it.troop: it.round for it in own.led} | {it.troop: now for it in own.plans}
        return self._number({troop: led + rest - now for troop, led in last_led.items()})

    def tasks(self, fallen: Ints, resting: Ints, tokens: Ints, had: Ints) -> Ints:
        """A row for each actor. The arguments have one for each side, and `resting` is updated."""
        shaken = self._is_shaken(had - tokens, had)[0]
        defender, resting[1] = self._lookups["defender"](fallen[1], resting[1], 0, *shaken[::-1])
        attacker, resting[0] = self._lookups["attacker"](fallen[0], resting[0], defender, *shaken)
        return self._tasks_of(attacker, defender)

    def _choice(
        self, side: Side, fallen: int, resting: int, enemy_plans: int, *shaken: int
    ) -> tuple[int, int]:
        against = frozenset(plan.manoeuvre for plan in self._plans.things[enemy_plans])
        return self._choose(side, fallen, resting, against, tactics.Shaken(*map(bool, shaken)))

    def _choose_for(
        self, side: Side, fallen: int, resting: int, against: frozenset[str], shaken: tactics.Shaken
    ) -> tuple[int, int]:
        rounds_left, force = dict(self._resting.things[resting]), self._state.side(side).force
        out = self._fallen.things[fallen]
        plans = tactics.choose(self._rules, force, rounds_left, sorted(against), (), out, shaken)
        rounds_left = {troop: left - 1 for troop, left in rounds_left.items()}
        rounds_left |= {plan.troop: self._rules.leading.rest_rounds for plan in plans}
        return self._plans.number(plans), self._number(rounds_left)

    def _tasks_for(self, *numbers: int) -> list[int]:
        plans = {side: self._plans.things[it] for side, it in zip(SIDES, numbers, strict=True)}
        leading = {}
        for side in SIDES:
            against = (plan.manoeuvre for plan in plans[enemy_of(side)])
            countered = manoeuvre.countered_by(self._rules, against)
            for plan in plans[side]:
                turn = Turn("manoeuvre", side, plan.hero, plan=plan)
                leading[side, plan.hero] = Task((turn,), plan.manoeuvre in countered)
        return [
            self._tasks.number(leading.get((it.side, it.place), it.in_person))
            for it in self._actors
        ]

    def _with_fall(self, fallen: int, place: int) -> list[int]:
        return [self._fallen.number(self._fallen.things[fallen] | {place})]

    def _number(self, rounds_left: dict[Troop, int]) -> int:
        return self._resting.number(frozenset(it for it in rounds_left.items() if it[1] > 0))
