"""Wounds, Fatigue and rerolls go by the book, except in a battle that an older release began."""

import shutil
from pathlib import Path

import pytest

from campaign.app.campaigns import open_campaign
from campaign.store.tables.battles import Battle
from campaign.store.transaction import reading
from tests.support import released

SECOND = released.RELEASES[1]
FOES = '"Red: 100 light infantry" "Blue: 100 light infantry"'


@pytest.fixture
def red(cli):
    cli("init War")
    for army in ("Red", "Blue"):
        cli(f"army add {army}")
        cli(f"unit add {army} Foot --type light-infantry --soldiers 100")
    cli("hero add Red Ana")


def old_campaign(name):
    shutil.copyfile(SECOND / "campaigns" / name / "campaign.db", "campaign.db")


def total_after_a_critical_reroll(cli, options=""):
    cli(f"battle start {FOES} {options}")
    cli("battle roll 3")
    events = cli.json("battle benny 1")["rounds"][0]["events"]
    return next(it["check"]["total"] for it in events if it["kind"] == "battle")


def test_an_incapacitated_hero_heals_at_minus_three(red, cli):
    cli("hero edit Red Ana --wounds 4 --vigor d12+10")
    cli("calendar set 1312-03-01")
    (healed,) = cli.json("advance 5 --seed 1")["events"]
    assert {"source": "wounds", "value": -3, "name": None} in healed["check"]["modifiers"]


def test_a_third_level_of_fatigue_incapacitates_until_a_day_of_rest(red, cli):
    assert not cli.json("hero edit Red Ana --fatigue 2 --wounds 1")["incapacitated"]
    cli("hero edit Red Ana --fatigue 3 --commander")
    assert cli.json("hero show Red Ana")["incapacitated"]
    assert "Wounds: 1 · Fatigue: incapacitated" in cli("hero show Red Ana")
    assert "incapacitated, 1 wound, 3 levels of Fatigue" in cli("status")
    assert "Ana" not in cli("battle fight Red Blue --dry-run")
    assert "Ana is incapacitated" in cli.refused("battle start Red Blue --commander Ana")
    cli("calendar set 1312-03-01")
    assert "Ana has rested, and can fight again." in cli("advance 9 --until-event")
    assert cli.json("hero show Red Ana")["fatigue"] == 2
    assert "Ana" in cli("battle fight Red Blue --dry-run")


@pytest.mark.parametrize(("most", "falls"), [(2, False), (3, True)])
def test_support_fells_a_hero_only_if_it_may_give_the_third_level(red, cli, most, falls):
    cli(f"rules set support.enabled true support.most_fatigue {most}")
    cli("hero edit Red Ana --fatigue 2")
    cli("battle start Red Blue")
    assert ("incapacitated, and out of the battle" in cli("battle roll 7")) == falls
    cli("battle roll 2")
    assert ("Ana rolls" not in cli("battle roll 2")) == falls


@pytest.mark.parametrize(
    ("presets", "options", "total"),
    [([], "", 3), ([], "--rules swade", 1), (["swade"], "", 1), (["swade", "house"], "", 3)],
)
def test_a_critical_reroll_stands_only_in_the_adventure_edition(red, cli, presets, options, total):
    for name in presets:
        cli(f"rules use {name}")
    assert total_after_a_critical_reroll(cli, options) == total


def test_a_critical_reroll_is_shown_and_ends_the_attempt(red, cli):
    cli(f"battle start {FOES} --rules swade")
    cli("battle roll 5")
    assert "Benny: best of d6 and wild die: 1 → 1" in cli("battle benny 1")
    assert "cannot be rerolled" in cli.refused("battle benny 9")


def test_an_open_battle_of_an_older_release_keeps_the_better_roll(cli):
    old_campaign("epic")
    for _roll in range(30):
        if cli.json("battle show")["awaiting"]["roll"] == "battle":
            break
        cli("battle roll")
    cli("battle roll 3")
    assert "Benny: best of" in (shown := cli("battle benny 1"))
    assert ": 1 → 3" in shown
    cli("battle abort")
    cli("rules use swade")
    assert total_after_a_critical_reroll(cli) == 1


@pytest.mark.parametrize("name", ["open", "upgraded"])
def test_an_old_campaign_gets_the_book_and_the_battle_on_its_rules_does_not(cli, name):
    def limits(rules):
        return rules.dice.wounds_counted, rules.character.fatigue_falls

    old_campaign(name)
    number = released.column("campaign.db", "SELECT max(id) FROM battle")[0]
    changed = " ".join(it["key"] for it in cli.json("rules show")["changes"])
    assert not any(key in changed for key in ("wounds_counted", "fatigue_falls", "critical_stands"))
    for line in ("undo", "redo", "battle abort", f"battle start {FOES}"):
        cli(line)
    with reading(open_campaign(Path("campaign.db"))) as tx:
        old, new = (tx.session.get_one(Battle, it) for it in (number, number + 1))
        assert old.rule_set_id == new.rule_set_id
        assert limits(tx.rules) == limits(tx.rules_of(new)) == (3, 3)
        assert min(limits(tx.rules_of(old))) > 20


@pytest.mark.parametrize("release", released.RELEASES[:2], ids=lambda it: it.name)
@pytest.mark.parametrize("kind", ["whole", "partial"])
def test_an_older_rules_file_gets_the_book(cli, release, kind):
    cli(["init", "War", "--rules", release / "files" / f"rules-{kind}.toml"])
    rules = cli.json("rules show")
    assert (rules["dice"]["wounds_counted"], rules["character"]["fatigue_falls"]) == (3, 3)
    assert rules["opposed"]["critical_stands"]
