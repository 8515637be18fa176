"""A solved battle, summed up as a GM asks about it."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import comb

from campaign.rules.battle.aftermath import reckon, share_lost
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.odds.solver import Solution, solve
from campaign.rules.power import round_half_up
from campaign.rules.ruleset import Fate


@dataclass(frozen=True, kw_only=True)
class HeroRisk:
    name: str | None
    army: str | None
    wounded: float
    """The chance of at least one more wound."""
    incapacitated: float


@dataclass(frozen=True, kw_only=True)
class SideForecast:
    name: str
    power: Decimal
    soldiers: int
    tokens: int
    fates: dict[Fate, float]
    soldiers_lost: float
    heroes: tuple[HeroRisk, ...]

    @property
    def wins(self) -> float:
        return self.fates.get("held", 0)


@dataclass(frozen=True, kw_only=True)
class Forecast:
    attacker: SideForecast
    defender: SideForecast
    rounds: float
    margin: float | None

    def side(self, side: Side) -> SideForecast:
        return self.attacker if side == "attacker" else self.defender

    @property
    def draw(self) -> float:
        return max(1 - self.attacker.wins - self.defender.wins, 0)


def forecast(state: State, simulate: bool = False) -> Forecast:
    """From wherever the battle stands, with no Bennies spent and no word from the GM."""
    solution = solve(state, simulate)
    attacker, defender = (_side(state, solution, side) for side in SIDES)
    return Forecast(
        attacker=attacker, defender=defender, rounds=solution.rounds, margin=solution.margin
    )


def _side(state: State, solution: Solution, side: Side) -> SideForecast:
    own, at = state.side(side), SIDES.index(side)
    fates: dict[Fate, float] = defaultdict(float)
    exits: dict[tuple[Fate, int], float] = defaultdict(float)
    for end, chance in solution.ends.items():
        fates[end.fates[at]] += chance
        exits[end.fates[at], own.tokens_had - end.tokens[at]] += chance
    if settled := reckon(state):
        lost: float = settled.side(side).soldiers_lost
    else:
        lost = sum(chance * _soldiers_lost(state, side, *how) for how, chance in exits.items())
    return SideForecast(
        name=own.force.name,
        power=own.force.power,
        soldiers=own.force.soldiers,
        tokens=own.tokens,
        fates=dict(fates),
        soldiers_lost=lost,
        heroes=tuple(
            HeroRisk(name=hero.name, army=hero.army, wounded=sum(it[1:]), incapacitated=it[-1])
            for place, hero in enumerate(own.force.heroes)
            if (it := solution.wounds.get((side, place)))
        ),
    )


def _soldiers_lost(state: State, side: Side, fate: Fate, tokens_lost: int) -> float:
    """On average, over the recovery dice still to be rolled."""
    rules, own = state.rules, state.side(side)
    dice = state.rolls_due(side) if state.ending else tokens_lost * rules.aftermath.recovery
    faces = rules.aftermath.recovery_die
    comes_back = max(faces + 1 - rules.aftermath.recover_on[fate], 0) / faces
    ratio = Fraction(state.side(enemy_of(side)).force.power) / Fraction(own.force.power)
    soldiers, expected = own.force.soldiers, 0.0
    for back in range(dice + 1):
        share, _limit = share_lost(
            rules,
            had=own.tokens_had,
            lost=tokens_lost,
            recovered=own.tokens_recovered + back,
            fate=fate,
            enemy_ratio=ratio,
        )
        chance = comb(dice, back) * comes_back**back * (1 - comes_back) ** (dice - back)
        expected += chance * round_half_up(share * soldiers)
    return expected
