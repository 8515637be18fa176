"""Completing the names of armies, units, heroes and terms in a shell."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from campaign.actions.armies import get_roster
from campaign.actions.campaigns import open_campaign
from campaign.errors import Refusal
from campaign.records.roster import Roster
from campaign.text import fold

_TERMS = {
    "TYPE": "types",
    "TRAINING": "ranged",
    "QUALITY": "qualities",
    "RANK": "ranks",
    "CONDITION": "conditions",
}
_ARGUMENTS = {"army": "ARMY", "attacker": "SIDE", "defender": "SIDE", "without": "MEMBER"}


def complete(context: click.Context, wanted: click.Parameter, typed: str) -> list[CompletionItem]:
    if not (kind := _kind(context, wanted)):
        return []
    file = context.params.get("campaign_file") or context.find_root().params.get("campaign_file")
    file = file or os.environ.get("CAMPAIGN_FILE")
    try:
        # As a dry run, since a press of Tab must not even upgrade the file.
        roster = get_roster(open_campaign(Path(file) if file else None, dry_run=True))
    except Refusal:
        return []
    names = dict.fromkeys(_names(roster, kind, context.params.get("army")))
    return [CompletionItem(_quoted(it)) for it in names if it and fold(it).startswith(fold(typed))]


def _kind(context: click.Context, wanted: click.Parameter) -> str | None:
    noun = context.parent.info_name if context.parent else None
    if isinstance(wanted, click.Argument) and wanted.name in ("name", "other"):
        is_new = context.info_name == "add"
        return noun.upper() if noun in ("army", "unit", "hero") and not is_new else None
    kind = (
        _ARGUMENTS.get(str(wanted.name)) or (wanted.metavar or str(wanted.name)).strip("[]").upper()
    )
    return kind if kind in (*_TERMS, "ARMY", "SIDE", "UNIT", "HERO", "MEMBER") else None


def _names(roster: Roster, kind: str, army: str | None) -> Iterable[str]:
    if kind in _TERMS:
        terms = getattr(roster.rules, _TERMS[kind])
        return [*terms, *(str(term.name) for term in terms.values())]
    if kind in ("ARMY", "SIDE"):
        factions = [it.faction for it in roster.armies if kind == "SIDE"]
        return [it.name for it in roster.armies] + factions
    units = roster.units if kind != "HERO" else []
    heroes = roster.heroes if kind != "UNIT" else []
    return (
        it.name
        for group in (units, heroes)
        for it in group
        if not army or fold(it.army) == fold(army)
    )


def _quoted(name: str) -> str:
    """Other shells quote a completion themselves. bash puts it on the line as it is."""
    if not os.environ.get("_CAMPAIGN_COMPLETE", "").startswith("bash"):
        return name
    words, place = os.environ["COMP_WORDS"].split("\n"), int(os.environ["COMP_CWORD"])
    quote = "".join(words[place : place + 1])[:1]
    if quote == "'":
        return name.replace("'", "'\"'\"'")
    # No backslashes, which click's script for bash would eat.
    return re.sub(r'[$`"!]', "\"'\\g<0>'\"", name) if quote == '"' else shlex.quote(name)
