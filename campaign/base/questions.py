"""The one way to ask the GM what was meant, where going on would be a guess.

An unanswered question stops the command, and so nothing is saved. At a terminal the GM is then
asked, and the command runs again with the answer. Elsewhere it is a refusal that names the options
that answer. No transaction is ever open while the GM thinks.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar, cast

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.immutable import immutable

T = TypeVar("T")

answers_given: ContextVar[Mapping[Hashable, object]] = ContextVar(
    "answers_given", default=MappingProxyType({})
)
"""By what each question is about, which must be the same when the command runs again."""


class Answer(NamedTuple, Generic[T]):
    value: T
    """A Question here is asked next, and gives the value."""
    text: str
    option: str = ""
    """What gives this answer on the command line."""


@immutable()
class Question:
    """With only one answer, the GM says yes or no, and no changes nothing."""

    text: str
    answers: Sequence[Answer[Any]] = ()
    details: Sequence[str] = ()
    about: Hashable = None
    """What the answer is kept under, if not the text."""
    prompt: str = ""
    read: Callable[[str], object] | None = None
    """Reads an answer that is not on the list. With None or a Refusal, the GM is asked again."""


class Unanswered(Refusal):
    """At a terminal, the questions are asked in turn. A generator can read the earlier answers."""

    def __init__(
        self, questions: Iterable[Question], message: str, problems: Iterable[str] = ()
    ) -> None:
        super().__init__(message, problems)
        self.questions = questions


def answer_to(about: Hashable) -> Any:
    """None if the GM has not been asked."""
    return answers_given.get().get(about)


def answers_of(kind: type[T]) -> tuple[T, ...]:
    return tuple(it for it in answers_given.get().values() if isinstance(it, kind))


def choose(question: str, *answers: Answer[T]) -> T:
    """Call it only where the command line has not answered already."""
    if question in answers_given.get():
        return cast(T, answer_to(question))
    options = (f"  {it.option}: {it.text}" for it in answers)
    way_out = _("Nothing was changed. Type the command again with the option that you mean.")
    raise Unanswered([Question(question, answers)], "\n".join([question, *options, way_out]))


def confirm(question: str, option: str) -> None:
    """Returns only if the GM says yes."""
    choose(question, Answer(True, _("yes"), option))
