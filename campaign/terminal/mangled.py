"""Noticing words that PowerShell changed on their way here, before a wrong value is saved."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

import click

from campaign.base.errors import Refusal
from campaign.base.i18n import _

# PowerShell reads a bare number with a comma as a list of numbers, and drops the idle zeros of
# each: 1,000 arrives as 1,0, and both 2,050 and 2.000,50 arrive as 2,50.
_NUMBER = re.compile(r"(?:.*=)?(?P<number>[+-]?\d[\d.]*(?:,[\d.]+)+)")
_LOST_THOUSANDS = re.compile(r"[+-]?\d{1,3}(?:,\d{1,3})*,0")
# Three digits after a comma have lost nothing, and neither have the cents of 1.234,56.
_MAY_HAVE_LOST_ZEROS = re.compile(r",\d\b|(?<!\.\d{3}),\d\d\b")


def check_numbers(parameter: click.Parameter, value: object) -> None:
    kind = parameter.metavar or str(parameter.name).upper()
    if "DICE" in kind:  # These really are a list.
        return
    for word in value if isinstance(value, list | tuple) else [value]:
        if not (isinstance(word, str) and (found := _NUMBER.fullmatch(word))):
            continue
        if "TEXT" not in kind and _LOST_THOUSANDS.fullmatch(found["number"]):
            raise _lost_thousands(found["number"])
        if _MAY_HAVE_LOST_ZEROS.search(found["number"]) and came_from_powershell(word):
            raise Refusal(
                _(
                    "PowerShell drops zeros from a number with a comma, so {arrived} may not be "
                    "what you typed. Write it with no thousands mark, and with a point before any "
                    "decimals: 1050, or 2000.50. Or type the command in: campaign shell",
                    arrived=found["number"],
                )
            )


def _lost_thousands(arrived: str) -> Refusal:
    first, *others = arrived.split(",")
    groups = [first, *(group.zfill(3) for group in others)]
    return Refusal(
        _(
            "{arrived} may be {meant}, shortened by PowerShell. Write the number without "
            'a comma ({bare}), or put it in quotes ("{meant}").',
            arrived=arrived,
            meant=",".join(groups),
            bare="".join(groups),
        )
    )


def came_from_powershell(word: str) -> bool:
    """Follows a word of the command line back through the launchers that only passed it on.

    A word typed in `campaign shell`, or written by a script, leads to no PowerShell.
    """
    import psutil

    with suppress(psutil.Error):
        program = psutil.Process()
        for child, parent in pairwise([program, *program.parents()]):
            if not any(it == word or it.endswith(f"={word}") for it in child.cmdline()):
                break
            if parent.name().lower().startswith(("powershell", "pwsh")):
                return True
    return False


def check_values(context: click.Context, words: Sequence[str]) -> None:
    """PowerShell drops an empty word, so `--notes "" --dry-run` would save a note "--dry-run"."""
    options = {
        flag: parameter
        for parameter in context.command.get_params(context)
        if isinstance(parameter, click.Option)
        for flag in (*parameter.opts, *parameter.secondary_opts)
    }
    for word, following in zip(words, [*words[1:], None], strict=False):
        if word == "--":
            return
        if word not in options or not _needs_value(options[word]):
            continue
        if following is not None and following.partition("=")[0] not in options:
            continue
        message = _("{option} was given no value.", option=word)
        if (longest := max(options[word].opts, key=len)).startswith("--"):
            message += " " + _("For an empty one, write {option}=", option=longest)
        if following is None:
            raise click.UsageError(message, context)
        raise Refusal(message)


def _needs_value(option: click.Option) -> bool:
    may_stand_alone = isinstance(option.flag_value, str)
    return not (option.is_flag or option.count or may_stand_alone)
