"""Battles for the engine alone, set up and played in the GM's notation."""

from dataclasses import replace

from campaign.battles.records import BattleRecord
from campaign.rules.battle import engine
from campaign.rules.battle.aftermath import reckon
from campaign.rules.battle.engine import benny_roll
from campaign.rules.battle.moves import Roll, Roller, SpendBenny
from campaign.rules.battle.rolls import awaiting
from campaign.rules.forces import SIDES, Force, stand_in
from campaign.rules.house.bundled import default_rules
from campaign.rules.notation import parse_condition, parse_dice, parse_passing_foe
from campaign.rules.ruleset import Trait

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
    banner, parsed, _leader = parse_passing_foe(default_rules(), f"Army: {listing}")
    return Force(
        name=banner.name,
        armies=(banner,),
        troops=tuple(replace(it, uid=f"unit {it.seniority}") for it in parsed),
        commander=character("Commander", **commander),
        heroes=tuple(heroes),
        conditions=tuple(parse_condition(default_rules(), it) for it in conditions),
    )


def army(name, listing, heroes=(), conditions=(), **commander):
    """A force of one named army. Its commander is `NAME chief`, and its heroes belong to it."""
    banner, troops, _leader = parse_passing_foe(default_rules(), f"{name}: {listing}")
    return Force(
        name=name,
        armies=(replace(banner, uid=name),),
        troops=tuple(replace(it, uid=f"{name} {it.seniority}") for it in troops),
        commander=character(f"{name} chief", army=name, uid=f"{name} chief", **commander),
        heroes=tuple(replace(it, army=name, uid=it.name) for it in heroes),
        conditions=tuple(
            replace(parse_condition(default_rules(), it), owner=name) for it in conditions
        ),
    )


def allied(first, second):
    """One side, under the first army's commander."""
    return replace(
        first,
        name=f"{first.name} + {second.name}",
        armies=first.armies + second.armies,
        troops=first.troops + second.troops,
        heroes=(*first.heroes, second.commander, *second.heroes),
        conditions=first.conditions + second.conditions,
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

    @property
    def record(self):
        return BattleRecord(
            number=1,
            state="open",
            name="",
            place="",
            date="",
            seed=None,
            rules=self.state.rules,
            opening=self.state.opening,
            events=self.events,
            awaiting=self.awaited,
            aftermath=reckon(self.state),
        )

    def who(self, name):
        """A side stands for its commander."""
        if name is None or name in SIDES:
            return name and Roller(name)
        return next(
            Roller(side, place)
            for side in SIDES
            for place, hero in enumerate(self.state.side(side).force.heroes)
            if hero.name == name
        )

    def fighter(self, name):
        return self.state.side(self.who(name).side).fighter(self.who(name).hero)

    def modifiers(self, who=None):
        awaited = awaiting(self.state, self.who(who))
        return [(it.name or it.source, it.value) for it in awaited.modifiers]

    def do(self, move):
        self.state, events = engine.apply(self.state, move)
        self.entries.append(engine.Entry(move, tuple(events)))
        return self

    def roll(self, *answers, who=None):
        for dice in answers:
            awaited = engine.awaited_or_refuse(self.state, self.who(who))
            self.do(Roll(parse_dice(str(dice), awaited.dice), self.who(who)))
        return self

    def benny(self, dice, who=None, soak=False):
        bought = benny_roll(self.state, self.who(who), soak)
        return self.do(SpendBenny(parse_dice(str(dice), bought.dice), self.who(who), soak))
