"""What a word typed at the table has to work with: the battle, and a way to ask the GM."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeVar

from campaign.base.i18n import _, every_language
from campaign.base.immutable import immutable
from campaign.base.language import fold
from campaign.base.text import fitting
from campaign.battles.names import characters, find_side, player_of_each_hero, side_names
from campaign.battles.records import Position
from campaign.rules import labels
from campaign.rules.battle.state import State
from campaign.rules.forces import SIDES, Fighter, Side, Troop
from campaign.store.transaction import Campaign, reading
from campaign.terminal import output
from campaign.terminal.line_reader import LineReader

T = TypeVar("T")

_MOST_WORDS = 12
_FIRST_WORD = re.compile(r'\s*(?:"([^"]*)"|(\S+))\s*')


class Asker:
    """`ahead` is the rest of the line: `tokens horde -2 the bridge burns` is asked nothing."""

    def __init__(self, reader: LineReader, line: str) -> None:
        self._reader = reader
        self._asked = False
        self.ahead = line.strip()

    def word(self, question: str) -> str:
        return self._required(self._next_word() or self._ask(question))

    def text(self, question: str) -> str:
        """Takes all that is left of the line."""
        return self._required(self.rest() or self._ask(question))

    def optional(self, question: str) -> str:
        """Not asked of someone who typed everything else in one breath."""
        return self.rest() or (self._ask(question) if self._asked else "")

    def always(self, question: str) -> str:
        """Asks whatever was typed before. The answer may be blank."""
        return self._ask(question)

    def name(self, names: Collection[str], take: bool = True) -> str:
        """The most words at the start of the line that fit a name. They need no quotes."""
        quoted = self.ahead.startswith('"')
        words = [self._first_word()[0]] if quoted else self.ahead.split()[:_MOST_WORDS]
        for length in range(len(words), 0, -1):
            typed = " ".join(words[:length])
            if any(_stands_for(typed, name) for name in fitting(typed, names)):
                if take:
                    after = self.ahead.split(None, length)[length:]
                    self.ahead = self._first_word()[1] if quoted else "".join(after)
                return typed
        return ""

    def choice(self, question: str, options: Sequence[tuple[str, T]]) -> T | str:
        """An option, by its number or its label; anything else comes back as it was typed."""
        labels = [label for label, _value in options]
        return self._choose(question, options, self.name(labels) or self._next_word())

    def last_choice(self, question: str, options: Sequence[tuple[str, T]]) -> T | str:
        """As `choice`, taking all that is left of the line."""
        return self._choose(question, options, self.rest())

    def _choose(self, question: str, options: Sequence[tuple[str, T]], typed: str) -> T | str:
        if not typed:
            rows = [(at, label) for at, (label, _value) in enumerate(options, 1)]
            output.show([output.Grid(["", ""], rows, indent=2)] if rows else [])
            typed = self._required(self._ask(question))
        for at, (label, value) in enumerate(options, 1):
            if fold(typed) in (str(at), fold(label)):
                return value
        return typed

    def _first_word(self) -> tuple[str, str]:
        """With what follows it."""
        found = _FIRST_WORD.match(self.ahead)
        return (found[1] or found[2] or "", self.ahead[found.end() :]) if found else ("", "")

    def _next_word(self) -> str:
        word, self.ahead = self._first_word()
        return word

    def rest(self) -> str:
        rest, self.ahead = self.ahead, ""
        return _unquoted(rest)

    def _ask(self, question: str) -> str:
        self._asked = True
        return _unquoted(self._reader.read(f"{question} > "))

    @staticmethod
    def _required(answer: str) -> str:
        if not answer:
            raise Cancelled(_("Nothing was done."))
        return answer


@immutable()
class Seat:
    campaign: Campaign
    position: Position
    ask: Asker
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
        return self.who or self.ask.name(people(self.state)) or self._player()

    def _player(self) -> str:
        """A player's name stands for the hero."""
        if not self.ask.ahead[:1].isalpha():
            return ""
        with reading(self.campaign) as tx:
            played = player_of_each_hero(tx)
        present = (played.get(it.uid or "") for it in characters(self.state).values())
        return self.ask.name(list(filter(None, present)))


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


class Cancelled(Exception):
    """A question that needed an answer was left blank."""


def _stands_for(typed: str, name: str) -> bool:
    """Dice must not pass for a part of a name such as "Legion 12"."""
    if not any(map(str.isalpha, typed)):
        return fold(typed) == fold(name)
    return " " not in typed or f" {fold(typed)} " in f" {fold(name)} "


def _unquoted(text: str) -> str:
    return text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text
