"""click's classes and messages, in the language that is chosen when they are shown."""

import locale
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, cast

import click

from campaign.base.files import files_matching
from campaign.base.i18n import N_, _, translate, translate_plural
from campaign.terminal import mangled, output

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from campaign.store.transaction import Campaign


# The words in capitals that stand for a value in a usage line.
PLACEHOLDERS = (
    *(N_("ARMY"), N_("NAME"), N_("OTHER"), N_("TITLE"), N_("HERO"), N_("UNIT"), N_("TEXT")),
    *(N_("ATTACKER"), N_("DEFENDER"), N_("SIDE"), N_("DICE"), N_("CONDITION"), N_("DIE")),
    *(N_("TYPE"), N_("TRAINING"), N_("QUALITY"), N_("RANK"), N_("KEY"), N_("VALUE")),
    *(N_("FILE"), N_("FOLDER"), N_("OPTIONS"), N_("COMMAND"), N_("ARGS")),
    *(N_("FACTION"), N_("STATE"), N_("COLOUR"), N_("MANOEUVRE"), N_("CHAPTER"), N_("DATE")),
    *(N_("DAYS"), N_("AMOUNT"), N_("FROM"), N_("TO"), N_("PLACE"), N_("WALLS"), N_("BESIEGER")),
    *(N_("FIELD"), N_("HEADER"), N_("HEADING"), N_("WORD"), N_("MEANING")),
)


def translate_placeholders(text: str) -> str:
    return re.sub("[A-Z]{2,}", lambda word: translate(word[0]), text)


class Program(Protocol):
    """What every command needs of the whole program. The root command provides it."""

    def open_campaign(self, file: Path | None, dry_run: bool) -> "Campaign": ...

    def complete(
        self, context: click.Context, wanted: click.Parameter, typed: str
    ) -> list["CompletionItem"]: ...


def program_of(context: click.Context) -> Program:
    return cast(Program, context.find_root().command)


class Parameter(click.Parameter):
    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        mangled.check_numbers(self, value)
        return super().type_cast_value(ctx, value)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        offers = program_of(ctx).complete(ctx, self, incomplete)
        return offers or super().shell_complete(ctx, incomplete)


class Option(Parameter, click.Option):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._english_help = self.help

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        self.help = translate(self._english_help or "")
        return super().get_help_record(ctx)

    def make_metavar(self, ctx: click.Context) -> str:
        return translate_placeholders(super().make_metavar(ctx))


class Argument(Parameter, click.Argument):
    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        # click's own expansion on Windows would also change names and notes, such as * or %x%.
        if self.nargs == -1 and isinstance(self.type, click.Path):
            value = [name for pattern in value for name in files_matching(pattern)]
        return super().type_cast_value(ctx, value)

    def get_error_hint(self, ctx: click.Context | None) -> str:
        return translate_placeholders(super().get_error_hint(ctx))


def _show_help(context: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked and not context.resilient_parsing:
        output.write(context.get_help() + "\n")
        context.exit()


_HELP = Option(
    ["-h", "--help"],
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_help,
    help=N_("Show this help and exit."),
)


class Explained(click.Command):
    """A command whose help is translated, and ends with its examples, one to a line."""

    def __init__(self, *args: Any, example: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.example = example
        self.english_help = self.help or ""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            mangled.check_values(ctx, args)
        return super().parse_args(ctx, args)

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        return [*self.params, _HELP]

    def get_help_option(self, ctx: click.Context) -> click.Option:
        return _HELP  # click's own would keep the first language that it saw.

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [translate_placeholders(piece) for piece in super().collect_usage_pieces(ctx)]

    def get_short_help_str(self, limit: int = 45) -> str:
        return translate(self.english_help).partition("\n")[0]

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.help = translate(self.english_help)
        super().format_help_text(ctx, formatter)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(_("Example")):
            for line in translate(self.example).splitlines():
                formatter.write(f"  {line}\n")


def recognise(code: str) -> str | None:
    """`pt`, `pt_BR.UTF-8` and Windows' `Portuguese_Brazil` are all Brazilian Portuguese."""
    code = code.strip().lower()
    if code.startswith(("pt", "portugu")):
        return "pt-BR"
    return "en" if code.startswith(("en", "ingl")) else None


def choose_language(arguments: Sequence[str], usual: str | None = None) -> str:
    wishes = (_asked_for(arguments), usual or "", os.environ.get("CAMPAIGN_LANG", ""))
    return next(filter(None, map(recognise, wishes)), None) or recognise(_system()) or "en"


def translate_click() -> None:
    """click asks the process-wide gettext for its own messages; point it at our catalogues."""
    for module in (click.core, click.exceptions, click.formatting, click.parser, click.termui):
        vars(module).update(_=translate, ngettext=translate_plural)
    vars(click.types).update(_=translate, ngettext=translate_plural)


def _asked_for(arguments: Sequence[str]) -> str:
    asked = ""
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if argument == "--":
            break
        option, equals, value = argument.partition("=")
        if option == "--lang":
            asked = value if equals else following
    return asked


def _system() -> str:
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return value
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return locale.getlocale()[0] or ""
