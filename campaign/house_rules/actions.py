"""Looking a campaign's rules up, changing them, and moving them in and out of a file."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

from sqlmodel import col, insert, select

from campaign.base.errors import Refusal
from campaign.base.files import check_output, name_of, read_up_to, typed_path, write_whole
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.base.language import alternatives, listed
from campaign.base.text import excerpt, not_found, printable
from campaign.house_rules.explanations import rules_toml
from campaign.members import queries
from campaign.members.names import living_armies, members
from campaign.members.records import HeroChange, UnitChange
from campaign.members.service import service_row
from campaign.rules.house.bundled import (
    PRESETS,
    Difference,
    Document,
    Key,
    default_rules,
    differences,
    preset_named,
    preset_path,
)
from campaign.rules.house.draft import MAX_BYTES, MAX_PROBLEMS, Draft, Problems, RulesFile, parse
from campaign.rules.house.shape import dotted
from campaign.rules.house.upgrade import standard_rules
from campaign.rules.ruleset import Rules
from campaign.sieges.queries import open_sieges
from campaign.store.open_battle import open_battle
from campaign.store.tables.campaign import RuleSet
from campaign.store.tables.roster import Hero, Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Campaign, Change, Reading, changing, reading, rule_set_for

_USERS_NAMED = 5


@immutable(kw_only=True)
class Rulebook:
    campaign: str | None
    """None outside a campaign, where the rules are the defaults."""
    rules: Rules
    house_rules: tuple[Difference, ...]
    """From the defaults to these rules."""


def get_rulebook(campaign: Campaign | None) -> Rulebook:
    if not campaign:
        return Rulebook(campaign=None, rules=default_rules(), house_rules=())
    with reading(campaign) as tx:
        house_rules = differences(standard_rules(tx.rules), tx.rules)
        return Rulebook(campaign=tx.info.name, rules=tx.rules, house_rules=house_rules)


@immutable()
class Preset:
    name: str
    summary: str
    in_use: bool
    """Whether using it would change nothing."""


@immutable()
class ArmyShift:
    name: str
    power_before: Decimal
    power: Decimal


@immutable(kw_only=True)
class RulesChange:
    """`units`, `heroes` and `armies` are only those that the change moved."""

    before: Rules
    after: Rules
    differences: tuple[Difference, ...] = ()
    units: tuple[UnitChange, ...] = ()
    heroes: tuple[HeroChange, ...] = ()
    armies: tuple[ArmyShift, ...] = ()
    open_battle: int | None = None
    """The number of the battle that goes on under the rules that it began with."""
    presets: tuple[Preset, ...] = ()


def set_rules(campaign: Campaign, settings: Sequence[tuple[str, str]]) -> RulesChange:
    """Each setting is a key and its value, as typed. They stand or fall together."""
    with changing(campaign, "rules.set") as tx:
        draft = Draft(tx.rules, default_rules())
        for key, value in settings:
            draft.set(key, value)
        keys, values = (", ".join(map(excerpt, it)) for it in zip(*settings, strict=True))
        tx.describe(key=keys, value=values)
        return adopt_rules(tx, _finished(draft, _("The rules were not changed:"), tx))


def load_rules(campaign: Campaign, path: Path) -> RulesChange:
    file = _read(path)
    with changing(campaign, "rules.load") as tx:
        tx.describe(file=printable(name_of(path)))
        return adopt_rules(tx, _finished(_draft(tx.rules, file), _cannot_load(path), tx))


def list_presets(campaign: Campaign | None) -> list[Preset]:
    rules = get_rulebook(campaign).rules
    return [_described(name, rules) for name in PRESETS]


def use_presets(campaign: Campaign, typed: Sequence[str]) -> RulesChange:
    names = [_preset(it) for it in _split(typed)]
    with changing(campaign, "rules.use") as tx:
        tx.describe(preset=", ".join(names))
        change = adopt_rules(tx, _with_files(tx.rules, map(preset_path, names), tx))
    return replace(change, presets=tuple(_described(it, change.after) for it in names))


def battle_rules(tx: Reading, typed: Sequence[str]) -> Rules:
    """The campaign's rules with these presets or files on top, for one battle."""
    return _with_files(tx.rules, _files(typed), tx)


