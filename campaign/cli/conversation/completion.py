"""What Tab offers in the conversation: words, and the names of this battle."""

import re
from collections.abc import Iterator, Sequence

from campaign.actions.battle.leading import manoeuvre_names
from campaign.actions.battle.names import characters
from campaign.cli.conversation.orders import ORDERS
from campaign.cli.conversation.seat import names_of, people
from campaign.cli.conversation.words import WORDS
from campaign.cli.line_reader import Completion
from campaign.cli.views.choices import choices_of, unit_name
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES
from campaign.text import fitting, fold
from campaign.wording import labels


def completions(state: State, typed: str) -> list[Completion]:
    """A name may be of several words, so the longest end of the line that starts one is used."""
    for start in (found.start() for found in re.finditer(r"(?<!\S)(?=\S|$)", typed)):
        begun = fold(typed[start:]) + " " * typed[start:].endswith(" ")
        expected = dict.fromkeys(_expected(state, typed[:start].split()))
        if fits := [name for name in expected if fold(name).startswith(begun)]:
            return [Completion(f"{name} ", len(typed) - start) for name in fits]
    return []


def _expected(state: State, before: list[str]) -> list[str]:
    rules, everyone = state.rules, people(state)
    words = [word for word in (*WORDS, *ORDERS) if word.fits(state)]
    if not before:
        return [*everyone, *(word.name for word in words)]
    troops = [troop for side in SIDES for troop in state.side(side).force.troops]
    manoeuvres = [labels.manoeuvre_name(rules, key).lower() for key in rules.manoeuvres]
    manoeuvres *= rules.leading.enabled
    if fitting(" ".join(before), everyone):
        return [*manoeuvres, *(word.name for word in words if word.personal)]
    if manoeuvres and fitting(before[-1], manoeuvre_names(rules)):
        return list(_units_to_lead(state, before)) or names_of(troops)
    conditions = [str(condition.name) for condition in rules.conditions.values()]
    return [*everyone, *(troop.name for troop in troops), *manoeuvres, *conditions]


def _units_to_lead(state: State, before: Sequence[str]) -> Iterator[str]:
    """Those that the hero named on this line could lead in the manoeuvre named last."""
    names = manoeuvre_names(state.rules)
    wanted = {names[name] for name in fitting(before[-1], names)}
    for who, hero in characters(state).items():
        if hero.name and any(fitting(word, [hero.name]) for word in before[:-1]):
            options = (it for it in choices_of(state, who) if it.manoeuvre in wanted)
            yield from (unit_name(state, who, choice.troop) for choice in options)
