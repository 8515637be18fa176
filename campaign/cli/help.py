"""click's classes, made to translate their help when it is shown instead of when it is defined."""

import re
from typing import TYPE_CHECKING, Any

import click

from campaign.cli import mangled, terminal
from campaign.i18n import N_, _, translate
from campaign.paths import files_matching

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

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


class Parameter(click.Parameter):
    def type_cast_value(self, ctx: click.Context, value: Any) -> Any:
        mangled.check_numbers(self, value)
        return super().type_cast_value(ctx, value)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from campaign.cli.completion import complete

        return complete(ctx, self, incomplete) or super().shell_complete(ctx, incomplete)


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
        terminal.write(context.get_help() + "\n")
        context.exit()


class Explained(click.Command):
    """A command whose help is translated, and ends with its examples, one to a line."""

    def __init__(self, *args: Any, example: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.example = example
        self._english_help = self.help or ""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            mangled.check_values(ctx, args)
        return super().parse_args(ctx, args)

    def get_help_option(self, ctx: click.Context) -> click.Option | None:
        # click builds this option once, and would keep the first language that it saw.
        if option := super().get_help_option(ctx):
            option.help = _("Show this help and exit.")
            option.callback = _show_help
        return option

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [translate_placeholders(piece) for piece in super().collect_usage_pieces(ctx)]

    def get_short_help_str(self, limit: int = 45) -> str:
        return translate(self._english_help).partition("\n")[0]

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        self.help = translate(self._english_help)
        super().format_help_text(ctx, formatter)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(_("Example")):
            for line in translate(self.example).splitlines():
                formatter.write(f"  {line}\n")
