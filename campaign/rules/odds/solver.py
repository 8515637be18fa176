"""Following a battle through every count of tokens, from the most to the fewest."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, Generic, NamedTuple

from campaign.rules.battle import combat
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Side
from campaign.rules.odds.exact import Exact
from campaign.rules.odds.sampled import Sampled
from campaign.rules.odds.sides import Morale, SideChances
from campaign.rules.odds.spreads import Spread, Spreads
from campaign.rules.ruleset import Fate

SIMULATED_BATTLES = 40_000
# Exact answers stop where they would take more than a second or so.
_MOST_STATES_OF_A_SIDE = 125
_MOST_STATES = 350_000

Tokens = tuple[int, int]


class End(NamedTuple):
    fates: tuple[Fate, Fate]
    tokens: Tokens


@dataclass(frozen=True)
class Solution:
    ends: dict[End, float]
    rounds: float
    """Still to be fought, the one under way among them."""
    wounds: dict[tuple[Side, int], list[float]]
    """For a hero in the fray, by side and place: the chance of each count of new wounds."""
    margin: float | None
    """The 95% error of a chance; None if exact."""


def solve(state: State, simulate: bool = False) -> Solution:
    tokens = (state.attacker.tokens, state.defender.tokens)
    if ending := state.ending:
        return Solution({End((ending.attacker_fate, ending.defender_fate), tokens): 1}, 0, {}, None)
    sides = [SideChances(state, side, afresh=True) for side in SIDES]
    levels = (sides[0].wound_levels, sides[1].wound_levels)
    sizes = [prod(side) for side in levels]
    is_small = max(sizes) <= _MOST_STATES_OF_A_SIDE and prod([*sizes, *tokens]) <= _MOST_STATES
    is_exact = not simulate and (is_small or len(levels[0] + levels[1]) <= 2)
    spreads: Spreads[Any] = Exact(levels) if is_exact else Sampled(levels, SIMULATED_BATTLES)
    return _Solver(state, sides, spreads).run(tokens)


class _Solver(Generic[Spread]):
    def __init__(self, state: State, sides: list[SideChances], spreads: Spreads[Spread]) -> None:
        self._state = state
        self._sides = sides
        self._spreads = spreads
        # What reaches each count of tokens, by the morale rolls that are then due.
        self._arrivals: dict[Tokens, dict[tuple[Morale, Morale], list[Spread]]]
        self._arrivals = defaultdict(lambda: defaultdict(list))
        self._ends: dict[End, float] = defaultdict(float)
        self._ended: list[Spread] = []
        self._rounds = 0.0

    def run(self, start: Tokens) -> Solution:
        self._finish_round(start)
        for tokens in product(range(start[0], -1, -1), range(start[1], -1, -1)):
            if standing := list(self._test_morale(tokens)):
                self._fight(self._spreads.merged(standing), tokens, self._sides, until_loss=True)
        heroes = [
            (side, place)
            for side, it in zip(SIDES, self._sides, strict=True)
            for place in it.heroes
        ]
        wounds = self._spreads.wounds(self._spreads.merged(self._ended))
        by_hero = {hero: list(map(float, it)) for hero, it in zip(heroes, wounds, strict=True)}
        return Solution(self._ends, self._rounds, by_hero, self._spreads.margin)

    def _finish_round(self, tokens: Tokens) -> None:
        """The first round may be half played, or have bonuses of its own."""
        sides = [SideChances(self._state, side, afresh=False) for side in SIDES]
        if self._state.turns[0].roll == "morale":
            morale = (sides[0].morale_under_way(), sides[1].morale_under_way())
            self._arrivals[tokens][morale].append(self._spreads.certain())
            self._rounds += 1
        else:
            self._fight(self._spreads.certain(), tokens, sides, until_loss=False)

    def _fight(
        self, spread: Spread, tokens: Tokens, sides: list[SideChances], until_loss: bool
    ) -> None:
        (attacker, defender), (own, enemy) = sides, tokens
        attacks = (attacker.attack(own, enemy), defender.attack(enemy, own))
        fought = self._spreads.fight(spread, attacks, tokens, until_loss)
        self._rounds += fought.rounds
        for lost, struck, part in fought.by_losses:
            if until_loss and not lost and not struck:
                self._end(part, tokens, {("disengaged", "disengaged"): 1})
            else:
                morale = (attacker.morale_after(own, lost), defender.morale_after(enemy, struck))
                self._arrivals[own - lost, enemy - struck][morale].append(part)

    def _test_morale(self, tokens: Tokens) -> Iterator[Spread]:
        """Ends the battles that end here, and gives the rest."""
        arrivals = self._arrivals.pop(tokens, {})
        if arrivals and not all(tokens):
            fates: list[Fate] = ["held" if left else "destroyed" for left in tokens]
            parts = [part for group in arrivals.values() for part in group]
            self._end(self._spreads.merged(parts), tokens, {(fates[0], fates[1]): 1})
            return
        for morale, parts in arrivals.items():
            spread, endings = self._spreads.merged(parts), self._endings(morale, tokens)
            standing = endings.pop(("held", "held"), 0)
            if endings:
                self._end(spread, tokens, endings)
            if standing:
                yield self._spreads.scaled(spread, standing)

    def _endings(
        self, morale: tuple[Morale, Morale], tokens: Tokens
    ) -> dict[tuple[Fate, Fate], float]:
        """Where both have held, the battle goes on."""
        attacker, defender = (
            [(None, own.holds)]
            + [(combat.FailedMorale(*how, left), chance) for how, chance in own.failures.items()]
            for own, left in zip(morale, tokens, strict=True)
        )
        rules, endings = self._state.rules, defaultdict[tuple[Fate, Fate], float](float)
        for (first, chance), (second, other_chance) in product(attacker, defender):
            broken = combat.who_breaks(rules, first, second)
            fates = (
                morale[0].fates[first.critical] if first and "attacker" in broken else "held",
                morale[1].fates[second.critical] if second and "defender" in broken else "held",
            )
            endings[fates] += chance * other_chance
        return endings

    def _end(self, spread: Spread, tokens: Tokens, endings: dict[tuple[Fate, Fate], float]) -> None:
        chance = self._spreads.chance(spread)
        for fates, share in endings.items():
            self._ends[End(fates, tokens)] += chance * share
        self._ended.append(self._spreads.scaled(spread, sum(endings.values())))
