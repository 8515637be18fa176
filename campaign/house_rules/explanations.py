"""What each key of the rules means, for `rules show` and for the comments of a rules file."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from campaign.base.i18n import N_, _, pgettext
from campaign.base.language import figure, number
from campaign.rules.house.bundled import Document
from campaign.rules.house.draft import catalogues
from campaign.rules.ruleset import Rules

STEPS = {"rules.use": N_("Rules: the preset {preset}.")}
"""The log's sentences."""


_WIDTH = 100


class Explanation(NamedTuple):
    source: str
    """house, book or default: the header of a rules file explains them."""
    text: str


MEANINGS = {
    key: Explanation(source, text)
    for key, source, text in (
        ("tokens", "house", N_("Tokens for the stronger side. Some tables play with 5.")),
        ("dice.target", "book", N_("The total that succeeds.")),
        ("dice.raise_step", "book", N_("Each this much more is a raise.")),
        ("dice.wild_die", "book", N_("Sides of the wild die.")),
        ("dice.wound_penalty", "book", N_("Taken from trait rolls for each wound.")),
        ("dice.unskilled", "book", N_("Rolled for a skill that is lacking.")),
        ("character", "default", N_("A new character, and the stand-in for a commander.")),
        ("character.bennies", "default", N_("Bennies in each battle.")),
        ("character.toughness_base", "default", N_("Toughness is this plus half of Vigor.")),
        ("character.wound_step", "book", N_("Damage over Toughness for each wound.")),
        ("character.wild_card_falls", "default", N_("The wound that incapacitates a Wild Card.")),
        ("character.extra_falls", "default", N_("The wound that incapacitates an Extra.")),
        ("battle.minimum_tokens", "default", N_("For the weaker side, however weak.")),
        ("battle.token_bonus", "book", N_("To Battle, for each token of lead.")),
        ("battle.tokens_per_success", "house", N_("Taken by the success and by each raise.")),
        ("heroes", "default", N_("Each result adds its bonus to Battle, and costs damage dice.")),
        ("heroes.token_modifier", "house", N_("To a hero, for each token ahead or behind.")),
        ("heroes.damage_die", "default", N_("Sides of the damage dice.")),
        ("morale.token_penalty", "book", N_("Taken from morale for each token lost.")),
        (
            "morale.after_percent_lost",
            "default",
            N_("No morale roll until this share of the tokens is lost: longer battles."),
        ),
        (
            "morale.roll_per_token",
            "default",
            N_("A morale roll for each token lost, not one a round."),
        ),
        (
            "morale.both_fail",
            "default",
            N_('Who breaks if both fail: the "worse" roll, both ("draw") or none ("fight-on").'),
        ),
        ("aftermath.losses", "default", N_("Whether battles cost soldiers.")),
        ("aftermath.recovery", "default", N_("Whether lost tokens may come back.")),
        ("aftermath.recovery_die", "default", N_("Sides of the recovery die.")),
        (
            "aftermath.recovered_percent",
            "default",
            N_("Share of a recovered token that is lost all the same."),
        ),
        ("aftermath.destroyed_percent", "default", N_("The least that a destroyed side loses.")),
        ("aftermath.missions", "default", N_("Gained by each unit that survives a battle.")),
        ("aftermath.recover_on", "default", N_("A lost token comes back on this or more.")),
        (
            "types",
            "house",
            N_(
                "Troop types. `value` is the power of one soldier. Give a type a `cost` for each "
                "soldier and its units show their upkeep. With `takes_ranged = false`, it takes "
                "no ranged training. Its `tags` say which manoeuvres it can make. The tag "
                '"engine" marks machines. A type tagged "undead" or "construct" does not sicken, '
                "starve, desert, or fall wounded or captive."
            ),
        ),
        (
            "ranged",
            "house",
            N_("Ranged trainings. A unit may have one; its `value` is added to the type's."),
        ),
        (
            "qualities",
            "house",
            N_(
                "Qualities. Each runs from its `missions` up to the next one's, and moves power "
                "by `percent`. One starts at 0 missions, and one is for the `untrained`. Its "
                "`die` is rolled in manoeuvres."
            ),
        ),
        ("ranks", "default", N_("A hero's rank, lowest first, and its `bonus` to the roll.")),
        (
            "conditions",
            "book",
            N_(
                "Conditions change a side's own `battle` roll, its `morale` roll, or the "
                "`enemy_battle` roll. A side has at most one of each `group`. With "
                "`surrenders = true`, a side that breaks gives itself up. One with a `power` is a "
                "wall, which multiplies the defender's power."
            ),
        ),
        ("archetypes", "house", N_("One soldier of each kind, for a scene at skirmish scale.")),
        ("dice.fatigue_penalty", "book", N_("Taken from trait rolls for each level of Fatigue.")),
        ("dice.wounds_counted", "book", N_("Wounds beyond this many add no penalty.")),
        ("character.fatigue_falls", "book", N_("The level of Fatigue that incapacitates.")),
        ("battle.most_tokens_taken", "default", N_("The most tokens that a Battle roll takes.")),
        (
            "battle.most_token_bonus",
            "default",
            N_("The most that a lead in tokens adds to Battle."),
        ),
        (
            "battle.most_help",
            "default",
            N_("The most that one side's heroes and manoeuvres change any one roll."),
        ),
        (
            "opposed.enabled",
            "book",
            N_("The two Battle rolls are compared, as in the Adventure Edition."),
        ),
        (
            "opposed.victory_margin",
            "book",
            N_("The margin of a victory. A smaller one is a marginal victory."),
        ),
        ("opposed.draw_loses", "book", N_("Tokens that each side loses in a draw.")),
        ("opposed.marginal", "book", N_("Tokens lost in a marginal victory.")),
        ("opposed.victory", "book", N_("Tokens lost in a victory.")),
        (
            "opposed.critical_stands",
            "book",
            N_("With opposed rolls on, a critical failure on any reroll stands."),
        ),
        ("support.enabled", "book", N_("Heroes give Support, as in the Adventure Edition.")),
        ("support.success_bonus", "book", N_("To Battle, for a success.")),
        (
            "support.raise_bonus",
            "book",
            N_("To Battle, for a raise whose player turns its effect down."),
        ),
        (
            "support.most_bonus",
            "book",
            N_("The most that the heroes together add to their side's roll."),
        ),
        ("support.success_fatigue", "book", N_("Levels of Fatigue for a success.")),
        ("support.most_fatigue", "default", N_("Battle takes Fatigue no higher than this.")),
        ("support.failure_wounds", "book", N_("Wounds for a failure.")),
        ("support.critical_die", "book", N_("Sides of the die of wounds for a critical failure.")),
        ("support.critical_wounds", "book", N_("Wounds added to that die.")),
        ("support.effect_dice", "book", N_("Dice rolled for a battle effect.")),
        ("support.effect_die", "book", N_("Sides of those dice.")),
        ("leading.enabled", "default", N_("Heroes and commanders may lead units in manoeuvres.")),
        (
            "leading.least_power_percent",
            "default",
            N_("The share of its army's power that a unit needs; engines need none."),
        ),
        ("leading.rest_rounds", "default", N_("Rounds that a unit rests after a manoeuvre.")),
        (
            "leading.countered_penalty",
            "default",
            N_("Taken from a manoeuvre that the enemy counters."),
        ),
        (
            "leading.failure_risk",
            "default",
            N_("A manoeuvre that fails multiplies its risk by this."),
        ),
        (
            "leading.small_percent",
            "default",
            N_("A unit under this share of its army's power is small; engines never are."),
        ),
        ("leading.small_penalty", "default", N_("Taken from the manoeuvre of a small unit.")),
        (
            "leading.repeat_penalty",
            "default",
            N_("Taken from a manoeuvre that the side has already ordered this round."),
        ),
        (
            "leading.second_unit_at",
            "default",
            N_("A commander leads two units if the enemy has this many more leaders; 0 is never."),
        ),
        (
            "leading.saved_per_point",
            "default",
            N_("Share of a side's losses that each unused point saves."),
        ),
        (
            "leading.most_saved",
            "default",
            N_("The most of a side's losses that unused points save."),
        ),
        (
            "leading.tool_weighs_fighting",
            "default",
            N_("The tool has a hero fight in person when that is worth more than leading."),
        ),
        (
            "morale.tokens_per_penalty",
            "book",
            N_("That penalty is taken once for each this many tokens lost."),
        ),
        (
            "aftermath.losses_percent",
            "default",
            N_("Multiplies the share of soldiers lost, before its limits."),
        ),
        ("healing.every_days", "book", N_("Days between a wounded hero's Vigor rolls.")),
        ("healing.success_wounds", "book", N_("Wounds healed by a success.")),
        ("healing.raise_wounds", "book", N_("Wounds healed by a raise.")),
        ("healing.critical_wounds", "book", N_("Wounds added by a critical failure.")),
        ("healing.fatigue_per_day", "book", N_("Levels of Fatigue that go each day.")),
        ("healing.players_roll", "default", N_("Players roll their own heroes' healing.")),
        ("casualties.return_days", "default", N_("Days until wounded soldiers come back.")),
        (
            "casualties.wounded_percent",
            "default",
            N_("Share of a side's losses who are only wounded."),
        ),
        (
            "casualties.captured_percent",
            "default",
            N_("Share of a side's losses who are captured."),
        ),
        ("treasury.coin", "default", N_("The name of the money.")),
        ("treasury.every_days", "default", N_("Days between pay days.")),
        ("treasury.cost_is_value", "default", N_("A type with no `cost` has its `value` as one.")),
        (
            "treasury.desertion_percent",
            "default",
            N_("Share of soldiers who desert when none of a bill is paid."),
        ),
        (
            "treasury.recruit_pay_days",
            "default",
            N_("Pay days of upkeep that recruits cost, with --pay."),
        ),
        (
            "siege.every_days",
            "default",
            N_("Days between a siege's turns: engines, sickness, hunger."),
        ),
        (
            "siege.engines_per_bonus",
            "default",
            N_("Engines for each +1 to the roll against the walls."),
        ),
        ("siege.most_engine_bonus", "default", N_("The most that engines add to that roll.")),
        (
            "siege.sickness_percent",
            "default",
            N_("Share of the besiegers lost to sickness each turn."),
        ),
        ("siege.hunger_percent", "default", N_("Share of a garrison lost each turn with no food.")),
        (
            "siege.hunger_penalty",
            "default",
            N_("Taken from its commander's Spirit for each such turn."),
        ),
        ("siege.missions", "default", N_("Gained by each unit that sees a siege through.")),
        (
            "effects",
            "book",
            N_(
                "Battle effects, for Support. Each runs from its `roll` up to the next one's. It "
                "`affects` battle, enemy_battle, morale, enemy_morale, tokens_back or "
                "tokens_taken, by its `amount`."
            ),
        ),
        (
            "manoeuvres",
            "default",
            N_(
                'Manoeuvres. A unit `needs` one of the tags listed; "ranged" is any ranged '
                "training. The roll that it `affects` changes by `success` or `with_raise`. It "
                "hinders the manoeuvre that it `counters`, and its `risk` adds to the unit's "
                "share of the losses."
            ),
        ),
        (
            "words",
            "house",
            N_('Your own words for troops, such as "Spearmen" = "medium-infantry".'),
        ),
    )
}


