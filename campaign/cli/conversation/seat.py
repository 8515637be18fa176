"""What a word typed at the table is, and what it has to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from campaign.actions.battle.names import characters, find_side, side_names
from campaign.actions.campaigns import Campaign
from campaign.cli.conversation.questions import Questions
from campaign.i18n import _, every_language
from campaign.records.open_battle import Position
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Fighter, Side, Troop
from campaign.text import fold
from campaign.wording import labels


@dataclass(frozen=True)
class Seat:
    campaign: Campaign
    position: Position
    ask: Questions
    who: str = ""
    """The name that the line began with, as in `iara benny 9`."""

    @property
    def state(self) -> State:
        return self.position.state

    @property
    def sides(self) -> list[tuple[str, str]]:
        return [(self.state.side(side).force.name, side) for side in SIDES]

    def side(self) -> Side:
        return find_side(self.state, self.side_as_typed())

    def side_as_typed(self) -> str:
        typed = self.ask.name(_side_names(self.state))
        return typed or self.ask.choice(_("Which side?"), self.sides)

    def member(self, question: str, members: Sequence[Fighter] | Sequence[Troop]) -> str:
        return self.who or self.ask.choice(question, [(it, it) for it in names_of(members)])

    def person(self) -> str:
        """Whoever the line names, if it names anyone."""
        return self.who or self.ask.name(people(self.state))


class Word(NamedTuple):
    """`spellings` is a message id: the word as it is shown, then others that do as well."""

    spellings: str
    meaning: str
    do: Callable[[Seat], Position | None]
    fits: Callable[[State], bool] = lambda _state: True
    personal: bool = False
    """Whether it may also follow a name."""

    @property
    def name(self) -> str:
        return _(self.spellings).partition(",")[0]

    def answers_to(self, typed: str) -> bool:
        known = ",".join(every_language(self.spellings)).split(",")
        return fold(typed) in map(fold, known)


def names_of(members: Sequence[Fighter] | Sequence[Troop]) -> list[str]:
    """As they are typed: with the army, where two have one name."""
    names = [it.name for it in members]
    return [str(it.name) if names.count(it.name) == 1 else f"{it.army}/{it.name}" for it in members]


def people(state: State) -> list[str]:
    """Everyone who can roll: the characters, and the sides."""
    named = [hero for hero in characters(state).values() if hero.name]
    return [
        *dict.fromkeys([*names_of(named), *(str(it.name) for it in named), *_side_names(state)])
    ]


def _side_names(state: State) -> list[str]:
    names = [name for side in SIDES for name in side_names(state.side(side).force)]
    return [*names, *(labels.side_role(side).lower() for side in SIDES)]
