from campaign.rules.odds.forecast import forecast
from tests.support.field import Field


def duel(attacker, defender):
    return Field(attacker, defender).state


def chances(state, simulate=False):
    found = forecast(state, simulate)
    return found.attacker.wins, found.defender.wins, found.draw