def value_text(value: Any, key: str = "") -> str:
    """A value as the GM would say it, and could type it."""
    if isinstance(value, bool):
        return pgettext("rule", "yes") if value else pgettext("rule", "no")
    if isinstance(value, int | Decimal):
        return figure(Decimal(value)) if key == "cost" else number(value)
    if isinstance(value, tuple):
        return " ".join(value) or pgettext("rule", "none")
    if isinstance(value, dict):
        return ", ".join(f"{leaf} = {value_text(it, leaf)}" for leaf, it in _leaves(value) if it)
    return pgettext("rule", "none") if value is None else str(value)


def _leaves(document: Document, within: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{within}{key}.")
        else:
            yield within + key, value


def rules_toml(rules: Rules) -> str:
    document = rules.model_dump(by_alias=True)
    lines = [*_preamble(document.pop("format"))]
    for name, section in document.items():
        lines += ["", *_comment(_meaning(name))]
        if name in catalogues(rules):
            lines += _catalogue(rules, name)
        elif name == "words":
            lines += ["[words]", *(_pair(_written(word), it) for word, it in section.items())]
        elif isinstance(section, dict):
            lines += [f"[{name}]", *_settings(name, section)]
        else:
            lines.append(_pair(name, section))
    return "\n".join(lines) + "\n"


def in_ascii(toml: str) -> str:
    """The same rules. A comment loses its accents, and a value keeps them as escapes."""
    toml = re.sub("(?m)^#.*", lambda comment: _without_accents(comment[0]), toml)
    return re.sub(r"[^\x00-\x7f]", lambda found: _escape(ord(found[0])), toml)


def _without_accents(text: str) -> str:
    text = text.translate(str.maketrans("×−–", "x--"))
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _escape(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def _preamble(version: int) -> Iterator[str]:
    yield from _comment(
        _(
            "The rules of a campaign. Edit this file and run `campaign rules load FILE`, or "
            "change one key with `campaign rules set KEY VALUE`."
        )
    )
    yield "#"
    yield from _comment(
        _(
            "[house] comes from the house rules, [book] from the rulebook, and [default] is this "
            "program's own choice where neither speaks."
        )
    )
    yield from ("", _pair("format", version), "")
    yield from _comment(
        _(
            "This file replaces all the rules: a type, quality or other entry that you delete "
            "from it is removed. Without the next line, it changes only the keys that it names."
        )
    )
    yield _pair("whole", True)


def _settings(name: str, section: Document) -> Iterator[str]:
    for key, value in section.items():
        yield from _comment(_meaning(f"{name}.{key}"))
        yield _pair(key, value)


def _catalogue(rules: Rules, name: str) -> Iterator[str]:
    terms = catalogues(rules)[name]
    if not terms:
        yield f"[{name}]"
    for term_id, term in terms.items():
        entry = term.model_dump(by_alias=True, exclude_defaults=True)
        if name == "qualities" and "untrained" not in entry:
            entry = {"name": entry["name"], "missions": 0} | entry
        yield from ("", f"[{name}.{term_id}]")
        yield from (_pair(key, value) for key, value in entry.items())


def _meaning(key: str) -> str:
    meaning = MEANINGS.get(key)
    return f"{_(meaning.text)} [{meaning.source}]" if meaning else ""


def _comment(text: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent="# ", subsequent_indent="# ")


def _pair(key: str, value: Any) -> str:
    return f"{key} = {_written(value)}"


def _written(value: Any) -> str:
    """JSON writes texts, flags and lists of texts as TOML does."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(*it) for it in value.items())} }}"
    if isinstance(value, str | bool | tuple):
        return json.dumps(value, ensure_ascii=False)
    return '"none"' if value is None else str(value)
