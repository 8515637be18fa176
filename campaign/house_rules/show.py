"""The rules as a reference for the table, and what a change of them did."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise
from typing import Any

from campaign.base.i18n import N_, _, ngettext, pgettext
from campaign.base.language import alternatives, figure, language, listed, signed
from campaign.base.text import excerpt, not_found
from campaign.house_rules import tables
from campaign.house_rules.actions import Preset, Rulebook, RulesChange
from campaign.house_rules.explanations import meanings, value_text
from campaign.house_rules.tables import HERO_RESULTS
from campaign.members.records import HeroChange, UnitChange
from campaign.members.show import Document, promotions_json
from campaign.rules import labels
from campaign.rules.house.bundled import Difference, Key
from campaign.rules.house.draft import catalogues
from campaign.rules.house.shape import dotted, in_english, spellings_of
from campaign.rules.labels import meaning_text, quality_name, stat_block
from campaign.rules.power import Strength, ladder, power_of, quality_of
from campaign.rules.ruleset import Rules
from campaign.rules.terms import Glossary, term_name
from campaign.terminal.output import Block, Cell, Grid, Line, heading, hint

_BY_ARMOUR = {
    N_("full plate"): ("heavy-infantry", "heavy-cavalry"),
    N_("mail, or partial plate"): ("medium-infantry", "medium-cavalry"),
    N_("leather"): ("light-infantry", "light-cavalry"),
    N_("little or none"): ("irregular-infantry", "light-cavalry"),
}

OF_BATTLE = (
    *("tokens", "dice", "character", "battle", "opposed"),
    *("heroes", "support", "leading", "morale", "aftermath"),
)
OF_WAR = ("healing", "casualties", "treasury", "siege")

_UNITS_SHOWN = 40


def parts_in_use(rules: Rules) -> list[str]:
    in_use = {
        "effects": rules.support.enabled,
        "manoeuvres": rules.leading.enabled,
        "words": bool(rules.words),
    }
    return [part for part in PARTS if in_use.get(part, True)]


def find_parts(typed: str) -> list[str]:
    """A part by its name, or the parts that show a section of the rules file."""
    if found := _parts_showing(in_english(typed)):
        return found
    raise not_found(
        _('The rules have no part "{name}".', name=excerpt(typed)),
        typed,
        (spelling for part in PARTS for spelling in spellings_of(part)),
        _("Choose from {names}.", names=alternatives(PARTS)),
    )


def _parts_showing(section: str) -> list[str]:
    found = [{"ranks": "heroes", "opposed": "battle", "support": "heroes"}.get(section, section)]
    found += ["settings"] * (section in OF_BATTLE and section != "heroes")
    found += ["war"] * (section in OF_WAR)
    return [part for part in found if part in PARTS]


def reference(book: Rulebook, parts: Collection[str]) -> Iterator[Block]:
    if book.campaign:
        yield heading(_("The rules of {campaign}", campaign=book.campaign))
    else:
        yield heading(_("The default rules (there is no campaign here)"))
    for part in parts:
        title, view = PARTS[part]
        yield from ("", Line(_(title), "bold underline"))
        yield from view(book)
    everything = parts == parts_in_use(book.rules)
    if changed := [
        it for it in book.house_rules if everything or set(parts) & {*_parts_showing(it.key[0])}
    ]:
        yield from ("", heading(_("* House rules: default → this campaign")))
        yield from difference_lines(changed)
    if not book.house_rules:
        yield from ("", *_how_to_change(book))


def _how_to_change(book: Rulebook) -> Iterator[Block]:
    if book.campaign:
        yield from hint(
            _("No rule has been changed. To change one:"), _("campaign rules set tokens 5")
        )
    else:
        yield from hint(_("For a file to edit:"), _("campaign rules export rules.toml"))


def _types(book: Rulebook) -> Iterator[Block]:
    rules = book.rules
    yield Grid(
        [_("Type"), "id", _("Value"), _("Cost"), _("Gear")],
        [
            (*_named(book, "types", key), it.value, rules.cost_of(key), str(it.gear or ""))
            for key, it in rules.types.items()
        ],
        money_from=3,
    )
    yield ""
    yield _("To classify a troop, go by its armour and its mount; weapons do not count.")
    yield Grid(
        [_("Armour"), _("On foot"), _("Mounted")],
        [
            (_(armour), *(term_name(rules.types, it) if it in rules.types else "" for it in kinds))
            for armour, kinds in _BY_ARMOUR.items()
        ],
    )
    if "medium-cavalry" in rules.types:
        riders = Strength(
            type="medium-cavalry", ranged=None, soldiers=1000, missions=3, trained=True
        )
        yield ""
        yield _(
            "Riders in plate but with no helmets, on unarmoured horses, are only partly "
            "protected: {type}. A thousand of them with 3 missions ({quality}) have a power of "
            "{sum} = {power}.",
            type=rules.types[riders.type].name,
            quality=quality_name(rules, quality_of(rules, riders.missions, trained=True)),
            sum=labels.power_sum(rules, riders),
            power=power_of(rules, riders),
        )


def _ranged(book: Rulebook) -> Iterator[Block]:
    if book.rules.ranged:
        yield Grid(
            [_("Training"), "id", _("Added to the type's value")],
            [
                (*_named(book, "ranged", key), signed(it.value))
                for key, it in book.rules.ranged.items()
            ],
        )
    if barred := [str(it.name) for it in book.rules.types.values() if not it.takes_ranged]:
        yield _("Not for {types}.", types=alternatives(barred))


def _qualities(book: Rulebook) -> Iterator[Block]:
    rules, steps = book.rules, ladder(book.rules)
    spans = {quality_of(rules, 0, trained=False): pgettext("rule", "untrained")}
    for (first, key), (beyond, _next) in pairwise(steps):
        spans[key] = tables.span(first, beyond - 1)
    spans[steps[-1][1]] = _("{count} or more", count=steps[-1][0])
    yield Grid(
        [_("Quality"), "id", _("Missions"), _("Power")],
        [
            (*_named(book, "qualities", key), span, f"{signed(rules.qualities[key].percent)}%")
            for key, span in spans.items()
        ],
    )


def _conditions(book: Rulebook) -> Iterator[Block]:
    rows = []
    groups: dict[str, list[str]] = {}
    for key, it in book.rules.conditions.items():
        effect = labels.condition_effect(it.battle, it.enemy_battle, it.morale)
        walls = [_("the defender's power ×{factor}", factor=it.power)] if it.power else []
        surrenders = [_("surrenders if it breaks")] * it.surrenders
        rows.append((*_named(book, "conditions", key), "; ".join([*walls, effect, *surrenders])))
        if it.group:
            groups.setdefault(it.group, []).append(key)
    if rows:
        yield Grid([_("Condition"), "id", _("Effect")], rows)
    for group in groups.values():
        if len(group) > 1:
            yield _("At most one of {names}.", names=alternatives(group))
    yield _('For one of your own, write "flank march=+2" or "oath=morale+2".')


def _battle(book: Rulebook) -> Iterator[Block]:
    yield from _table(tables.clash(book.rules))
    if (pace := tables.pace(book.rules)).rows:
        yield from ("", heading(pace.title), *_table(pace))


def _effects(book: Rulebook) -> Iterator[Block]:
    rules = book.rules
    if not rules.support.enabled:
        yield _("Not in use. To turn it on: {command}", command="campaign rules use swade")
    ids = {str(it.name): key for key, it in rules.effects.items()}
    table = tables.effects(rules)
    rows = [(roll, *_named(book, "effects", ids[name]), what) for roll, name, what in table.rows]
    yield from _table(
        table._replace(columns=[*table.columns[:2], "id", table.columns[2]], rows=rows)
    )


def _manoeuvres(book: Rulebook) -> Iterator[Block]:
    if not book.rules.leading.enabled:
        yield _("Not in use. To turn it on: {command}", command="campaign rules use epic")
    yield from _table(_starred(book, tables.manoeuvres(book.rules), book.rules.manoeuvres))
    tagged: dict[str, list[str]] = {}
    for troop in book.rules.types.values():
        for tag in troop.tags:
            tagged.setdefault(tag, []).append(str(troop.name))
    if tagged:
        yield ""
        yield Grid([_("Tag"), _("Types")], [(tag, ", ".join(it)) for tag, it in tagged.items()])
    dice = tables.unit_dice(book.rules)
    yield from ("", heading(dice.title), *_table(dice))


def _words(book: Rulebook) -> Iterator[Block]:
    rules, glossary = book.rules, Glossary(book.rules)
    if rules.words:
        rows = [
            (word, meaning_text(rules, meaning) if (meaning := glossary.meaning(typed)) else typed)
            for word, typed in rules.words.items()
        ]
        yield Grid([_("Word"), _("Meaning")], rows)
    else:
        yield _("None yet. An import asks about each word that it does not know.")


def _heroes(book: Rulebook) -> Iterator[Block]:
    table = tables.heroes(book.rules)
    if book.rules.support.enabled:
        yield from _table(table)
        return
    yield from _table(_starred(book, table, HERO_RESULTS))
    yield ""
    yield Grid(
        [_("Rank"), "id", _("To the hero's roll")],
        [(*_named(book, "ranks", key), signed(it.bonus)) for key, it in book.rules.ranks.items()],
    )


def _archetypes(book: Rulebook) -> Iterator[Block]:
    for key, archetype in book.rules.archetypes.items():
        types = [str(it.name) for it in book.rules.types.values() if it.archetype == key]
        name = _named(book, "archetypes", key)[0]
        yield f"{name} ({', '.join(types)})" if types else name
        yield from (Line(line, indent=2) for line in stat_block(archetype))


def _table(table: tables.ReferenceTable) -> Iterator[Block]:
    yield Grid(table.columns, table.rows)
    yield from table.notes


def _starred(
    book: Rulebook, table: tables.ReferenceTable, ids: Iterable[str]
) -> tables.ReferenceTable:
    """`ids` has the key of each row, within the section that the table is named after."""
    rows = [
        (name + star(book, (table.key, key)), *rest)
        for key, (name, *rest) in zip(ids, table.rows, strict=True)
    ]
    return table._replace(rows=rows)


def _named(book: Rulebook, catalogue: str, term_id: str) -> tuple[str, str]:
    name = term_name(catalogues(book.rules)[catalogue], term_id)
    return name + star(book, (catalogue, term_id)), term_id


PARTS: dict[str, tuple[str, Callable[[Rulebook], Iterable[Block]]]] = {
    "types": (N_("Troop types"), _types),
    "ranged": (N_("Ranged trainings"), _ranged),
    "qualities": (N_("Qualities"), _qualities),
    "conditions": (N_("Conditions"), _conditions),
    "battle": (N_("Battle"), _battle),
    "heroes": (N_("Heroes"), _heroes),
    "effects": (N_("Battle effects"), _effects),
    "manoeuvres": (N_("Manoeuvres"), _manoeuvres),
    "archetypes": (N_("Archetypes"), _archetypes),
    "words": (N_("Your words for troops"), _words),
    "settings": (N_("Settings"), lambda book: [settings_grid(book, OF_BATTLE)]),
    "war": (N_("The war between battles"), lambda book: [settings_grid(book, OF_WAR)]),
}


def settings_grid(book: Rulebook, sections: Iterable[str]) -> Grid:
    document = book.rules.model_dump(by_alias=True)
    rows: list[list[Cell]] = []
    for key, value in _rows({name: document[name] for name in sections}):
        meaning = meanings().get(dotted(key))
        if not meaning and not (rows and str(rows[-1][0]).startswith(key[0])):
            meaning = meanings().get(key[0]) if len(key) == 2 else None
        # The third word of a key stands under the first two, or the key would not fit the screen.
        name = f"  .{key[-1]}" if len(key) > 2 else dotted(key)
        shown = None if isinstance(value, dict) else value_text(value) + star(book, key)
        rows.append([name, shown, _(meaning.text) if meaning else None])
    return Grid([_("Key"), _("Value"), _("Meaning")], rows)


def star(book: Rulebook, key: Key) -> str:
    """The mark of what this campaign has changed."""
    return " *" if any(it.key[: len(key)] == key for it in book.house_rules) else ""


def _rows(document: dict[str, Any], within: Key = ()) -> Iterator[tuple[Key, object]]:
    """Of an option that is off, only its switch. The heroes' results have a table of their own."""
    for name in ["enabled"] if document.get("enabled") is False else document:
        key, value = (*within, name), document[name]
        if name in HERO_RESULTS:
            continue
        if within or not isinstance(value, dict):
            yield key, value
        if isinstance(value, dict):
            yield from _rows(value, key)


