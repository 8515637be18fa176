"""The one way to ask the GM what was meant, where going on would be a guess.

An unanswered question stops the command, and so nothing is saved. At a terminal the GM is then
asked, and the command runs again with the answer. Elsewhere it is a refusal that names the options
that answer. No transaction is ever open while the GM thinks.
"""

from collections.abc import Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar, cast

from campaign.errors import Refusal
from campaign.i18n import _

T = TypeVar("T")

answers_given: ContextVar[Mapping[str, object]] = ContextVar(
    "answers_given", default=MappingProxyType({})
)
"""By the text of the question, which must therefore be the same when the command runs again."""


class Answer(NamedTuple, Generic[T]):
    value: T
    text: str
    option: str
    """What gives this answer on the command line."""


@dataclass(frozen=True)
class Question(Generic[T]):
    """With only one answer, the GM says yes or no, and no changes nothing."""

    text: str
    answers: Sequence[Answer[T]]

    def __str__(self) -> str:
        return "\n".join([self.text, *(f"  {it.option}: {it.text}" for it in self.answers)])


class Unanswered(Refusal):
    def __init__(self, *questions: Question[Any]) -> None:
        self.questions = questions
        way_out = _("Nothing was changed. Type the command again with the option that you mean.")
        super().__init__("\n".join([*map(str, questions), way_out]))


def choose(question: str, *answers: Answer[T]) -> T:
    """Call it only where the command line has not answered already."""
    if question in answers_given.get():
        return cast(T, answers_given.get()[question])
    raise Unanswered(Question(question, answers))


def confirm(question: str, option: str) -> None:
    """Returns only if the GM says yes."""
    choose(question, Answer(True, _("yes"), option))
