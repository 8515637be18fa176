"""How a command is declared. It gets an `Invocation` and returns a `Reply`.

The conventions come from here: --json, --dry-run, -f and --lang anywhere, and an example in help.
"""

import json
import os
import re
import sys
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, fields
from decimal import Decimal
from functools import cached_property, partial, wraps
from inspect import cleandoc
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from campaign.base.errors import Refusal, notify
from campaign.base.files import ENCODINGS, encoding_given, typed_path
from campaign.base.i18n import N_, _
from campaign.base.immutable import immutable
from campaign.base.questions import Question, Unanswered, answers_given
from campaign.base.text import read_yes_no
from campaign.terminal import output
from campaign.terminal.help import Argument, Explained, Option, program_of, recognise

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

    from campaign.rules.ruleset import Rules
    from campaign.store.transaction import Campaign


Function = TypeVar("Function", bound=Callable[..., Any])

option = partial(click.option, cls=Option)
argument = partial(click.argument, cls=Argument)

COMMANDS: dict[str, Explained] = {}
"""Every command declared so far, by its full name: "status", "unit add"."""

T = TypeVar("T")


class _TypedPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return value if isinstance(value, Path) else typed_path(value)


PATH = _TypedPath()


@dataclass
class Invocation:
    file: Path | None
    as_json: bool
    dry_run: bool

    @cached_property
    def campaign(self) -> "Campaign":
        return program_of(click.get_current_context()).open_campaign(self.file, self.dry_run)

    @cached_property
    def pasted(self) -> str:
        """All that is typed or piped in. It is kept, since a question runs the command again."""
        if sys.stdin.isatty():
            keys = _("Ctrl+Z and Enter") if sys.platform == "win32" else "Ctrl+D"
            notify(_("Paste the text. Then, on a new line, press {keys}.", keys=keys))
        return "".join(iter(sys.stdin.readline, ""))

    @property
    def can_ask(self) -> bool:
        return output.is_interactive() and not self.as_json

    @property
    def rules(self) -> "Rules":
        return self.campaign.rules


@immutable()
class Reply:
    """`data` is printed for --json, `view` otherwise. A generator is run only if it is wanted."""

    data: object
    view: Iterable[output.Block]
    status: int = 0


def options(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Several arguments and options as one decorator, in the order given."""

    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def gathering(name: str, kind: "type[DataclassInstance]") -> Callable[[Function], Function]:
    """Passes on, as one `name`, the arguments and options that are fields of this dataclass."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def gathered(app: Invocation, **given: object) -> object:
            own = {it.name: given.pop(it.name) for it in fields(kind) if it.name in given}
            return function(app, **given, **{name: kind(**own)})

        return cast(Function, gathered)

    return decorate


def command(
    name: str,
    *,
    changes: bool = False,
    conversation: bool = False,
    signed_arguments: bool = False,
) -> Callable[[Callable[..., Reply | None]], Explained]:
    """The function's docstring is its help: a summary, any more paragraphs, and last examples."""

    def declare(function: Callable[..., Reply | None]) -> Explained:
        @wraps(function)
        def run(as_json: bool = False, dry_run: bool = False, **given: Any) -> None:
            file = given.pop("campaign_file") or click.get_current_context().obj
            invocation = Invocation(file, as_json, dry_run)
            work = partial(function, invocation, **given)
            if reply := with_answers(work) if invocation.can_ask else work():
                _deliver(invocation, reply)

        *paragraphs, example = cleandoc(function.__doc__ or "").split("\n\n")
        help = "\n\n".join(it.replace("\n", " ") for it in paragraphs)
        declared = click.command(name.split()[-1], cls=Explained, help=help, example=example)(run)
        if signed_arguments:  # Or `-2` would be taken for an option.
            declared.context_settings["ignore_unknown_options"] = True
        if not conversation:
            declared.params.append(
                Option(["--json", "as_json"], is_flag=True, help=N_("Answer in JSON."))
            )
        if changes:
            preview = N_("Show what would happen, and change nothing.")
            declared.params.append(Option(["--dry-run"], is_flag=True, help=preview))
        declared.params += global_options(hidden=True)
        COMMANDS[name] = declared
        return declared

    return declare


def global_options(hidden: bool) -> list[click.Parameter]:
    return [
        Option(
            ["-f", "--file", "campaign_file"],
            type=PATH,
            metavar="FILE",
            hidden=hidden,
            help=N_("The campaign file. Else CAMPAIGN_FILE, else the nearest campaign.db."),
        ),
        Option(
            ["--lang"],
            metavar="en|pt-BR",
            hidden=hidden,
            expose_value=False,
            callback=_check_language,
            help=N_("The language. Else CAMPAIGN_LANG, else the system's."),
        ),
        Option(
            ["--encoding"],
            type=click.Choice(list(ENCODINGS), case_sensitive=False),
            hidden=hidden,
            expose_value=False,
            callback=_remember_encoding,
            help=N_("How a text file that is not Unicode was saved, where that is in doubt."),
        ),
    ]


def _check_language(_context: click.Context, _option: click.Parameter, code: str | None) -> None:
    if code is not None and not recognise(code):
        raise click.BadParameter(_("Choose en or pt-BR."))


def _remember_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> None:
    if name:
        encoding_given.set(ENCODINGS[name])


def _deliver(invocation: Invocation, reply: Reply) -> None:
    if invocation.as_json:
        output.write(_as_json(reply.data))
    else:
        output.show(reply.view)
        if invocation.dry_run:
            output.show([output.Line(_("Dry run: nothing was changed."), "bold yellow")])
    if reply.status:
        raise click.exceptions.Exit(reply.status)


def _as_json(data: object) -> str:
    """In ASCII, since PowerShell reads a program's output in the console's old code page."""
    text = json.dumps(data, ensure_ascii=False, indent=2, default=_plain)
    # A byte of a file's name that is not UTF-8 becomes `?`: strict readers refuse its escape.
    text = text.encode(errors="replace").decode()
    return re.sub(r"[^\x00-\x7e]+", lambda found: json.dumps(found[0])[1:-1], text) + "\n"


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral() else float(value)
    if isinstance(value, Path):
        return str(value)
    raise TypeError(f"{type(value).__name__} has no form in JSON")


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
    details = (output.Line(f"- {it}", indent=2) for it in question.details)
    output.show([output.heading(question.text), *details], stderr=True)
    if len(question.answers) == 1:
        while (is_yes := read_yes_no(_typed(_("(y)es or (n)o")) or "no")) is None:
            pass
        if is_yes:
            return question.answers[0].value
        raise Refusal(_("Nothing was changed."))
    numbered = {str(place): it for place, it in enumerate(question.answers, 1)}
    offers = (output.Line(f"{place}. {it.text}", indent=2) for place, it in numbered.items())
    output.show(offers, stderr=True)
    prompt = question.prompt or _("Type its number, or Enter to change nothing")
    while (typed := _typed(prompt)) or not numbered:
        if typed in numbered:
            value = numbered[typed].value
            return _ask(value) if isinstance(value, Question) else value
        try:
            if typed and question.read and (value := question.read(typed)) is not None:
                return value
        except Refusal as refusal:
            output.error(str(refusal))
    raise Refusal(_("Nothing was changed."))


def _typed(prompt: str) -> str:
    try:
        return output.ask(prompt)
    except EOFError:
        raise click.Abort from None


def file_from_environment() -> Path | None:
    # cmd keeps the quotes of: set CAMPAIGN_FILE="my war.db"
    named = os.environ.get("CAMPAIGN_FILE", "").strip('"')
    return typed_path(named) if named else None
