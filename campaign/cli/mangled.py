"""Noticing words that PowerShell changed on their way here, before a wrong value is saved."""

import re
from collections.abc import Sequence

import click

from campaign.errors import Refusal
from campaign.i18n import _

# PowerShell reads a bare 1,000 as a list of the numbers 1 and 0, and passes it on as "1,0".
_LOST_THOUSANDS = re.compile(r"(?:.*=)?(?P<number>[+-]?\d{1,3}(?:,\d{1,3})*,0)")
# These may really be a list of dice, or a rule's decimal written with a comma.
_FREE = ("TEXT", "DICE", "VALUE")


def check_thousands(parameter: click.Parameter, value: object) -> None:
    if any(kind in (parameter.metavar or str(parameter.name).upper()) for kind in _FREE):
        return
    for word in value if isinstance(value, list | tuple) else [value]:
        if isinstance(word, str) and (found := _LOST_THOUSANDS.fullmatch(word)):
            first, *others = found["number"].split(",")
            groups = [first, *(group.zfill(3) for group in others)]
            raise Refusal(
                _(
                    "{arrived} may be {meant}, shortened by PowerShell. Write the number without "
                    'a comma ({bare}), or put it in quotes ("{meant}").',
                    arrived=found["number"],
                    meant=",".join(groups),
                    bare="".join(groups),
                )
            )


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
