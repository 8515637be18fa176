"""The top of the command line: finding the command, and ending well whatever it raises."""

import io
import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

import click

from campaign import __version__
from campaign.cli import language
from campaign.cli.command import COMMANDS, global_options
from campaign.cli.help import Explained, Option
from campaign.cli.index import MORE, SECTIONS, TOPICS
from campaign.errors import Refusal, on_notice, on_warning
from campaign.i18n import N_, _, speaking

INTERRUPTED = 130


class Menu(Explained, click.Group):
    """A group of commands that suggests the nearest one to a mistyped name."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:
            names = self.list_commands(ctx)
            raise click.NoSuchCommand(error.command_name, possibilities=names, ctx=ctx) from None


class Noun(Menu):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(str(self.name), f"{self.name} {cmd_name}")

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = [import_module(f"campaign.cli.{it}") for it in TOPICS[str(self.name)].modules]
        declared = (it for module in modules for it in vars(module).values())
        return [str(it.name) for it in declared if isinstance(it, Explained)]


class Root(Menu):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        topic = TOPICS.get(cmd_name)
        if topic and topic.example:
            return Noun(cmd_name, help=topic.summary, example=topic.example)
        return _load(cmd_name, cmd_name) if topic else None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(TOPICS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(len(name) for topics in SECTIONS.values() for name in topics)
        for title, topics in SECTIONS.items():
            with formatter.section(_(title)):
                formatter.write_dl([(it.ljust(width), _(topics[it].summary)) for it in topics])
        with formatter.section(_("When you want more")):
            formatter.write_dl([(_(title), ", ".join(topics)) for title, topics in MORE.items()])


def _load(topic: str, name: str) -> click.Command | None:
    for module in TOPICS[topic].modules:
        if name not in COMMANDS:
            import_module(f"campaign.cli.{module}")
    return COMMANDS.get(name)


def _remember_file(campaign_file: Path | None) -> None:
    from_environment = os.environ.get("CAMPAIGN_FILE")
    fallback = Path(from_environment) if from_environment else None
    click.get_current_context().obj = campaign_file or fallback


def _show_version(context: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked:
        click.echo(f"campaign {__version__}")
        context.exit()


root = Root(
    "campaign",
    help=N_("Run a war in Savage Worlds: keep the armies, fight the battles, print the story."),
    example=N_("campaign demo\ncampaign battle fight --help"),
    callback=_remember_file,
    context_settings={"help_option_names": ["-h", "--help"]},
    params=[
        *global_options(hidden=False),
        Option(
            ["--version"],
            is_flag=True,
            is_eager=True,
            expose_value=False,
            callback=_show_version,
            help=N_("Show the version and exit."),
        ),
    ],
)


def run(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    _prepare_streams()
    language.translate_click()
    on_warning.set(_warn)
    on_notice.set(cache(_notify))  # A name may be looked up twice, but is echoed once.
    with speaking(language.choose(arguments)):
        sys.exit(_exit_status(arguments))


def _exit_status(arguments: Sequence[str]) -> int:
    try:
        status: Any = root.main(arguments, prog_name="campaign", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        from campaign.text import printable

        shown = io.StringIO()
        error.show(shown)
        click.echo(printable(shown.getvalue()), err=True, nl=False)
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except Refusal as refusal:
        return _fail(str(refusal))
    except Exception as error:
        if os.environ.get("CAMPAIGN_DEBUG"):
            raise
        described = f"{type(error).__name__}: {error}"
        return _fail(
            _(
                "Something unexpected went wrong ({error}). Run the command again with "
                "CAMPAIGN_DEBUG=1 to see the details, and please report them.",
                error=described,
            )
        )
    return status or 0


def _fail(message: str) -> int:
    from campaign.cli import terminal

    terminal.error(message)
    return 1


def _warn(message: str) -> None:
    from campaign.cli import terminal

    terminal.warn(message)


def _notify(message: str) -> None:
    from campaign.cli import terminal

    terminal.show([terminal.Line(message, "dim")], stderr=True)


def _prepare_streams() -> None:
    """Files and pipes get UTF-8 on every system; a terminal that lacks a character shows `?`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
