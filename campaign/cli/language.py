"""Choosing the language, before click parses anything, and teaching it to click."""

import locale
import os
import sys
from collections.abc import Sequence

import click

from campaign.i18n import translate, translate_plural


def recognise(code: str) -> str | None:
    """`pt`, `pt_BR.UTF-8` and Windows' `Portuguese_Brazil` are all Brazilian Portuguese."""
    code = code.strip().lower()
    if code.startswith(("pt", "portugu")):
        return "pt-BR"
    return "en" if code.startswith(("en", "ingl")) else None


def choose(arguments: Sequence[str], usual: str | None = None) -> str:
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
