"""Characters as JSON: the export of savaged.us, and an actor of Foundry's SWADE system."""

import json
from collections.abc import Iterator
from typing import Any

from campaign.base.errors import Refusal
from campaign.base.i18n import _
from campaign.sheets.characters.sheet import UNKNOWN, GivenCharacter

MAX_MEGABYTES = 10
MAX_DEPTH = 50

_ADD, _OVERRIDE = 2, 5
_EQUIPPED = 3

Json = dict[str, Any]


def read_exports(file: str, text: str) -> list[GivenCharacter]:
    document = _parse(file, text)
    try:
        return [_read(it) for it in (document if isinstance(document, list) else [document])]
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError) as error:
        raise Refusal(
            _(
                "{file} is a JSON file, but not a character from savaged.us or an actor from "
                "Foundry's SWADE system. Export the character again, or paste its stat block.",
                file=file,
            )
        ) from error


def _parse(file: str, text: str) -> Any:
    if len(text) > MAX_MEGABYTES * 2**20:
        message = _("{file} is a JSON file of over {limit} MB. Export one character alone.")
        raise Refusal(message.format(file=file, limit=MAX_MEGABYTES))
    too_deep = Refusal(
        _(
            "{file} is a JSON file nested over {limit} levels deep, which no character is. Export "
            "the character again.",
            file=file,
            limit=MAX_DEPTH,
        )
    )
    try:
        level = [document := json.loads(text)]
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise Refusal(
            _("{file} is a JSON file that is damaged or incomplete. Export it again.", file=file)
        ) from error
    for _depth in range(MAX_DEPTH + 1):
        inner = (it.values() if isinstance(it, dict) else it for it in level if _is_nested(it))
        level = [it for values in inner for it in values]
    if level:
        raise too_deep
    return document


def _is_nested(value: object) -> bool:
    return isinstance(value, dict | list)


def _read(document: Json) -> GivenCharacter:
    return _savaged(document) if "appVersion" in document else _foundry(document)


def _given(**values: object) -> dict[str, str]:
    words: dict[object, str] = {True: "yes", False: "no"}
    return {
        name: words[it] if isinstance(it, bool) else str(it)
        for name, it in values.items()
        if it not in (None, "")
    }


def _savaged(sheet: Json) -> GivenCharacter:
    is_player, player = sheet.get("playerCharacter"), sheet.get("playerName")
    values = _given(
        player=is_player,
        played_by=player if is_player and player != "Player" else None,  # The site's placeholder.
        wild_card=sheet.get("wildcard"),
        rank=sheet.get("rankName"),
        toughness=sheet.get("toughnessTotal") or UNKNOWN,
        parry=sheet.get("parryTotal"),
        bennies=sheet.get("benniesMax"),
        edges=", ".join(it["name"] for it in sheet.get("edges", ())),
    )
    character = GivenCharacter(sheet["name"].strip(), values=values)
    # A `value` already holds the trait's `mod`.
    dice = ((it["name"], str(it["value"])) for it in (*sheet["attributes"], *sheet["skills"]))
    character.take_traits(dice, [it.get("arcaneSkill") or "" for it in sheet.get("abs", ())])
    return character


def _foundry(actor: Json) -> GivenCharacter:
    system, is_player = actor["system"], actor["type"] == "character"
    values = _given(
        player=is_player,
        wild_card=is_player or system.get("wildcard"),
        rank=system.get("advances", {}).get("rank"),
        toughness=_toughness(actor),
        parry=_parry(actor),
        bennies=system.get("bennies", {}).get("max"),
        edges=", ".join(it["name"] for it in _items(actor, "edge")),
    )
    character = GivenCharacter(actor["name"].strip(), values=values)
    dice = [(it, "d{}{:+}".format(*_attribute(actor, it))) for it in ("spirit", "vigor")]
    # Effects on a skill are often for one situation only, so they are left out.
    for skill in _items(actor, "skill"):
        die = "d{}{:+}".format(*_die(skill["system"]["die"]))
        dice += [(skill["name"], die), (skill["system"].get("swid") or "", die)]
    powers = (it["system"].get("actions", {}) for it in _items(actor, "power"))
    character.take_traits(dice, list(filter(None, (it.get("trait") for it in powers))))
    return character


