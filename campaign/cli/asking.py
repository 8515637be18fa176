"""Putting a command's questions to a GM who is at a terminal."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import click

from campaign.cli import terminal
from campaign.errors import Refusal
from campaign.i18n import _
from campaign.questions import Question, Unanswered, answers_given
from campaign.yes_no import read_yes_no

T = TypeVar("T")


def with_answers(work: Callable[[], T]) -> T:
    """Does the work again after the answers, which may settle later questions too."""
    answers: dict[Hashable, object] = {}
    token = answers_given.set(answers)
    try:
        while True:
            try:
                return work()
            except Unanswered as stopped:
                questions = stopped.questions
            for question in questions:
                answers[question.about or question.text] = _ask(question)
    finally:
        answers_given.reset(token)


def _ask(question: Question) -> object:
    """Enter alone changes nothing, so that a hasty key does no harm."""
    details = (terminal.Line(f"- {it}", indent=2) for it in question.details)
    terminal.show([terminal.heading(question.text), *details], stderr=True)
    if len(question.answers) == 1:
        while (is_yes := read_yes_no(_typed(_("(y)es or (n)o")) or "no")) is None:
            pass
        if is_yes:
            return question.answers[0].value
        raise Refusal(_("Nothing was changed."))
    numbered = {str(place): it for place, it in enumerate(question.answers, 1)}
    offers = (terminal.Line(f"{place}. {it.text}", indent=2) for place, it in numbered.items())
    terminal.show(offers, stderr=True)
    prompt = question.prompt or _("Type its number, or Enter to change nothing")
    while (typed := _typed(prompt)) or not numbered:
        if typed in numbered:
            value = numbered[typed].value
            return _ask(value) if isinstance(value, Question) else value
        try:
            if typed and question.read and (value := question.read(typed)) is not None:
                return value
        except Refusal as refusal:
            terminal.error(str(refusal))
    raise Refusal(_("Nothing was changed."))


def _typed(prompt: str) -> str:
    try:
        return terminal.ask(prompt)
    except EOFError:
        raise click.Abort from None
