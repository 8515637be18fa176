"""Splits, merges, missions, and mistakes mended long after."""

import pytest

from tests.support.sheets import by_name

pytestmark = pytest.mark.usefixtures("sample")


def figures(cli, *names):
    units = by_name(cli)
    return [(units[name]["soldiers"], units[name]["missions"]) for name in names]


def test_both_parts_of_a_split_keep_the_count_and_a_merge_takes_the_mean(cli):
    cli("unit split Avelar Guard --soldiers 100 --name Watch")
    assert figures(cli, "Guard", "Watch") == [(300, 12), (100, 12)]
    cli("unit edit Avelar Watch --missions 2")
    cli("unit merge Avelar Guard Watch")
    assert figures(cli, "Guard") == [(400, 10)]


def test_recruits_demote_and_the_way_out_is_said(cli):
    said = cli("unit reinforce Avelar Guard --soldiers 400 --dry-run")
    assert "demotion from Veteran to Experienced" in said
    assert "--keep-missions" in said
    cli("unit reinforce Avelar Guard --soldiers 400 --keep-missions")
    assert figures(cli, "Guard") == [(800, 12)]


@pytest.mark.parametrize(("trained", "quality"), [(800, "novice"), (799, "irregular")])
def test_a_merger_is_trained_if_half_its_soldiers_are(cli, trained, quality):
    cli(f"unit add Avelar Levy --type irregular-infantry --soldiers {trained}")
    cli("unit merge Avelar Militia Levy")
    assert by_name(cli)["Militia"]["quality"] == quality


def test_training_and_a_mission_both_end_irregularity(cli):
    assert cli.json("unit train Avelar Militia --dry-run")["quality"] == "novice"
    cli("mission add Avelar Patrol --unit Militia --losses 30")
    assert by_name(cli)["Militia"]["quality"] == "inexperienced"
    assert figures(cli, "Militia", "Guard") == [(770, 1), (400, 12)]


def test_the_service_record_survives_everything(cli):
    cli("battle fight Avelar Horde --name 'Old Ford'")
    cli("unit split Avelar Guard --soldiers 100 --name Watch")
    cli("unit edit Avelar Watch --name Wardens")
    cli("unit move Avelar Wardens --to Horde")
    cli("unit losses Horde Wardens --soldiers 5 --reason Fever")
    cli("unit remove Horde Wardens")
    record = cli.json("unit show Avelar Watch")
    kinds = [line["kind"] for line in record["service"]]
    assert kinds == ["detached", "edited", "moved", "losses", "removed"]
    shown = cli("unit show Horde Wardens")
    assert all(it in shown for it in ("disbanded", "Fever", "had fought in: Old Ford"))


def test_a_battle_fought_without_the_tool(cli):
    battle = cli.json(
        "battle record Avelar Horde --winner Avelar --losses Guard=40 --losses Horde=325"
    )
    assert (battle["winner"], battle["defender"]["fate"]) == ("attacker", "retreated")
    assert figures(cli, "Guard", "Wolves", "Shields") == [(360, 13), (500, 10), (800, 6)]


def test_history_alone_changes_no_unit_even_when_amended(cli):
    before = cli.json("unit list")
    cli("battle record Avelar Horde --winner nobody --losses Guard=40 --history-only")
    cli("battle amend 1 --losses Guard=10")
    assert cli.json("unit list") == before
    assert cli.json("unit show Avelar Guard")["battles"] == [1]


def test_an_amendment_applies_the_difference_today(cli):
    cli("battle record Avelar Horde --winner Avelar --losses Guard=40 --without Knights")
    cli("mission add Avelar Patrol --losses Guard=10")
    cli("unit edit Avelar Guard --name Wardens")
    cli("battle amend 1 --losses Wardens=25 --with Knights --without Militia --name Ford")
    assert figures(cli, "Wardens", "Knights", "Militia") == [(365, 14), (1000, 5), (800, 1)]
    assert "Guard (Avelar) lost 25, not 40" in cli("battle show 1")
    assert "already says so" in cli("battle amend 1 --losses Guard=25")


def test_a_name_that_two_units_bore_is_never_guessed_at(cli):
    cli("unit edit Horde Wolves --name Guard")
    cli("battle record Avelar Horde --winner Avelar")
    cli("unit edit Avelar Guard --name Wardens")
    assert '"Avelar/Guard" or "Horde/Guard"' in cli.refused("battle amend 1 --losses Guard=5")


def test_a_correction_follows_the_soldiers_through_splits_and_merges(cli):
    cli("battle record Avelar Horde --winner Avelar --losses Guard=40")
    cli("unit split Avelar Guard --soldiers 100 --name Watch")
    cli("unit split Avelar Watch --soldiers 50 --name Heirs")
    cli("unit merge Avelar Heirs Guard")
    cli("battle amend 1 --strike")
    assert figures(cli, "Heirs", "Watch") == [(350, 12), (50, 12)]


def test_striking_a_battle_out_takes_back_all_that_it_did(cli):
    cli("hero add Horde Urza")
    before = cli.json("unit list"), cli.json("hero list")
    cli("battle fight Avelar Horde --seed 2")
    assert by_name(cli, "hero")["Urza"]["wounds"]
    cli("battle amend 1 --strike")
    assert (cli.json("unit list"), cli.json("hero list")) == before
    assert "counts for nothing" in cli.refused("battle amend 1 --losses Guard=1")


def test_a_mission_is_corrected_or_struck_out(cli):
    before = cli.json("unit list")
    cli("mission add Avelar Patrol --unit Guard --unit Militia --losses Guard=10")
    cli("mission edit 1 --losses Guard=4 --with Knights --without Militia --place Ford")
    assert figures(cli, "Guard", "Knights", "Militia") == [(396, 13), (1000, 4), (800, 0)]
    assert cli.json("mission list")[0]["place"] == "Ford"
    cli("mission remove 1")
    assert (cli.json("unit list"), cli.json("mission list")) == (before, [])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("battle amend 1 --winner Horde", "The dice decided"),
        ("battle amend 1 --losses Guard=401", "from 0 to 400"),
        ("battle amend 1 --without Horde", "no troops"),
        ("battle amend 2 --name X", "no battle 2"),
        ("battle record Avelar Horde --winner Elves", "not a side"),
        ("mission edit 1 --title X", "no mission 1"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(cli, line, reason):
    cli("battle fight Avelar Horde")
    assert reason in cli.refused(line)