def preset_list(presets: Iterable[Preset]) -> Iterator[Block]:
    yield Grid(
        [_("Preset"), _("In use"), _("What it does")],
        [(it.name, value_text(True) if it.in_use else "", it.summary) for it in presets],
    )
    yield ""
    yield from hint(_("To use one in every battle from now on:"), "campaign rules use swade")
    yield from hint(_("For one battle only, add to its set-up:"), "--rules epic")


def presets_used(change: RulesChange) -> Iterator[Block]:
    yield from (f"{it.name}: {it.summary}" for it in change.presets)
    yield from rules_change(change)
    rules = change.after
    untagged = {key: str(it.name) for key, it in rules.types.items() if not it.tags}
    if untagged and rules.leading.enabled and not change.before.leading.enabled:
        yield from hint(
            _(
                "These types have no tags, so few manoeuvres suit them: {types}. To give one a "
                "tag:",
                types=listed(untagged.values()),
            ),
            f"campaign rules set types.{next(iter(untagged))}.tags cavalry",
        )
    if change.differences:
        yield from hint(_("To see the tables now in use:"), "campaign rules show")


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
            told = _shift(before, after, key[-1])
        yield Line(f"{dotted(key)}: {told}", indent=2)
        if explained and (meaning := meanings().get(dotted(key))):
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
    upkeeps = (
        pgettext("upkeep", "none") if it.upkeep is None else figure(it.upkeep) for it in (old, new)
    )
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


