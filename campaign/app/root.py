"""The top of the command line: finding the command, and ending well whatever it raises."""

import io
import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from campaign import __version__
from campaign.app.index import GROUPS, MORE, SECTIONS, TOPICS
from campaign.base.errors import Refusal, on_long_wait, on_notice, on_warning
from campaign.base.files import encoding_given, unusable
from campaign.base.i18n import N_, _
from campaign.base.language import speaking
from campaign.terminal import output, streams
from campaign.terminal.command import COMMANDS, file_from_environment, global_options
from campaign.terminal.help import Explained, Option, choose_language, translate_click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from campaign.store.transaction import Campaign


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
        modules = [import_module(f"campaign.{it}") for it in TOPICS[str(self.name)].modules]
        declared = (it for module in modules for it in vars(module).values())
        verbs = (it for it in declared if isinstance(it, Explained))
        return [str(it.name) for it in verbs if COMMANDS.get(f"{self.name} {it.name}") is it]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if not (groups := GROUPS.get(str(self.name))):
            return super().format_commands(ctx, formatter)
        width = max(map(len, self.list_commands(ctx)))
        for title, verbs in groups.items():
            summaries = {
                it: COMMANDS[f"{self.name} {it}"].get_short_help_str() for it in verbs.split()
            }
            with formatter.section(_(title)):
                formatter.write_dl([(verb.ljust(width), it) for verb, it in summaries.items()])
        return None


class Root(Menu):
    """Its imports wait until they are needed, so that --help never loads the database."""

    def open_campaign(self, file: Path | None, dry_run: bool) -> "Campaign":
        from campaign.app.campaigns import open_campaign

        return open_campaign(file, dry_run)

    def complete(
        self, context: click.Context, wanted: click.Parameter, typed: str
    ) -> list["CompletionItem"]:
        from campaign.app.completion import complete

        return complete(context, wanted, typed)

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
            import_module(f"campaign.{module}")
    return COMMANDS.get(name)


def _remember_file(campaign_file: Path | None) -> None:
    context = click.get_current_context()
    context.obj = campaign_file or context.obj or file_from_environment()


def _show_version(context: click.Context, _option: click.Parameter, asked: bool) -> None:
    if asked and not context.resilient_parsing:
        output.write(f"campaign {__version__}\n")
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
    streams.prepare()
    translate_click()
    try:
        sys.exit(execute(arguments))
    finally:
        streams.flush()


def execute(arguments: Sequence[str], file: Path | None = None, speech: str | None = None) -> int:
    """Runs one command, and gives its exit status. It may name its own file and language."""
    on_warning.set(output.warn)
    encoding_given.set(None)
    on_long_wait.set(output.progress)
    on_notice.set(cache(_notify))  # A name may be looked up twice, but is echoed once.
    with speaking(choose_language(arguments, speech)):
        return _exit_status(arguments, file)


def _exit_status(arguments: Sequence[str], file: Path | None) -> int:
    try:
        status: Any = root.main(arguments, prog_name="campaign", standalone_mode=False, obj=file)
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        output.write(shown.getvalue(), stderr=True)
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except Refusal as refusal:
        output.error(str(refusal))
        return 1
    except Exception as error:
        explanation = _mishap(error)
        if not explanation and os.environ.get("CAMPAIGN_DEBUG"):
            raise
        output.error(explanation or _unexpected(error))
        return 1
    return status or 0


def _mishap(error: Exception) -> str | None:
    """What the system refused, where the command had no words of its own for it."""
    if not isinstance(error, OSError):
        return None
    try:
        Path.cwd()
    except OSError:
        return _("The current folder no longer exists. Go to another one, and try again.")
    if isinstance(error.filename, str | Path):
        return str(unusable(Path(error.filename), error))
    return None


def _unexpected(error: Exception) -> str:
    settings = ["export CAMPAIGN_DEBUG=1"]
    if sys.platform == "win32":
        settings = ["PowerShell:  $env:CAMPAIGN_DEBUG=1", "cmd:         set CAMPAIGN_DEBUG=1"]
    message = _(
        "Something unexpected went wrong ({error}). To see the details, type this and run the "
        "command again. Please report them.",
        error=f"{type(error).__name__}: {error}",
    )
    return "\n  ".join([message, *settings])


def _notify(message: str) -> None:
    output.show([output.Line(message, "dim")], stderr=True)