def first_rules(typed: Sequence[str]) -> Rules:
    """The rules of a campaign that begins with these presets or files."""
    return _with_files(default_rules(), _files(typed))


def read_rules(path: Path) -> Rules:
    """The rules of a campaign that begins with this file."""
    return _with_files(default_rules(), [path])


def export_rules(campaign: Campaign | None, path: Path, overwrite: bool = False) -> None:
    check_output(path)
    if path.exists() and not overwrite and not _holds_nothing_new(campaign, path):
        raise Refusal(
            _(
                "{path} already exists, and what it holds was never loaded. Load it, choose "
                "another name, or write over it with --overwrite.",
                path=path,
            )
        )
    write_whole(path, rules_toml(get_rulebook(campaign).rules).encode())


def _holds_nothing_new(campaign: Campaign | None, path: Path) -> bool:
    """Whether the file is empty, or holds only rules that this campaign has played by."""
    try:
        held = read_rules(path)
    except Refusal:
        return False
    if held == default_rules():
        return True
    if not campaign:
        return False
    with reading(campaign) as tx:
        return any(held == tx.rule_set(it) for it in tx.session.exec(select(RuleSet.id)).all())


def _described(name: str, rules: Rules) -> Preset:
    return Preset(name, _(PRESETS[name]), in_use=_with_files(rules, [preset_path(name)]) == rules)


def _split(typed: Iterable[str]) -> list[str]:
    return [name for it in typed for name in re.split("[,+]", it)]


def _preset(typed: str) -> str:
    if name := preset_named(typed):
        return name
    missing = _('There is no preset "{name}".', name=excerpt(typed))
    if "." in typed:
        raise Refusal(missing + " " + _("For a rules file: campaign rules load FILE"))
    raise not_found(missing, typed, PRESETS, _("Choose from {names}.", names=alternatives(PRESETS)))


def _files(typed: Sequence[str]) -> Iterator[Path]:
    """A file that exists is read even if it has a preset's name. A bare word is a preset."""
    for it in typed:
        if re.search(r"[./\\]", it) or os.path.isfile(it):  # noqa: PTH113 - never raises
            yield typed_path(it)
        else:
            yield from (preset_path(_preset(name)) for name in _split([it]))


def _with_files(rules: Rules, paths: Iterable[Path], tx: Reading | None = None) -> Rules:
    laid = [rules]
    for path in paths:
        draft = _draft(laid[-1], _read(path))
        if path == preset_path("house"):
            draft.amend(_own_numbers([*(_rules_so_far(tx) if tx else ()), *laid]))
        laid.append(_finished(draft, _cannot_load(path), tx))
    return laid[-1]


def _own_numbers(history: Sequence[Rules]) -> Document:
    """For each number that the epic preset sets, the last value that did not come from there."""
    epic = differences(default_rules(), _with_files(default_rules(), [preset_path("epic")]))
    preset = {it.key: it.after for it in epic if not isinstance(it.after, bool)}
    own = {it.key: it.before for it in epic if it.key in preset}
    for before, after in pairwise([default_rules(), *history]):
        for key, _was, value in differences(before, after):
            if key in own and not (after.leading.enabled and value == preset[key]):
                own[key] = value
    numbers: Document = defaultdict(dict)
    for (section, name), value in own.items():
        numbers[section][name] = "none" if value is None else value
    return numbers


def _rules_so_far(tx: Reading) -> Iterator[Rules]:
    """All that the campaign has had, oldest first."""
    ids = select(RuleSet.id).filter_by(for_one_battle=False).order_by(col(RuleSet.id))
    return map(tx.rule_set, tx.session.exec(ids).all())


def _read(path: Path) -> RulesFile:
    return parse(read_up_to(path, MAX_BYTES), str(path))


def _draft(rules: Rules, file: RulesFile) -> Draft:
    draft = Draft(rules, default_rules())
    draft.load(file)
    return draft


def _cannot_load(path: Path) -> str:
    return _("The rules in {path} were not loaded. Mend the file, and try again:", path=path)


def _finished(draft: Draft, refusal: str, tx: Reading | None = None) -> Rules:
    rules = draft.finish()
    if rules and tx and len(draft.problems) <= MAX_PROBLEMS:
        draft.note(still_in_use(tx, rules))
    if rules and not draft.problems:
        return rules
    problems = [f"{dotted(key)}: {reason}" for key, reason in draft.problems.items()]
    more = [_("There are more. Mend these first.")] if problems[MAX_PROBLEMS:] else []
    raise Refusal(refusal, problems[:MAX_PROBLEMS] + more)


