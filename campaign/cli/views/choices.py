"""The units that a hero could lead, and the chance of each manoeuvre."""

import re
from collections.abc import Collection, Iterator, Sequence

from campaign.cli.terminal import Block, Line
from campaign.i18n import _, listed
from campaign.rules.battle.heroes.choosing import Choice, choices, leaders
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.state import State
from campaign.rules.ruleset import Rules
from campaign.text import fitting
from campaign.wording import labels

_SHORT_ENOUGH = 12


def choices_of(state: State, who: Roller) -> Sequence[Choice]:
    """There are none once that person has rolled, or the heroes' step is over."""
    return choices(state, who.side, who.hero) if who.hero in leaders(state, who.side) else ()


def in_full(state: State, who: Roller, options: Sequence[Choice]) -> Iterator[Block]:
    """A line for each unit, then what each manoeuvre does."""
    rules, troops = state.rules, state.side(who.side).force.troops
    for place, group in _by_unit(options).items():
        alike: dict[str, list[str]] = {}
        for it in group:
            chances = f"{it.success * 100:.0f}/{it.with_raise:.0%}"
            alike.setdefault(chances, []).append(_marked(rules, it))
        listing = "; ".join(f"{', '.join(names)} {chances}" for chances, names in alike.items())
        own = _is_own(state, who, place)
        unit = troops[place].name if own else unit_name(state, who, place)
        yield Line(f"{unit} {group[0].die}: {listing}", indent=2)
    yield Line(" ".join([_("Chances of a success/a raise."), *_counter_note(options)]), "dim", 2)
    for name, rule in rules.manoeuvres.items():
        if all(it.manoeuvre != name for it in options):
            continue
        gives = _(
            "{manoeuvre}: {help}, or {more} with a raise; risk {risk}.",
            manoeuvre=labels.manoeuvre_name(rules, name),
            help=labels.help_text(rule.affects, rule.success),
            more=f"{rule.with_raise:+}",
            risk=rule.risk,
        )
        yield Line(gives, indent=2)


def in_brief(state: State, who: Roller, options: Sequence[Choice]) -> Iterator[str]:
    """Such as "Lancers d8 81%: charge 49%, harry". What any unit can do is left to the key."""
    rules = state.rules
    for place, group in _by_unit(options).items():
        best = max(choice.success for choice in group)
        names = [
            _marked(rules, it) + (f"\u00a0{it.success:.0%}" if it.success < best else "")
            for it in group
            if rules.manoeuvres[it.manoeuvre].needs or it.countered or len(group) == 1
        ]
        unit = f"{unit_name(state, who, place)} {group[0].die} {best:.0%}"
        yield unit.replace(" ", "\u00a0") + (f": {', '.join(names)}" if names else "")


def best_of_each(options: Sequence[Choice]) -> list[Choice]:
    """For each manoeuvre, only the unit that is led when none is named."""
    names = dict.fromkeys(choice.manoeuvre for choice in options)
    alike = ([choice for choice in options if choice.manoeuvre == name] for name in names)
    return [max(group, key=lambda choice: choice.success) for group in alike]


def key(rules: Rules, options: Sequence[Choice]) -> str:
    """What `in_brief` leaves unsaid."""
    common = [str(rule.name).lower() for rule in rules.manoeuvres.values() if not rule.needs]
    notes = [_("Any unit: {names}.", names=listed(common))] if common else []
    return " ".join([*notes, *_counter_note(options)])


def _by_unit(options: Sequence[Choice]) -> dict[int, list[Choice]]:
    units: dict[int, list[Choice]] = {}
    for choice in options:
        units.setdefault(choice.troop, []).append(choice)
    return units


def _marked(rules: Rules, choice: Choice) -> str:
    everyone = [labels.manoeuvre_name(rules, it) for it in rules.manoeuvres]
    name = _shortened(labels.manoeuvre_name(rules, choice.manoeuvre), everyone)
    return name.lower() + "*" * choice.counters


def _counter_note(options: Sequence[Choice]) -> list[str]:
    return [_("* counters an enemy manoeuvre.")] if any(it.counters for it in options) else []


def unit_name(state: State, who: Roller, place: int) -> str:
    """The least that this leader must type to choose the unit."""
    own = state.side(who.side)
    troop = own.force.troops[place]
    name = _shortened(troop.name, [it.name for it in own.force.troops if it.army == troop.army])
    if _is_own(state, who, place):
        return name
    return f"{_shortened(troop.army, [army.name for army in own.force.armies])}/{name}"


def _is_own(state: State, who: Roller, place: int) -> bool:
    """Whether the unit can be named without its army."""
    own = state.side(who.side)
    return len(own.force.armies) == 1 or own.force.troops[place].army == own.fighter(who.hero).army


def _shortened(name: str, among: Collection[str]) -> str:
    """One word of a long name, if typing that word is enough to choose it."""
    words = re.findall(r"[^\W\d]{4,}", name) if len(name) > _SHORT_ENOUGH else []
    return next((word for word in words if fitting(word, among) == [name]), name)
