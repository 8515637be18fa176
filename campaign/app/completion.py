"""Completing names and terms. What is offered follows from the placeholder in the help."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial

import click
from click.shell_completion import CompletionItem

from campaign.app.campaigns import open_campaign
from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.base.language import fold
from campaign.base.text import fitting
from campaign.battles.orders import ENDINGS
from campaign.house_rules.show import PARTS
from campaign.members.queries import get_roster
from campaign.members.records import HERO_STATES, ArmyRecord, Roster
from campaign.roster.fields import COLOURS
from campaign.rules import labels
from campaign.rules.house.bundled import PRESETS, default_rules, document_of
from campaign.rules.house.shape import fixed_keys, table_of
from campaign.rules.notation import SKILL_NAMES
from campaign.rules.ruleset import Rules
from campaign.sieges.actions import list_sieges
from campaign.store.transaction import Campaign
from campaign.terminal.command import file_from_environment

# These take one army, where the others take a faction too.
_ONE_ARMY = ("army copy", "army merge", "army remove", "unit add", "hero add", "--to")


def complete(context: click.Context, wanted: click.Parameter, typed: str) -> list[CompletionItem]:
    kinds = _kinds(context, wanted)
    try:
        known = _Known(context, typed)
        offers = [it for kind in kinds if kind in _OFFERS for it in _OFFERS[kind](known) if it]
    except Refusal:
        offers = []
    offers += (kind for kind in kinds if kind.islower())  # A list of choices: m|f.
    names = [it for it in dict.fromkeys(offers) if fold(it).startswith(fold(typed))]
    if not names and {"FILE", "BACKUP"} & set(kinds):
        return [CompletionItem(typed, type="file")]
    return [CompletionItem(_quoted(it)) for it in names or fitting(typed, offers)]


def _kinds(context: click.Context, wanted: click.Parameter) -> list[str]:
    path = context.command_path.split()[1:]
    noun, name = "".join(path[:1]).upper(), str(wanted.name)
    if name in ("name", "other") and isinstance(wanted, click.Argument):
        is_new = path[-1] in ("add", "init")
        return [] if is_new else [noun]
    placeholder = re.sub(r"[][.]|[ =].*", "", wanted.metavar or name.upper())
    if placeholder == "NAME" and {"--without", "--losses"} & set(wanted.opts):
        return ["UNIT", "HERO"] if "--without" in wanted.opts else ["UNIT"]
    if placeholder == "REASON" or name == "reason":
        return ["ENDING"] if path == ["battle", "end"] else []
    if placeholder in ("ARMY", "ATTACKER", "DEFENDER", "BESIEGER", "FROM", "TO"):
        if " ".join(path) in _ONE_ARMY or wanted.opts[0] in _ONE_ARMY:
            return ["ARMY"]
        may_be_left_out = wanted.metavar == "[ARMY]" and noun in ("UNIT", "HERO")
        return ["ARMY", "FACTION", *[noun] * (may_be_left_out or path == ["hero", "heal"])]
    return placeholder.split("|")


class _Known:
    """What the line so far lets us know. The campaign is opened only if it is needed."""

    def __init__(self, context: click.Context, typed: str) -> None:
        self._context = context
        self._typed = fold(typed)

    @cached_property
    def campaign(self) -> Campaign:
        given = (
            it.params.get("campaign_file") for it in (self._context, self._context.find_root())
        )
        # As a dry run, since a press of Tab must not even upgrade the file.
        return open_campaign(next(filter(None, given), None) or file_from_environment(), True)

    @cached_property
    def roster(self) -> Roster:
        return get_roster(self.campaign)

    @property
    def rules(self) -> Rules:
        try:
            return self.roster.rules
        except Refusal:
            return default_rules()

    @property
    def named_armies(self) -> list[ArmyRecord]:
        """Those of the army or faction on the line. If it has none, all."""
        armies = list(self.roster.armies)
        titles = [title for it in armies for title in (it.name, it.faction)]
        meant = set(fitting(self._context.params.get("army") or "", filter(None, titles)))
        return [it for it in armies if {it.name, it.faction} & meant] or armies

    def terms(self, table: str, only: Iterable[str] | None = None) -> list[str]:
        """Each by its name, or by its id where only that fits what is typed."""
        terms = getattr(self.rules, table)
        names = {key: str(terms[key].name) for key in (terms if only is None else only)}
        return [
            key if key.startswith(self._typed) and not fold(name).startswith(self._typed) else name
            for key, name in names.items()
        ]

    def sides(self) -> list[str]:
        names = (title for it in self.roster.armies for title in (it.name, it.faction))
        return [*names, *_words(labels.SIDE_ROLES.values())]

    def keys(self) -> list[str]:
        if len(self._context.params.get("words") or ()) % 2:  # A value is due.
            return []
        keys = [*fixed_keys(table_of(Rules)), *_leaves(document_of(self.rules))]
        return [".".join(key) for key in keys if key != ("format",)]


def _leaves(document: dict[str, object]) -> Iterator[tuple[str, ...]]:
    for name, value in document.items():
        inner = _leaves(value) if isinstance(value, dict) else [()]
        yield from ((name, *key) for key in inner)


def _words(messages: Iterable[str]) -> list[str]:
    return [_(it).lower() for it in messages]


_OFFERS: dict[str, Callable[[_Known], Iterable[str]]] = {
    "ARMY": lambda known: (it.name for it in known.roster.armies),
    "FACTION": lambda known: (it.faction for it in known.roster.armies),
    "SIDE": _Known.sides,
    "UNIT": lambda known: (it.name for army in known.named_armies for it in army.units),
    "HERO": lambda known: (it.name for army in known.named_armies for it in army.heroes),
    "PLACE": lambda known: (it.place for it in list_sieges(known.campaign)),
    "TYPE": lambda known: [*known.terms("types"), *known.rules.words],
    "TRAINING": partial(_Known.terms, table="ranged"),
    "QUALITY": partial(_Known.terms, table="qualities"),
    "RANK": partial(_Known.terms, table="ranks"),
    "CONDITION": partial(_Known.terms, table="conditions"),
    "MANOEUVRE": partial(_Known.terms, table="manoeuvres"),
    "WALLS": lambda known: known.terms("conditions", known.rules.walls),
    "KEY": _Known.keys,
    "PRESET": lambda _known: PRESETS,
    "PART": lambda _known: PARTS,
    "STATE": lambda _known: _words(HERO_STATES.values()),
    "COLOUR": lambda _known: _words(COLOURS.values()),
    "SKILL": lambda _known: _words(SKILL_NAMES.values()),
    "ENDING": lambda _known: _words(ENDINGS.values()),
    "FATE": lambda _known: _words(
        word for fate, word in labels.FATES.items() if fate not in ("held", "disengaged")
    ),
}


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
