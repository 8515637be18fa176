"""Putting a command's questions to a GM who is at a terminal."""

from collections.abc import Callable
from typing import TypeVar

import click

from campaign.cli import terminal
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.questions import Question, Unanswered, answers_given
from campaign.yes_no import read_yes_no

T = TypeVar("T")


def with_answers(work: Callable[[], T]) -> T:
    """Does the work again after each answer, which may settle later questions too."""
    answers: dict[str, object] = {}
    token = answers_given.set(answers)
    try:
        while True:
            try:
                return work()
            except Unanswered as stopped:
                question = stopped.questions[0]
            answers[question.text] = _ask(question)
    finally:
        answers_given.reset(token)


def _ask(question: Question[T]) -> T:
    """Enter alone changes nothing, so that a hasty key does no harm."""
    numbered = {str(place): it for place, it in enumerate(question.answers, 1)}
    terminal.show([terminal.heading(question.text)], stderr=True)
    if len(numbered) > 1:
        offers = (terminal.Line(f"{place}. {it.text}", indent=2) for place, it in numbered.items())
        terminal.show(offers, stderr=True)
        while typed := _typed(_("Type its number, or Enter to change nothing")):
            if typed in numbered:
                return numbered[typed].value
    else:
        while (is_yes := read_yes_no(_typed(_("(y)es or (n)o")) or "no")) is None:
            pass
        if is_yes:
            return question.answers[0].value
    raise Refusal(_("Nothing was changed."))


def _typed(prompt: str) -> str:
    try:
        return terminal.ask(prompt)
    except EOFError:
        raise click.Abort from None
