"""What a change of rules did: the keys, and whose quality and power they moved."""

from collections.abc import Iterable, Iterator

from campaign.cli.terminal import Block, Cell, Grid, Line, heading
from campaign.i18n import _, language, ngettext, pgettext
from campaign.records.house_rules import RulesChange
from campaign.records.roster import HeroChange, UnitChange
from campaign.rules.house.differences import Difference
from campaign.rules.house.keys import dotted
from campaign.wording.labels import quality_name
from campaign.wording.settings import MEANINGS, value_text

_UNITS_SHOWN = 40


def rules_change(change: RulesChange) -> Iterator[Block]:
    if change.before is change.after:
        yield _("The rules are already so; nothing changed.")
        return
    yield heading(_("The rules change."))
    yield from difference_lines(change.differences, explained=bool(change.presets))
    yield ""
    if change.units:
        yield from _units(change)
    else:
        yield _("No unit's quality or power changes.")
    for army in change.armies:
        yield _(
            "{army}: power {change}.", army=army.name, change=_shift(army.power_before, army.power)
        )
    yield from map(_hero, change.heroes)
    if change.open_battle:
        yield _(
            "Battle {number} is open, and goes on under the rules that it began with.",
            number=str(change.open_battle),
        )


def difference_lines(differences: Iterable[Difference], explained: bool = False) -> Iterator[Block]:
    for key, before, after in differences:
        if before is None and isinstance(after, dict) and len(key) == 2:
            numbers = {it: after[it] for it in after if it not in ("name", "takes_ranged")}
            told = _("new: {name}", name=after["name"][language()])
            told += f" ({value_text(numbers)})" if value_text(numbers) else ""
        elif after is None and len(key) == 2 and key[0] != "battle":  # There it is "no limit".
            told = pgettext("rule", "removed")
        else:
            told = _shift(before, after)
        yield Line(f"{dotted(key)}: {told}", indent=2)
        if explained and (meaning := MEANINGS.get(dotted(key))):
            yield Line(_(meaning.text), "dim", indent=4)


def _units(change: RulesChange) -> Iterator[Block]:
    # Where the list is cut short, a change of quality is the greater news.
    shown = sorted(change.units, key=lambda it: not it.changed_quality)[:_UNITS_SHOWN]
    yield Grid(
        [_("Army"), _("Unit"), _("Quality"), _("Power"), _("Upkeep")],
        [_unit_row(change, unit) for unit in shown],
    )
    if others := len(change.units) - len(shown):
        yield ngettext(
            "And {n} more unit; --json lists all.", "And {n} more units; --json lists all.", others
        )
    if change.armies:
        yield ""


def _unit_row(change: RulesChange, unit: UnitChange) -> list[Cell]:
    old, new = unit.before, unit.after
    qualities = quality_name(change.before, old.quality), quality_name(change.after, new.quality)
    upkeeps = (pgettext("upkeep", "none") if it.upkeep is None else it.upkeep for it in (old, new))
    return [
        new.army,
        new.name,
        _shift(*qualities) if unit.changed_quality else None,
        _shift(old.power, new.power) if old.power != new.power else None,
        _shift(*upkeeps) if old.upkeep != new.upkeep else None,
    ]


def _hero(change: HeroChange) -> str:
    old, new = change.before, change.after
    assert old is not None
    facts = []
    if old.toughness != new.toughness:
        facts.append(_("Toughness {toughness}", toughness=_shift(old.toughness, new.toughness)))
    if old.incapacitated != new.incapacitated:
        facts.append(_("incapacitated") if new.incapacitated else _("fit to fight again"))
    return f"{new.name} ({new.army}): {', '.join(facts)}."


def _shift(before: object, after: object) -> str:
    return f"{value_text(before)} → {value_text(after)}"