def _items(actor: Json, kind: str) -> list[Json]:
    return [it for it in actor["items"] if it["type"] == kind]


def _die(die: Json) -> tuple[int, int]:
    """Its sides and its bonus. Foundry writes d12+1 as 14 sides."""
    sides = int(die["sides"])
    return min(sides, 12), int(die.get("modifier") or 0) + max(sides - 12, 0) // 2


def _attribute(actor: Json, name: str) -> tuple[int, int]:
    die = actor["system"]["attributes"][name]["die"]
    path = f"attributes.{name}.die"
    return _die(
        {it: _with_effects(actor, f"{path}.{it}", die.get(it)) for it in ("sides", "modifier")}
    )


def _toughness(actor: Json) -> int | str:
    """The stored figure is usually stale, since Foundry works it out whenever it is shown."""
    stats = actor["system"]["stats"]
    if not actor["system"]["details"].get("autoCalcToughness"):
        return int(stats["toughness"]["value"] or 0) or UNKNOWN
    sides, bonus = _attribute(actor, "vigor")
    torso = (it for it in _worn(actor, "armor") if it.get("locations", {}).get("torso"))
    armour = sorted((int(it["armor"]), bool(it.get("isNaturalArmor"))) for it in torso)
    worn = [value for value, is_natural in armour if not is_natural]
    if worn[1:]:  # Whether a second layer counts depends on the edition.
        return UNKNOWN
    try:
        return (
            2
            + (sides + max(bonus, 0)) // 2
            + sum(value for value, _is_natural in armour)
            + _with_effects(actor, "stats.size", stats.get("size"))
            + _with_effects(actor, "stats.toughness.modifier", stats["toughness"].get("modifier"))
            + _with_effects(actor, "stats.toughness.armor", 0)
            + _with_effects(actor, "stats.toughness.value", 0)
        )
    except ValueError:
        return UNKNOWN


def _parry(actor: Json) -> int | None:
    """It is only shown, so one that cannot be worked out is left blank."""
    parry = actor["system"]["stats"].get("parry", {})
    if not actor["system"]["details"].get("autoCalcParry"):
        return parry.get("value") or None
    skills = _items(actor, "skill")
    fighting = (
        it for it in skills if (it["system"].get("swid") or it["name"].lower()) == "fighting"
    )
    sides, bonus = next((_die(it["system"]["die"]) for it in fighting), (0, 0))
    try:
        return (
            2
            + (sides + (max(bonus, 0) if sides == 12 else 0)) // 2
            + max((int(it.get("parry") or 0) for it in _worn(actor, "shield")), default=0)
            + _with_effects(actor, "stats.parry.modifier", parry.get("modifier"))
            + _with_effects(actor, "stats.parry.value", 0)
        )
    except ValueError:
        return None


def _worn(actor: Json, kind: str) -> Iterator[Json]:
    return (it["system"] for it in _items(actor, kind) if it["system"]["equipStatus"] == _EQUIPPED)


def _with_effects(actor: Json, path: str, stored: int | None) -> int:
    """Raises ValueError for an effect that is a formula, or of a mode that we do not know."""
    in_use = (it for it in actor["items"] if it["system"].get("equipStatus", _EQUIPPED) > 1)
    effects = [*actor.get("effects", ())]
    effects += (it for item in in_use for it in item.get("effects", ()) if it.get("transfer", True))
    changes = [
        change
        for effect in effects
        if not effect.get("disabled")
        for change in effect.get("changes", ())
        if change["key"] == f"system.{path}"
    ]
    value = int(stored or 0)
    for change in sorted(changes, key=lambda it: it["mode"]):  # Foundry's own order.
        if change["mode"] not in (_ADD, _OVERRIDE):
            raise ValueError(change["mode"])
        value = int(change["value"]) + (value if change["mode"] == _ADD else 0)
    return value
