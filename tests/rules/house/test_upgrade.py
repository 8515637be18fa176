"""Rules that were stored or exported in an older format."""

import json
import tomllib
from pathlib import Path

import pytest

from campaign.rules.house.bundled import default_rules, differences
from campaign.rules.house.draft import Draft, parse
from campaign.rules.house.shape import dotted
from campaign.rules.house.upgrade import standard_rules, upgraded
from tests.support import released
from tests.support.house_rules import finished, preset, rules_with

FIXTURES = Path(__file__).parents[2] / "fixtures"
OLD_FILE = (FIXTURES / "rules-format-1.toml").read_text(encoding="utf-8")


@pytest.fixture
def stored():
    """The default rules, as the first release kept them."""
    shown = json.loads((FIXTURES / "campaign-format-1.json").read_text(encoding="utf-8"))
    document = shown["rules show"]
    for change in document.pop("changes"):
        *path, last = change["key"].split(".")
        holder = document
        for name in path:
            holder = holder[name]
        if change["from"] is None:
            del holder[last]
        else:
            holder[last] = change["from"]
    assert document["format"] == 1
    return document


def read(document):
    return upgraded(document)


def own_changes(rules):
    return {dotted(it.key) for it in differences(standard_rules(rules), rules)}


def loaded(rules, text):
    draft = Draft(rules, default_rules())
    draft.load(parse(text.encode(), "house.toml"))
    return finished(draft)


def test_the_old_defaults_become_the_new_ones(stored):
    assert read(stored) == default_rules()


def test_house_rules_stay_and_are_the_only_changes(stored):
    stored["tokens"] = 5
    del stored["types"]["siege-engine"], stored["conditions"]["fortified"]
    stored["qualities"]["fabled"] = stored["qualities"]["elite"] | {
        "name": {"en": "Fabled", "pt-BR": "Lendária"},
        "missions": 25,
    }
    rules = read(stored)
    assert own_changes(rules) == {
        *("tokens", "types.siege-engine", "conditions.fortified", "qualities.fabled")
    }
    assert str(rules.unit_die("fabled")) == "d12"
    assert loaded(rules, "tokens = 6").tokens == 6


@pytest.mark.parametrize(
    ("own_id", "name"), [("castle", "Keep"), ("keep", "Castelo"), ("castelo", "Forte")]
)
def test_a_condition_of_the_gms_own_is_not_taken_for_the_new_walls(stored, own_id, name):
    stored["conditions"][own_id] = {"name": {"en": name, "pt-BR": name}, "morale": 3}
    rules = read(stored)
    assert (rules.conditions[own_id].morale, rules.conditions[own_id].power) == (3, None)
    assert rules.walls == ["palisade", "town-walls", "castle-standard", "citadel"]
    assert own_changes(rules) == {f"conditions.{own_id}"}
    assert loaded(rules, "tokens = 6").tokens == 6


@pytest.mark.parametrize("damage", [{"types": 3}, {"dice": None}, {"conditions": {"x": 1}}])
def test_damaged_old_rules_are_invalid_and_no_crash(stored, damage):
    with pytest.raises(ValueError, match=r"not rules|for Rules"):
        read(stored | damage)


@pytest.mark.parametrize("text", [OLD_FILE, OLD_FILE.replace("format = 1", "")])
def test_an_old_whole_file_replaces_only_what_it_could_hold(text):
    before = rules_with(
        "opposed.enabled true battle.most_help 3 battle.token_bonus 2 siege.every_days 10 "
        "conditions.castle.power 5 conditions.palisade none conditions.fog.battle -1 "
        "types.light-cavalry.tags scout qualities.elite.die none words.Orcs light-infantry"
    )
    after = loaded(before, text)
    old = loaded(default_rules(), text)
    assert {dotted(it.key) for it in differences(old, after)} == {
        *("opposed.enabled", "battle.most_help", "siege.every_days", "words.Orcs"),
        *("conditions.castle.power", "conditions.palisade"),
        *("types.light-cavalry.tags", "qualities.elite.die"),
    }
    assert old == upgraded(
        {key: it for key, it in tomllib.loads(text).items() if key != "whole"} | {"format": 1}
    )


def test_a_new_whole_file_replaces_everything():
    assert loaded(preset("swade", "epic"), "format = 3\nwhole = true") == default_rules()


def test_a_whole_file_in_format_2_leaves_the_newer_keys_as_they_are():
    before = rules_with("dice.wounds_counted 4 tokens 5")
    assert own_changes(loaded(before, "format = 2\nwhole = true")) == {"dice.wounds_counted"}


def test_format_1_becomes_what_the_second_release_made_of_it(stored):
    """That release's defaults are the first rules of its campaigns."""
    campaign = released.RELEASES[1] / "campaigns" / "war" / "campaign.db"
    first = released.stored(campaign, "rule_set", "document")[0]
    assert first["format"] == 2
    assert read(stored) == read(first)
