"""A solved battle, summed up as a GM asks about it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import comb

from campaign.rules.battle.aftermath import enemy_ratio, reckon, share_lost
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Side
from campaign.rules.odds.heroes import Actor
from campaign.rules.odds.solution import Exits, Solution
from campaign.rules.odds.solver.sampler import Progress
from campaign.rules.odds.solving import THOROUGH, Effort, solve, unseen
from campaign.rules.power import round_half_up
from campaign.rules.ruleset import Fate


@dataclass(frozen=True, kw_only=True)
class HeroRisk:
    name: str | None
    army: str | None
    wounded: float
    """The chance of at least one more wound."""
    incapacitated: float
    fatigued: float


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


@dataclass(frozen=True)
class WinChances:
    tokens: tuple[int, int]
    attacker: float
    defender: float
    margin: float | None

    @property
    def draw(self) -> float:
        return max(1 - self.attacker - self.defender, 0)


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
        return self.chances.draw

    @property
    def chances(self) -> WinChances:
        tokens = (self.attacker.tokens, self.defender.tokens)
        return WinChances(tokens, self.attacker.wins, self.defender.wins, self.margin)


def forecast(
    state: State, simulate: bool = False, progress: Progress = unseen, effort: Effort = THOROUGH
) -> Forecast:
    """From wherever the battle stands, with no Bennies spent and no word from the GM."""
    tokens = (state.attacker.tokens, state.defender.tokens)
    if state.ending:
        exits = [{(state.ending.fate(side), state.side(side).tokens): 1.0} for side in SIDES]
        attacker, defender = (_side(state, *it, ()) for it in zip(SIDES, exits, strict=True))
        return Forecast(attacker=attacker, defender=defender, rounds=0, margin=None)
    actors, (solution,) = solve(state, [tokens], effort, progress, simulate)
    attacker, defender = (
        _side(state, side, solution.exits_of(side), _risks(actors, solution, side))
        for side in SIDES
    )
    return Forecast(
        attacker=attacker, defender=defender, rounds=solution.rounds, margin=solution.margin
    )


def _side(state: State, side: Side, exits: Exits, heroes: Iterable[HeroRisk]) -> SideForecast:
    own = state.side(side)
    fates: dict[Fate, float] = defaultdict(float)
    for (fate, _tokens), chance in exits.items():
        fates[fate] += chance
    if settled := reckon(state):
        lost: float = settled.side(side).soldiers_lost
    else:
        ratio = enemy_ratio(state, side)
        lost = sum(
            chance * _soldiers_lost(state, side, fate, own.tokens_had - tokens, ratio)
            for (fate, tokens), chance in exits.items()
        )
    return SideForecast(
        name=own.force.name,
        power=own.force.power,
        soldiers=own.force.soldiers,
        tokens=own.tokens,
        fates=dict(fates),
        soldiers_lost=lost,
        heroes=tuple(heroes),
    )


def _risks(actors: Sequence[Actor], solution: Solution, side: Side) -> Iterator[HeroRisk]:
    for actor, chances in zip(actors, solution.levels, strict=True):
        if actor.side == side and actor.takes_risks:
            hero, levels = actor.levels[0], actor.levels
            yield HeroRisk(
                name=hero.name,
                army=hero.army,
                wounded=float(chances @ [it.wounds > hero.wounds for it in levels]),
                incapacitated=float(chances @ [*map(actor.is_down, range(len(levels)))]),
                fatigued=float(chances @ [it.fatigue > hero.fatigue for it in levels]),
            )


def _soldiers_lost(
    state: State, side: Side, fate: Fate, tokens_lost: int, ratio: Fraction
) -> float:
    """On average, over the recovery dice still to be rolled."""
    rules, own = state.rules, state.side(side)
    dice = state.rolls_due(side) if state.ending else tokens_lost * rules.aftermath.recovery
    faces = rules.aftermath.recovery_die
    comes_back = max(faces + 1 - rules.aftermath.recover_on[fate], 0) / faces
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
