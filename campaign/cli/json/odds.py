"""The odds of a battle."""

from campaign.actions.battle.odds import Odds
from campaign.cli.json.roster import Document
from campaign.rules.forces import SIDES
from campaign.rules.odds.forecast import Forecast, SideForecast
from campaign.rules.odds.what_if import Needed


def odds_json(odds: Odds) -> Document:
    return {
        **_chances(odds.forecast),
        "rounds": _tidy(odds.forecast.rounds),
        "sides": {side: _side(odds.forecast.side(side)) for side in SIDES},
        "by_token": [_chances(it) for it in odds.by_token],
        "needed": _needed(odds.needed) if odds.needed else None,
    }


def _chances(forecast: Forecast) -> Document:
    return {
        **{side: _tidy(forecast.side(side).wins) for side in SIDES},
        "draw": _tidy(forecast.draw),
        "exact": forecast.margin is None,
        **({} if forecast.margin is None else {"margin": _tidy(forecast.margin)}),
        "tokens": {side: forecast.side(side).tokens for side in SIDES},
    }


def _side(side: SideForecast) -> Document:
    return {
        "name": side.name,
        "power": side.power,
        "soldiers": side.soldiers,
        "soldiers_lost": _tidy(side.soldiers_lost),
        "fates": {fate: _tidy(chance) for fate, chance in sorted(side.fates.items())},
        "heroes": [
            vars(hero) | {it: _tidy(getattr(hero, it)) for it in ("wounded", "incapacitated")}
            for hero in side.heroes
        ],
    }


def _needed(needed: Needed) -> Document:
    troop = {it: getattr(needed.troop, it) for it in ("type", "ranged", "quality", "soldiers")}
    return {"side": needed.side, **troop, "reached": needed.reached, **_chances(needed.forecast)}


def _tidy(value: float) -> float:
    """The last digits are a float's noise, and differ from machine to machine."""
    return round(value, 12)
