"""Battles for the engine alone, set up and played in the GM's notation."""

from dataclasses import replace

from campaign.actions.campaigns import default_rules
from campaign.rules.battle import engine
from campaign.rules.battle.awaited import awaiting
from campaign.rules.battle.bennies import benny_roll
from campaign.rules.battle.moves import Roll, SpendBenny
from campaign.rules.forces import Force, stand_in
from campaign.rules.notation import parse_condition, parse_dice, parse_passing_foe
from campaign.rules.traits import Trait

TRAITS = ("battle", "spirit", "vigor", "fighting", "shooting", "arcane")


def bent(rules, **sections):
    """The rules with some keys changed: `bent(rules, morale={"both_fail": "draw"})`."""
    changes = {
        key: getattr(rules, key).model_copy(update=value) if isinstance(value, dict) else value
        for key, value in sections.items()
    }
    return rules.model_copy(update=changes)


def character(name="Hero", **sheet):
    traits = {key: Trait.parse(text) for key, text in sheet.items() if key in TRAITS}
    return replace(stand_in(default_rules()), name=name, **sheet | traits)


def force(troops, conditions=(), heroes=(), **commander):
    """`troops` is a listing, or a number of tokens: 10 is 1,000 soldiers of power 4."""
    listing = f"{troops * 100} medium infantry" if isinstance(troops, int) else troops
    banner, parsed = parse_passing_foe(default_rules(), f"Army: {listing}")
    return Force(
        name=banner.name,
        armies=(banner,),
        troops=tuple(replace(it, uid=f"unit {it.seniority}") for it in parsed),
        commander=character("Commander", **commander),
        heroes=tuple(heroes),
        conditions=tuple(parse_condition(default_rules(), it) for it in conditions),
    )


class Field:
    def __init__(self, attacker=10, defender=10, rules=None):
        rules = rules or default_rules()
        forces = (it if isinstance(it, Force) else force(it) for it in (attacker, defender))
        self.state = engine.begin(rules, engine.deploy(rules, *forces))
        self.entries = []

    @property
    def awaited(self):
        return awaiting(self.state)

    @property
    def events(self):
        return engine.standing_events(self.entries)

    @property
    def tokens(self):
        return self.state.attacker.tokens, self.state.defender.tokens

    @property
    def result(self):
        ending = self.state.ending
        return ending and (ending.winner, ending.attacker_fate, ending.defender_fate)

    def do(self, move):
        self.state, events = engine.apply(self.state, move)
        self.entries.append(engine.Entry(move, tuple(events)))
        return self

    def roll(self, *answers):
        for dice in answers:
            self.do(Roll(parse_dice(str(dice), self.awaited.dice)))
        return self

    def benny(self, dice):
        return self.do(SpendBenny(parse_dice(str(dice), benny_roll(self.state).dice)))
