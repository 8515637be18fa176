"""The odds of a battle."""

from campaign.actions.battle.odds import Odds, WithoutPlayers
from campaign.cli.json.roster import Document
from campaign.rules.forces import SIDES
from campaign.rules.odds.forecast import SideForecast, WinChances
from campaign.rules.odds.what_if import Needed


def odds_json(odds: Odds) -> Document:
    return {
        **_chances(odds.forecast.chances),
        "rounds": _tidy(odds.forecast.rounds),
        "sides": {side: _side(odds.forecast.side(side)) for side in SIDES},
        "by_token": [_chances(it) for it in odds.by_token],
        "needed": _needed(odds.needed) if odds.needed else None,
        "without_players": _without(odds.without_players) if odds.without_players else None,
    }


def _without(players: WithoutPlayers) -> Document:
    heroes = [{"army": it.army, "name": it.name} for it in players.sitting_out]
    return {"sat_out": heroes, **_chances(players.chances)}


def _chances(chances: WinChances) -> Document:
    return {
        **{it: _tidy(getattr(chances, it)) for it in (*SIDES, "draw")},
        "exact": chances.margin is None,
        **({} if chances.margin is None else {"margin": _tidy(chances.margin)}),
        "tokens": dict(zip(SIDES, chances.tokens, strict=True)),
    }


def _side(side: SideForecast) -> Document:
    return {
        "name": side.name,
        "power": side.power,
        "soldiers": side.soldiers,
        "soldiers_lost": _tidy(side.soldiers_lost),
        "fates": {fate: _tidy(chance) for fate, chance in sorted(side.fates.items())},
        "heroes": [
            vars(hero)
            | {it: _tidy(getattr(hero, it)) for it in ("wounded", "incapacitated", "fatigued")}
            for hero in side.heroes
        ],
    }


def _needed(needed: Needed) -> Document:
    troop = {it: getattr(needed.troop, it) for it in ("type", "ranged", "quality", "soldiers")}
    return {
        "side": needed.side,
        **troop,
        "reached": needed.reached,
        **_chances(needed.forecast.chances),
    }


def _tidy(value: float) -> float:
    """The last digits are a float's noise, and differ from machine to machine."""
    return round(value, 12)
