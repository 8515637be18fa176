"""The rules that come with the program: the defaults, and the presets that go on top of them."""

import tomllib
from decimal import Decimal
from functools import cache
from pathlib import Path

from campaign.i18n import N_
from campaign.resources import DATA
from campaign.rules.house.documents import Document
from campaign.rules.ruleset import Rules
from campaign.text import fold

PRESETS = {
    "swade": N_("The Adventure Edition: an opposed Battle roll, Support and battle effects."),
    "epic": N_("A battle of three to five rounds, in which each player leads a unit."),
    "wages": N_("Every soldier costs his value on pay day, and the unpaid desert."),
    "house": N_("The default way to fight again: takes back swade and epic."),
}
_OTHER_NAMES = {
    **dict.fromkeys(("adventure", "aventura"), "swade"),
    **dict.fromkeys(("epica", "epico"), "epic"),
    **dict.fromkeys(("soldo", "soldos"), "wages"),
    **dict.fromkeys(("casa", "caseiras"), "house"),
}


@cache
def default_rules() -> Rules:
    document = read_document(DATA / "rules.toml")
    return Rules.model_validate({key: it for key, it in document.items() if key != "whole"})


@cache
def read_document(path: Path) -> Document:
    """Every caller is given the same one, so none may change it."""
    return tomllib.loads(path.read_text(encoding="utf-8"), parse_float=Decimal)


def preset_named(typed: str) -> str | None:
    name = _OTHER_NAMES.get(fold(typed), fold(typed))
    return name if name in PRESETS else None


def preset_path(name: str) -> Path:
    return DATA / "presets" / f"{name}.toml"