def adopt_rules(tx: Change, rules: Rules) -> RulesChange:
    """Battles point at the rules that they were fought by, so the new ones are a new row."""
    before, rule_set = tx.rules, rule_set_for(rules)
    if rule_set.document == rule_set_for(before).document:
        return RulesChange(before=before, after=before)
    tx.add(rule_set)
    tx.info.rule_set_id, tx.rules = rule_set.id, rules
    changes, entries = [], []
    for unit in members(tx, Unit):
        old, new = (queries.unit_record(it, tx.army(unit.army_id), unit) for it in (before, rules))
        changes.append(UnitChange(old, new))
        if (old.quality, old.power) != (new.quality, new.power):
            entries.append(service_row(tx, unit, "rules", old, new))
    if entries:
        tx.session.exec(insert(ServiceEntry), params=entries)
    battle = open_battle(tx.session)
    return RulesChange(
        before=before,
        after=rules,
        differences=differences(before, rules),
        units=tuple(filter(_was_moved, changes)),
        heroes=tuple(_heroes_moved(tx, before, rules)),
        armies=_armies_moved(changes),
        open_battle=battle.id if battle else None,
    )


def _was_moved(change: UnitChange) -> bool:
    old, new = change.before, change.after
    return (old.quality, old.power, old.upkeep) != (new.quality, new.power, new.upkeep)


def _heroes_moved(tx: Reading, before: Rules, after: Rules) -> Iterator[HeroChange]:
    for hero in members(tx, Hero):
        old, new = (queries.hero_record(it, tx.army(hero.army_id), hero) for it in (before, after))
        if old != new:
            yield HeroChange(old, new)


def _armies_moved(units: Sequence[UnitChange]) -> tuple[ArmyShift, ...]:
    before: dict[str, Decimal] = defaultdict(Decimal)
    after: dict[str, Decimal] = defaultdict(Decimal)
    for unit in units:
        before[unit.after.army] += unit.before.power
        after[unit.after.army] += unit.after.power
    return tuple(ArmyShift(it, before[it], after[it]) for it in after if before[it] != after[it])


def still_in_use(tx: Reading, rules: Rules) -> Problems:
    """What the campaign uses, and these rules lack."""
    users: dict[Key, list[tuple[str, str]]] = defaultdict(list)
    for key, noun, name in _needs(tx, rules):
        users[key].append((noun, name))
    for key, found in users.items():
        names = [name for _noun, name in found[:_USERS_NAMED]]
        if others := len(found[_USERS_NAMED:]):
            names.append(_("{n} more", n=others))
        reason = _(
            "This is still in use by {names}. Keep it, or first change them with: {command}",
            names=listed(names),
            command=f"campaign {found[0][0]} edit",
        )
        yield key, reason


def _needs(tx: Reading, rules: Rules) -> Iterator[tuple[Key, str, str]]:
    """Each with the noun of the command that changes its user, and that user's name."""

    def named(member: Unit | Hero) -> str:
        return f"{member.name} ({tx.army(member.army_id).name})"

    for unit in members(tx, Unit):
        if unit.type not in rules.types:
            yield ("types", unit.type), "unit", named(unit)
        elif unit.ranged and not rules.types[unit.type].takes_ranged:
            yield ("types", unit.type, "takes_ranged"), "unit", named(unit)
        if unit.ranged and unit.ranged not in rules.ranged:
            yield ("ranged", unit.ranged), "unit", named(unit)
    removed = tx.rules.conditions.keys() - rules.conditions.keys()
    for hero in members(tx, Hero):
        if hero.rank not in rules.ranks:
            yield ("ranks", hero.rank), "hero", named(hero)
        yield from (
            (("conditions", it), "hero", named(hero)) for it in hero.conditions if it in removed
        )
    for army in living_armies(tx):
        yield from (
            (("conditions", it), "army", army.name) for it in army.conditions if it in removed
        )
    for siege in open_sieges(tx):
        if siege.walls in tx.rules.walls and siege.walls not in rules.walls:
            yield ("conditions", str(siege.walls)), "siege", siege.place
