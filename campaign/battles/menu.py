"""What a player may choose in an epic battle: a line to read aloud, or every choice in full."""

import re
import shutil
from collections.abc import Collection, Iterator, Sequence

from campaign.base.i18n import N_, _
from campaign.base.language import alternatives, listed, signed
from campaign.base.text import fitting
from campaign.battles.awaited import roller_name
from campaign.rules import labels
from campaign.rules.battle.leading import ManoeuvreChoice, choices, leaders
from campaign.rules.battle.manoeuvres import commanders_units, room_left
from campaign.rules.battle.moves import Roller
from campaign.rules.battle.rolls import awaiting
from campaign.rules.battle.state import State
from campaign.rules.forces import Side
from campaign.rules.ruleset import AFFECTED, Rules
from campaign.terminal.output import Block, Line

_ROLLS = {
    "battle": N_("Battle {room}"),
    "enemy_battle": N_("enemy's Battle {room}"),
    "morale": N_("morale {room}"),
    "enemy_morale": N_("enemy's morale {room}"),
}
_SHORT_ENOUGH = 12


def best_of_each(options: Sequence[ManoeuvreChoice]) -> list[ManoeuvreChoice]:
    """For each manoeuvre, only the unit that is led when none is named."""
    names = dict.fromkeys(choice.manoeuvre for choice in options)
    alike = ([choice for choice in options if choice.manoeuvre == name] for name in names)
    return [max(group, key=lambda choice: choice.success) for group in alike]


def on_the_menu(
    state: State, who: Roller, options: Sequence[ManoeuvreChoice]
) -> list[ManoeuvreChoice]:
    """A commander is offered the units of their own army, since the players will want the rest."""
    return best_of_each([it for it in options if _is_own(state, who, it.troop)] or options)


def players_line(state: State, who: Roller, options: Sequence[ManoeuvreChoice]) -> str:
    """Such as "Lia: Shooting d10, charge* d8 (6+) or rally d8". The least useful may be cut."""
    rules, name = state.rules, roller_name(state, who)
    offers = [
        _offer(rules, _marked(rules, it), it.die.sides, it.modifier)
        for it in on_the_menu(state, who, options)
    ]
    if who.hero is None:
        if commanders_units(state, who.side) > 1:
            name = _("{who} (two units)", who=name)
    elif awaited := awaiting(state, who):
        skill = state.side(who.side).fighter(who.hero).fights_with
        offers.insert(
            0, _offer(rules, labels.skill_name(skill.name), skill.trait.sides, awaited.modifier)
        )
    line, width = f"{name}: {alternatives(offers)}", shutil.get_terminal_size().columns - 2
    while len(line) > width and len(offers) > 2:
        offers.pop()
        line = f"{name}: {', '.join(offers)}…"
    return line


def _offer(rules: Rules, name: str, sides: int, modifier: int) -> str:
    """With what the dice must show, where that is not the usual target."""
    needed = f" ({max(rules.dice.target - modifier, 2)}+)" if modifier else ""
    return f"{name} d{sides}{needed}"


def limits(state: State, side: Side) -> Iterator[str]:
    """What a player should know before choosing: the room left, and what is harder by now."""
    rules = state.rules
    rooms = [
        _(_ROLLS[it], room=room)
        for it in AFFECTED
        if (room := room_left(state, side, it)) is not None
    ]
    if rooms:
        yield _("Left of the limit: {rooms}.", rooms=", ".join(rooms))
    ordered = dict.fromkeys(plan.manoeuvre for plan in state.side(side).plans)
    if ordered and rules.leading.repeat_penalty:
        yield _(
            "Already ordered, so now at {penalty}: {names}.",
            penalty=signed(-rules.leading.repeat_penalty),
            names=listed(labels.manoeuvre_name(rules, it).lower() for it in ordered),
        )


def choices_of(state: State, who: Roller) -> Sequence[ManoeuvreChoice]:
    """There are none once that person has rolled, or the heroes' step is over."""
    return choices(state, who.side, who.hero) if who.hero in leaders(state, who.side) else ()


def in_full(state: State, who: Roller, options: Sequence[ManoeuvreChoice]) -> Iterator[Block]:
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
        yield Line(f"{unit} d{group[0].die.sides}: {listing}", indent=2)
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


def _by_unit(options: Sequence[ManoeuvreChoice]) -> dict[int, list[ManoeuvreChoice]]:
    units: dict[int, list[ManoeuvreChoice]] = {}
    for choice in options:
        units.setdefault(choice.troop, []).append(choice)
    return units


def _marked(rules: Rules, choice: ManoeuvreChoice) -> str:
    everyone = [labels.manoeuvre_name(rules, it) for it in rules.manoeuvres]
    name = _shortened(labels.manoeuvre_name(rules, choice.manoeuvre), everyone)
    return name.lower() + "*" * choice.counters


def _counter_note(options: Sequence[ManoeuvreChoice]) -> list[str]:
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
