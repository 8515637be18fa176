"""How a command is declared. It gets an `Invocation` and returns a `Reply`.

The conventions come from here: --json, --dry-run, -f and --lang anywhere, and an example in help.
"""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from campaign.cli import language, terminal
from campaign.cli.asking import with_answers
from campaign.cli.help import Argument, Explained, Option
from campaign.i18n import N_, _
from campaign.paths import typed_path

if TYPE_CHECKING:
    from campaign.actions.campaigns import Campaign
    from campaign.rules.ruleset import Rules

Function = TypeVar("Function", bound=Callable[..., Any])

option = partial(click.option, cls=Option)
argument = partial(click.argument, cls=Argument)


class _TypedPath(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return value if isinstance(value, Path) else typed_path(value)


PATH = _TypedPath()

COMMANDS: dict[str, Explained] = {}
"""Every command declared so far, by its full name: "status", "unit add"."""


@dataclass
class Invocation:
    file: Path | None
    as_json: bool
    dry_run: bool

    @cached_property
    def campaign(self) -> "Campaign":
        from campaign.actions.campaigns import open_campaign

        return open_campaign(self.file, self.dry_run)

    @property
    def can_ask(self) -> bool:
        return terminal.is_interactive() and not self.as_json

    @property
    def rules(self) -> "Rules":
        from campaign.actions.campaigns import current_rules

        return current_rules(self.campaign)


@dataclass(frozen=True)
class Reply:
    """`data` is printed for --json, `view` otherwise. A generator is run only if it is wanted."""

    data: object
    view: Iterable[terminal.Block]
    status: int = 0


def options(*decorators: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Several arguments and options as one decorator, in the order given."""

    def decorate(function: Function) -> Function:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def command(
    name: str,
    *,
    help: str,
    example: str,
    changes: bool = False,
    conversation: bool = False,
    signed_arguments: bool = False,
) -> Callable[[Callable[..., Reply | None]], Explained]:
    """`help` and `example` are message ids; the first line of `help` is the summary."""

    def declare(function: Callable[..., Reply | None]) -> Explained:
        @wraps(function)
        def run(as_json: bool = False, dry_run: bool = False, **given: Any) -> None:
            file = given.pop("campaign_file") or click.get_current_context().obj
            invocation = Invocation(file, as_json, dry_run)
            work = partial(function, invocation, **given)
            if reply := with_answers(work) if invocation.can_ask else work():
                _deliver(invocation, reply)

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
    ]


def _check_language(_context: click.Context, _option: click.Parameter, code: str | None) -> None:
    if code is not None and not language.recognise(code):
        raise click.BadParameter(_("Choose en or pt-BR."))


def _deliver(invocation: Invocation, reply: Reply) -> None:
    if invocation.as_json:
        terminal.write(_as_json(reply.data))
    else:
        terminal.show(reply.view)
        if invocation.dry_run:
            terminal.show([terminal.Line(_("Dry run: nothing was changed."), "bold yellow")])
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
