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

from campaign.actions.rules_in_use import still_in_use
from campaign.errors import Refusal
from campaign.files import cannot_read, check_output, write_whole
from campaign.i18n import _, alternatives
from campaign.paths import name_of, typed_path
from campaign.records.house_rules import ArmyShift, Preset, Rulebook, RulesChange
from campaign.records.roster import HeroChange, UnitChange
from campaign.rules.house import parsing
from campaign.rules.house.bundled import PRESETS, default_rules, preset_named, preset_path
from campaign.rules.house.differences import differences
from campaign.rules.house.documents import Document
from campaign.rules.house.draft import MAX_PROBLEMS, Draft
from campaign.rules.house.keys import dotted
from campaign.rules.house.upgrade import standard_rules
from campaign.rules.ruleset import Rules
from campaign.store import roster
from campaign.store.file import Campaign
from campaign.store.names import members
from campaign.store.open_battle import open_battle
from campaign.store.service import service_row
from campaign.store.tables.campaign import RuleSet
from campaign.store.tables.roster import Hero, Unit
from campaign.store.tables.service import ServiceEntry
from campaign.store.transaction import Change, Reading, changing, reading, rule_set_for
from campaign.text import excerpt, not_found, printable
from campaign.wording.rules_file import rules_toml


def get_rulebook(campaign: Campaign | None) -> Rulebook:
    if not campaign:
        return Rulebook(campaign=None, rules=default_rules(), house_rules=())
    with reading(campaign) as tx:
        house_rules = differences(standard_rules(tx.rules), tx.rules)
        return Rulebook(campaign=tx.info.name, rules=tx.rules, house_rules=house_rules)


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


def _read(path: Path) -> parsing.RulesFile:
    try:
        with path.open("rb") as file:
            return parsing.parse(file.read(parsing.MAX_BYTES + 1), str(path))
    except OSError as error:
        raise cannot_read(path, error) from error


def _draft(rules: Rules, file: parsing.RulesFile) -> Draft:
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
        old, new = (roster.unit_record(it, tx.army(unit.army_id), unit) for it in (before, rules))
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
        old, new = (roster.hero_record(it, tx.army(hero.army_id), hero) for it in (before, after))
        if old != new:
            yield HeroChange(old, new)


def _armies_moved(units: Sequence[UnitChange]) -> tuple[ArmyShift, ...]:
    before: dict[str, Decimal] = defaultdict(Decimal)
    after: dict[str, Decimal] = defaultdict(Decimal)
    for unit in units:
        before[unit.after.army] += unit.before.power
        after[unit.after.army] += unit.after.power
    return tuple(ArmyShift(it, before[it], after[it]) for it in after if before[it] != after[it])
