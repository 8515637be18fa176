"""What each key of the rules means, for `rules show` and for the comments of a rules file."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from campaign.i18n import N_, number, pgettext
from campaign.rules.house.shape import Document


class Meaning(NamedTuple):
    source: str
    """house, book or default: the header of a rules file explains them."""
    text: str


MEANINGS = {
    key: Meaning(source, text)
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
                "no ranged training."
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
                "by `percent`. One starts at 0 missions, and one is for the `untrained`."
            ),
        ),
        ("ranks", "default", N_("A hero's rank, lowest first, and its `bonus` to the roll.")),
        (
            "conditions",
            "book",
            N_(
                "Conditions change a side's own `battle` roll, its `morale` roll, or the "
                "`enemy_battle` roll. A side has at most one of each `group`. With "
                "`surrenders = true`, a side that breaks gives itself up."
            ),
        ),
        ("archetypes", "house", N_("One soldier of each kind, for a scene at skirmish scale.")),
    )
}


def value_text(value: Any) -> str:
    """A value as the GM would say it, and could type it."""
    if isinstance(value, bool):
        return pgettext("rule", "yes") if value else pgettext("rule", "no")
    if isinstance(value, int | Decimal):
        return number(value)
    if isinstance(value, dict):
        return ", ".join(f"{key} = {value_text(it)}" for key, it in _leaves(value) if it)
    return pgettext("rule", "none") if value is None else str(value)


def _leaves(document: Document, within: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{within}{key}.")
        else:
            yield within + key, value
