"""What a command did to armies, units and heroes: each figure as it was and as it is."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from campaign.cli.terminal import Block, Cell, Grid, Line, heading
from campaign.cli.views.roster import (
    Facts,
    army_facts,
    hero_facts,
    promotions,
    unit_facts,
    with_army,
    written,
)
from campaign.i18n import _, listed, ngettext
from campaign.records.roster import (
    ArmyRecord,
    FactionRecord,
    HeroChange,
    HeroRecord,
    UnitChange,
    UnitRecord,
)
from campaign.rules.ruleset import Rules
from campaign.wording import labels
from campaign.wording.colours import colour_name

if TYPE_CHECKING:
    from campaign.records.treasury import Payment

Edited = ArmyRecord | FactionRecord | UnitRecord | HeroRecord


def figures(rules: Rules, change: UnitChange) -> Iterator[Block]:
    """Quality and power are shown even where they stay, since that too is an answer."""
    old, new = unit_facts(rules, change.before), unit_facts(rules, change.after)
    always = (_("Soldiers"), _("Missions"), _("Quality"), _("Power"))
    yield heading(change.after.name)
    for label in new:
        if label in always or old[label] != new[label]:
            yield Line(f"{label}: {_from_to(old[label], new[label])}", indent=2)


def army_differences(
    rules: Rules, before: ArmyRecord, after: ArmyRecord, more: Sequence[str]
) -> Iterator[Block]:
    old, new = army_facts(rules, before), army_facts(rules, after)
    yield from _differences(before, after, old, new, more)


def faction_differences(
    before: FactionRecord, after: FactionRecord, more: Sequence[str]
) -> Iterator[Block]:
    yield from _differences(before, after, {}, {}, more)


def unit_differences(rules: Rules, change: UnitChange, wording: bool) -> Iterator[Block]:
    before, after = change.before, change.after
    old, new = unit_facts(rules, before), unit_facts(rules, after)
    yield from _differences(before, after, old, new, [in_sentences(after.name)] * wording)
    yield from promotions(rules, [change])


def hero_differences(
    rules: Rules, before: HeroRecord, after: HeroRecord, wording: bool
) -> Iterator[Block]:
    sample = _('In sentences: "{hero} is wounded".', hero=after.name)
    old, new = hero_facts(rules, before), hero_facts(rules, after)
    yield from _differences(before, after, old, new, [sample] * wording)


def in_sentences(name: str) -> str:
    return _('In sentences: "{name} {name:wins|win}", "victory for {name}".', name=name)


def reshaped(rules: Rules, sentence: str, change: UnitChange) -> Iterator[Block]:
    yield sentence
    yield from figures(rules, change)
    yield from promotions(rules, [change])


def way_out_of_demotion(change: UnitChange, dry_run: bool) -> Iterator[Block]:
    if not change.demoted:
        return
    if change.before.trained and not change.after.trained:
        yield _("Most of its soldiers are now untrained. To train them: campaign unit train")
    if change.after.missions < change.before.missions:
        kept = labels.missions(change.before.missions)
        if dry_run:
            yield _("To keep its {missions}, add --keep-missions.", missions=kept)
        else:
            yield _(
                'To keep its {missions}: "campaign undo", then again with --keep-missions.',
                missions=kept,
            )


def change_table(rules: Rules, changes: Sequence[UnitChange]) -> Iterator[Block]:
    several_armies = len({it.after.army for it in changes}) > 1
    yield Grid(
        [_("Unit"), _("Soldiers"), _("Missions"), _("Power")],
        [
            (
                with_army(it.after) if several_armies else it.after.name,
                _from_to(it.before.soldiers, it.after.soldiers),
                _from_to(it.before.missions, it.after.missions),
                _from_to(it.before.power, it.after.power),
            )
            for it in changes
        ],
        indent=2,
    )
    yield from promotions(rules, changes)


def wiped_out(changes: Sequence[UnitChange]) -> Iterator[Block]:
    for unit in (change.after for change in changes if not change.after.soldiers):
        yield _(
            "{unit} {unit:has|have} no soldiers left. "
            "The unit stays, to be reinforced or disbanded.",
            unit=unit.name,
        )


def payments(*made: "Payment | None") -> Iterator[Block]:
    if any(made):
        from campaign.cli.views.treasury import payment_lines

        yield from payment_lines(*made)


def healed(change: HeroChange) -> str:
    hero = change.after
    left = [labels.wounds(hero.wounds)] * bool(hero.wounds)
    if hero.fatigue:
        left.append(ngettext("{n} level of Fatigue", "{n} levels of Fatigue", hero.fatigue))
    if left:
        return _("{hero} still has {wounds}.", hero=hero.name, wounds=listed(left))
    if change.before and change.before.fatigue:
        return _("{hero} has no wounds or Fatigue left.", hero=hero.name)
    return _("{hero} has no wounds left.", hero=hero.name)


def _differences(
    before: Edited, after: Edited, old: Facts, new: Facts, more: Sequence[str]
) -> Iterator[Block]:
    """Each fact that an edit changed, as `label: old → new`. A secret's text is not echoed."""
    old, new = _common_facts(before) | old, _common_facts(after) | new
    lines = [f"{it}: {written(old[it])} → {written(new[it])}" for it in new if old[it] != new[it]]
    for field, sentence in (
        ("secret", _("The secret was changed.")),
        ("arms", _("The coat of arms was changed.")),
    ):
        if getattr(before, field, None) != getattr(after, field, None):
            lines.append(sentence)
    if not lines and not more and before == after:
        yield _("{name}: it is already so; nothing changed.", name=after.name)
        return
    yield heading(after.name)
    yield from (Line(line, indent=2) for line in (*lines, *more))


def _common_facts(record: Edited) -> Facts:
    return {
        _("Name"): record.name,
        _("Colour"): colour_name(getattr(record, "colour", None) or ""),
        _("Notes"): getattr(record, "notes", ""),
    }


def _from_to(old: Cell, new: Cell) -> str:
    return written(new) if old == new else f"{written(old)} → {written(new)}"
