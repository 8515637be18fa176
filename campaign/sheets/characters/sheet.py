"""A character as any source gives it, and as a sheet of one row that the import can merge."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from campaign.base.counts import MAX_TOUGHNESS, read_count, without_armour
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.base.questions import Question, Unanswered, answer_to
from campaign.base.text import excerpt, fitting
from campaign.members.records import EVERY_FIELD
from campaign.members.show import field_label
from campaign.rules.forces import TRAITS
from campaign.rules.ruleset import Trait
from campaign.sheets import vocabulary
from campaign.sheets.cells import Cells, Sheet
from campaign.sheets.vocabulary import worth_of

UNKNOWN = "?"
"""For a Toughness that the source leaves us unable to work out."""


@dataclass
class GivenCharacter:
    """`values` are by a hero's field, and hold only what the source gives."""

    name: str
    line: int = 1
    values: dict[str, str] = field(default_factory=dict)

    def take_traits(self, dice: Iterable[tuple[str, str]], arcane: Sequence[str] = ()) -> None:
        """Of these attributes and skills, keeps those that battles use.

        `arcane` are further names of arcane skills. Of several, the best is kept.
        """
        for name, die in dice:
            header = vocabulary.read_header(name.replace("(", " "))
            trait = "arcane" if fold(name) in map(fold, arcane) else header and header.field
            if trait in TRAITS and worth_of(die) >= worth_of(self.values.get(trait, "d4-20")):
                self.values[trait] = die


def as_sheet(file: str, character: GivenCharacter, answers: Sequence[str]) -> Sheet:
    """`answers` are as typed after --trait. Asks about a value that cannot be read."""
    values = dict(character.values)
    for name in (*TRAITS, "toughness"):
        if name in values:
            values[name] = _settled(character.name, name, values[name], answers)
    headers: Cells = dict(enumerate(("Hero", *(EVERY_FIELD[it].label for it in values)), 1))
    row: Cells = {at: it for at, it in enumerate((character.name, *values.values()), 1) if it}
    return Sheet(file, {1: headers, 2: row}, is_text=True, lines={2: character.line}, is_hero=True)


def _settled(hero: str, name: str, text: str, answers: Sequence[str]) -> str:
    def read(typed: str) -> str:
        if name == "toughness":
            return str(read_count(without_armour(typed), field_label(name), 1, MAX_TOUGHNESS))
        return str(Trait.parse(typed))

    with suppress(Refusal):
        return read(text)
    if typed := answer_to((hero, name)) or _answers_for(hero, answers).get(name):
        return read(typed)
    told = {"hero": excerpt(hero), "trait": field_label(name), "text": excerpt(text)}
    problem = (
        _("{hero}: the Toughness is not given, and cannot be worked out.", **told)
        if text == UNKNOWN
        else _('{hero}: {trait} is "{text}", which cannot be read.', **told)
    )
    example = f"{field_label(name)}={'7' if name == 'toughness' else 'd8'}"
    way_out = _(
        'Nothing was imported. Give the value like this: --trait "{example}"',
        example=f"{excerpt(hero)}/{example}",
    )
    question = Question(problem, about=(hero, name), prompt=field_label(name), read=read)
    raise Unanswered([question], f"{problem} {way_out}")


def _answers_for(hero: str, answers: Sequence[str]) -> Mapping[str, str]:
    """By field. Each is `Fighting=d8`, or `Lia/Fighting=d8` for one hero alone."""
    found = {}
    for answer in answers:
        subject, _equals, value = answer.rpartition("=")
        who, _slash, trait = subject.rpartition("/")
        if (header := vocabulary.read_header(trait)) and (
            not who or fitting(who, [hero, excerpt(hero)])
        ):
            found[header.field] = value
    return found
