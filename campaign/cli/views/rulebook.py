"""The rules as a reference for the table. A star marks what this campaign has changed."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from campaign.cli.terminal import Block, Cell, Grid, Line, heading, hint
from campaign.cli.views.rules_change import difference_lines
from campaign.i18n import N_, _, alternatives, number, pgettext, signed
from campaign.records.house_rules import Preset, Rulebook
from campaign.rules.house.checks import catalogues
from campaign.rules.house.keys import Key, dotted, in_english, spellings_of
from campaign.rules.house.shape import document_of
from campaign.rules.power import Strength, ladder, power_of, quality_of
from campaign.rules.ruleset import Rules
from campaign.rules.terms import term_name
from campaign.text import excerpt, not_found
from campaign.wording import labels
from campaign.wording.reference import HERO_RESULTS, hero_table, stat_block
from campaign.wording.settings import MEANINGS, value_text

_BY_ARMOUR = {
    N_("full plate"): ("heavy-infantry", "heavy-cavalry"),
    N_("mail, or partial plate"): ("medium-infantry", "medium-cavalry"),
    N_("leather"): ("light-infantry", "light-cavalry"),
    N_("little or none"): ("irregular-infantry", "light-cavalry"),
}


def find_part(typed: str) -> str:
    wanted = in_english(typed)
    if wanted in PARTS:
        return wanted
    if wanted in Rules.model_fields:
        return "heroes" if wanted == "ranks" else "settings"
    raise not_found(
        _('The rules have no part "{name}".', name=excerpt(typed)),
        typed,
        (spelling for part in PARTS for spelling in spellings_of(part)),
        _("Choose from {names}.", names=alternatives(PARTS)),
    )


def reference(book: Rulebook, parts: Iterable[str]) -> Iterator[Block]:
    if book.campaign:
        yield heading(_("The rules of {campaign}", campaign=book.campaign))
    else:
        yield heading(_("The default rules (there is no campaign here)"))
    for part in parts:
        title, view = PARTS[part]
        yield from ("", Line(_(title), "bold underline"))
        yield from view(book)
    yield ""
    if book.house_rules:
        yield heading(_("* House rules: default → this campaign"))
        yield from difference_lines(book.house_rules)
    elif book.campaign:
        yield from hint(
            _("No rule has been changed. To change one:"), _("campaign rules set tokens 5")
        )
    else:
        yield from hint(_("For a file to edit:"), _("campaign rules export rules.toml"))


def preset_list(presets: Iterable[Preset]) -> Iterator[Block]:
    yield Grid(
        [_("Preset"), _("In use"), _("What it does")],
        [(it.name, value_text(True) if it.in_use else "", it.summary) for it in presets],
    )
    yield ""
    yield from hint(_("To use one in every battle from now on:"), "campaign rules use swade")
    yield from hint(_("For one battle only, add to its set-up:"), "--rules epic")


def _types(book: Rulebook) -> Iterator[Block]:
    rules = book.rules
    yield Grid(
        [_("Type"), "id", _("Value"), _("Cost"), _("Gear")],
        [
            (*_named(book, "types", key), it.value, rules.cost_of(key), str(it.gear or ""))
            for key, it in rules.types.items()
        ],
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
            quality=labels.quality_name(rules, quality_of(rules, riders.missions, trained=True)),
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
        spans[key] = "–".join(dict.fromkeys((number(first), number(beyond - 1))))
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
        surrenders = [_("surrenders if it breaks")] * it.surrenders
        rows.append((*_named(book, "conditions", key), "; ".join([effect, *surrenders])))
        if it.group:
            groups.setdefault(it.group, []).append(key)
    if rows:
        yield Grid([_("Condition"), "id", _("Effect")], rows)
    for group in groups.values():
        if len(group) > 1:
            yield _("At most one of {names}.", names=alternatives(group))
    yield _('For one of your own, write "flank march=+2" or "oath=morale+2".')


def _heroes(book: Rulebook) -> Iterator[Block]:
    yield _("Each round a hero rolls a combat skill, modified by rank and by the lead in tokens.")
    yield Grid(
        [_("Result"), _("To the Battle roll"), _("Damage taken")],
        [
            (it.result + _star(book, ("heroes", it.key)), it.bonus, it.damage)
            for it in hero_table(book.rules)
        ],
    )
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


def _settings(book: Rulebook) -> Iterator[Block]:
    rows: list[list[Cell]] = []
    for key, value in _plain_settings(book.rules):
        meaning = MEANINGS.get(dotted(key))
        if not meaning and rows[-1][0] and not str(rows[-1][0]).startswith(dotted(key[:-1])):
            meaning = MEANINGS.get(dotted(key[:-1]))
        text = _(meaning.text) if meaning else None
        rows.append([dotted(key), value_text(value) + _star(book, key), text])
    yield Grid([_("Key"), _("Value"), _("Meaning")], rows)


def _plain_settings(rules: Rules) -> Iterator[tuple[Key, object]]:
    """Every key that no other part shows."""
    pending: list[tuple[Key, object]] = [((key,), it) for key, it in document_of(rules).items()]
    while pending:
        key, value = pending.pop(0)
        if key[0] in ("format", "words", *catalogues(rules)) or key[-1] in HERO_RESULTS:
            continue
        if isinstance(value, dict):
            pending[:0] = [((*key, name), it) for name, it in value.items()]
        else:
            yield key, value


def _named(book: Rulebook, catalogue: str, term_id: str) -> tuple[str, str]:
    name = term_name(catalogues(book.rules)[catalogue], term_id)
    return name + _star(book, (catalogue, term_id)), term_id


def _star(book: Rulebook, key: Key) -> str:
    return " *" if any(it.key[: len(key)] == key for it in book.house_rules) else ""


PARTS: dict[str, tuple[str, Callable[[Rulebook], Iterator[Block]]]] = {
    "types": (N_("Troop types"), _types),
    "ranged": (N_("Ranged trainings"), _ranged),
    "qualities": (N_("Qualities"), _qualities),
    "conditions": (N_("Conditions"), _conditions),
    "heroes": (N_("Heroes"), _heroes),
    "archetypes": (N_("Archetypes"), _archetypes),
    "settings": (N_("Settings"), _settings),
}
