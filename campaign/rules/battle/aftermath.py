"""What a battle costs and earns: soldiers lost, missions, promotions and wounds."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from campaign.base.counts import MAX_MISSIONS
from campaign.base.immutable import immutable
from campaign.rules.battle.combat import percent_saved
from campaign.rules.battle.state import State, power_in_battle
from campaign.rules.forces import SIDES, Fighter, Side, Troop, enemy_of, is_incapacitated
from campaign.rules.power import quality_of, round_half_up, trained_after
from campaign.rules.ruleset import Fate, Rules

ShareLimit = Literal["destroyed", "enemy-power"]


@immutable(kw_only=True)
class UnitOutcome:
    uid: str | None
    army: str
    name: str
    soldiers: int
    """As it took the field."""
    lost: int
    lost_by_rules: int
    missions_gained: int
    missions: int
    """After the battle."""
    quality_before: str
    quality: str
    manoeuvres: tuple[str, ...] = ()
    """The ids of those that it made, in order."""
    risk: Decimal = Decimal(0)

    @property
    def survivors(self) -> int:
        return self.soldiers - self.lost


@immutable(kw_only=True)
class HeroOutcome:
    uid: str | None
    army: str | None
    name: str | None
    wounds_before: int
    wounds: int
    incapacitated: bool
    fatigue_before: int = 0
    fatigue: int = 0

    @property
    def is_changed(self) -> bool:
        return (self.wounds, self.fatigue) != (self.wounds_before, self.fatigue_before)


@immutable(kw_only=True)
class SideAftermath:
    tokens_had: int
    tokens_lost: int
    tokens_recovered: int
    share: Fraction
    share_limit: ShareLimit | None
    """The floor or the ceiling that set the share, if one did."""
    units: tuple[UnitOutcome, ...]
    heroes: tuple[HeroOutcome, ...]
    percent_saved: int = 0
    """What unused points took off the share, after its floor and its ceiling."""

    @property
    def soldiers_lost(self) -> int:
        return sum(unit.lost for unit in self.units)

    @property
    def promotions(self) -> tuple[UnitOutcome, ...]:
        return tuple(unit for unit in self.units if unit.quality != unit.quality_before)


@immutable(kw_only=True)
class Aftermath:
    attacker: SideAftermath
    defender: SideAftermath

    def side(self, side: Side) -> SideAftermath:
        return self.attacker if side == "attacker" else self.defender

    @property
    def units(self) -> tuple[UnitOutcome, ...]:
        return self.attacker.units + self.defender.units

    @property
    def heroes(self) -> tuple[HeroOutcome, ...]:
        return self.attacker.heroes + self.defender.heroes

    @property
    def promotions(self) -> tuple[UnitOutcome, ...]:
        return self.attacker.promotions + self.defender.promotions


def share_lost(
    rules: Rules, *, had: int, lost: int, recovered: int, fate: Fate, enemy_ratio: Fraction
) -> tuple[Fraction, ShareLimit | None]:
    """`enemy_ratio` is the enemy's power over the side's own."""
    if not rules.aftermath.losses:
        return Fraction(0), None
    share = (lost - recovered + recovered * Fraction(rules.aftermath.recovered_percent, 100)) / had
    share = min(share * Fraction(rules.aftermath.losses_percent, 100), Fraction(1))
    limit: ShareLimit | None = None
    least = Fraction(rules.aftermath.destroyed_percent, 100)
    if fate == "destroyed" and share < least:
        share, limit = least, "destroyed"
    return (enemy_ratio, "enemy-power") if share > enemy_ratio else (share, limit)


def after_saving(share: Fraction, percent_saved: int) -> Fraction:
    return share * Fraction(100 - percent_saved, 100)


def enemy_ratio(state: State, side: Side) -> Fraction:
    """The enemy's power over the side's own: the greatest share that the side can lose."""
    own, enemy = (Fraction(power_in_battle(state, it)) for it in (side, enemy_of(side)))
    return enemy / own


def spread(total: int, sizes: Sequence[int], seniority: Sequence[int]) -> list[int]:
    """Shares out `total` by largest remainder. A tie goes to the larger, then to the older."""
    whole = sum(sizes) or 1
    shares = [total * size // whole for size in sizes]
    claims = sorted(
        range(len(sizes)), key=lambda at: (-(total * sizes[at] % whole), -sizes[at], seniority[at])
    )
    for at in claims[: total - sum(shares)]:
        shares[at] += 1
    return shares


def spread_by_risk(total: int, troops: Sequence[Troop], risks: Sequence[Decimal]) -> list[int]:
    """By soldiers × (1 + risk). What a unit cannot bear falls on the others."""
    # A risk has two decimal places, so these weights are exact.
    weights = [int(it.soldiers * 100 * (1 + risk)) for it, risk in zip(troops, risks, strict=True)]
    wiped_out = [0] * len(troops)
    while True:
        left, whole = total - sum(wiped_out), sum(weights)
        over = [at for at, it in enumerate(troops) if left * weights[at] > it.soldiers * whole]
        if not over:
            shares = spread(left, weights, [troop.seniority for troop in troops])
            return [share + dead for share, dead in zip(shares, wiped_out, strict=True)]
        for at in over:
            wiped_out[at], weights[at] = troops[at].soldiers, 0


def unit_outcome(
    rules: Rules,
    troop: Troop,
    *,
    lost: int,
    lost_by_rules: int,
    counts_mission: bool,
    manoeuvres: tuple[str, ...] = (),
    risk: Decimal = Decimal(0),
) -> UnitOutcome:
    """A passing foe is on no roster, so it gains no mission."""
    earns = counts_mission and troop.uid is not None and lost < troop.soldiers
    missions = min(troop.missions + (rules.aftermath.missions if earns else 0), MAX_MISSIONS)
    return UnitOutcome(
        uid=troop.uid,
        army=troop.army,
        name=troop.name,
        soldiers=troop.soldiers,
        lost=lost,
        lost_by_rules=lost_by_rules,
        missions_gained=missions - troop.missions,
        missions=missions,
        quality_before=troop.quality,
        quality=quality_of(
            rules, missions, trained_after(troop.trained, missions - troop.missions)
        ),
        manoeuvres=manoeuvres,
        risk=risk,
    )


def reckon(state: State) -> Aftermath | None:
    """The aftermath, once the battle is decided."""
    if not state.ending or state.turns:
        return None
    attacker, defender = (_reckon_side(state, side, state.ending.fate(side)) for side in SIDES)
    return Aftermath(attacker=attacker, defender=defender)


def _reckon_side(state: State, side: Side, fate: Fate) -> SideAftermath:
    rules, own = state.rules, state.side(side)
    troops = own.force.troops
    share, limit = share_lost(
        rules,
        had=own.tokens_had,
        lost=own.tokens_lost,
        recovered=own.tokens_recovered,
        fate=fate,
        enemy_ratio=enemy_ratio(state, side),
    )
    saved = percent_saved(rules, own.points_unused)
    share = after_saving(share, saved)
    led = [[it for it in own.led if it.troop == troop] for troop in troops]
    risks = [sum((it.risk for it in made), Decimal(0)) for made in led]
    losses = spread_by_risk(round_half_up(share * own.force.soldiers), troops, risks)
    overruled = dict(own.overruled_losses)
    return SideAftermath(
        tokens_had=own.tokens_had,
        tokens_lost=own.tokens_lost,
        tokens_recovered=own.tokens_recovered,
        share=share,
        share_limit=limit,
        percent_saved=saved,
        units=tuple(
            unit_outcome(
                rules,
                troop,
                lost=overruled.get(place, losses[place]),
                lost_by_rules=losses[place],
                counts_mission=state.counts_mission,
                manoeuvres=tuple(it.manoeuvre for it in led[place]),
                risk=risks[place],
            )
            for place, troop in enumerate(troops)
        ),
        heroes=tuple(
            HeroOutcome(
                uid=hero.uid,
                army=hero.army,
                name=hero.name,
                wounds_before=hero.wounds - hero.wounds_taken,
                wounds=hero.wounds,
                incapacitated=is_incapacitated(rules, hero),
                fatigue_before=hero.fatigue - hero.fatigue_taken,
                fatigue=hero.fatigue,
            )
            for hero in _heroes_who_served(state, side)
        ),
    )


def _heroes_who_served(state: State, side: Side) -> list[Fighter]:
    """The first commander is one of them only if he gave up the command, and was hurt."""
    own, first = state.side(side), state.opening.force(side).commander
    return [
        it
        for it in (*own.force.heroes, *own.heroes_away, own.force.commander)
        if it.name and (it.wounds_taken or it.fatigue_taken or not it.is_same(first))
    ]