def _shift(before: object, after: object, key: str = "") -> str:
    return f"{value_text(before, key)} → {value_text(after, key)}"


def rulebook_json(book: Rulebook) -> Document:
    """The keys of the rules file, and `changes`: how they differ from the defaults."""
    return book.rules.model_dump(by_alias=True) | {"changes": _changes(book.house_rules)}


def rules_change_json(change: RulesChange) -> Document:
    return {
        "changes": _changes(change.differences),
        "units": [
            {
                "army": it.after.army,
                "name": it.after.name,
                **_moved(it.before, it.after, "quality", "power", "upkeep"),
            }
            for it in change.units
        ],
        "heroes": [
            {
                "army": it.after.army,
                "name": it.after.name,
                **_moved(it.before, it.after, "toughness", "incapacitated"),
            }
            for it in change.heroes
        ],
        "armies": [vars(it) for it in change.armies],
        "promotions": promotions_json(change.units),
    }


def _changes(differences: Iterable[Difference]) -> list[Document]:
    return [{"key": dotted(it.key), "from": it.before, "to": it.after} for it in differences]


def _moved(before: object, after: object, *facts: str) -> Document:
    return {
        fact + suffix: getattr(record, fact)
        for fact in facts
        for suffix, record in (("_before", before), ("", after))
    }
