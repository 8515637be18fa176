"""What the service records of units and heroes tell, and in which order."""

import pytest

pytestmark = pytest.mark.usefixtures("sample")


def kinds(record):
    return [line["kind"] for line in record["service"]]


def test_a_hero_keeps_a_record_through_a_new_name_a_new_army_and_removal(cli):
    cli("hero add Avelar Iara --wounds 2")
    cli("battle record Avelar Horde --winner Avelar")
    cli("hero heal Avelar Iara --wounds 1")
    cli("hero edit Avelar Iara --name Jaci --rank veteran --state retired")
    cli("hero move Avelar Jaci --to Horde")
    cli("hero remove Horde Jaci")
    record = cli.json("hero show Iara")
    assert kinds(record) == ["raised", "battle", "healed", "edited", "moved", "removed"]
    assert [line["wounds"] for line in record["service"]] == [2, 2, 1, 1, 1, 1]
    assert (record["battles"], record["gone"]) == ([1], "removed")
    assert "Retires." in cli("hero show Horde Jaci")


def test_a_hero_is_added_to_a_recorded_battle_and_left_out_again(cli):
    cli("battle record Avelar Horde --winner Avelar")
    cli("hero add Avelar Iara")
    cli("battle amend 1 --with Iara")
    assert cli.json("hero show Iara")["battles"] == [1]
    cli("battle amend 1 --without Iara")
    assert cli.json("hero show Iara")["battles"] == []


def test_the_records_say_who_charged_and_who_held(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    cli("rules use epic")
    battle = cli.json("battle fight Avelar Horde --seed 1")
    events = [event for it in battle["rounds"] for event in it["events"]]
    led = next(it for it in events if it["kind"] == "manoeuvre" and it["who"])
    cli("battle amend 1 --losses Guard=1")
    for kind, name in (("unit", led["unit"]), ("hero", led["who"])):
        fought = next(it for it in cli.json([kind, "show", name])["service"] if it["battle"])
        first = fought["manoeuvres"][0]
        assert (first["manoeuvre"], first["leader"]) == (led["manoeuvre"], led["who"])
        assert f"Round {led['round']}: " in cli([kind, "show", name])
    assert f"led by {led['who']}" in cli(["unit", "show", led["unit"]])


def test_an_army_takes_over_the_missions_and_the_log_of_one_that_it_takes_in(cli):
    cli("mission add Horde Raid")
    cli("army merge Avelar Horde")
    assert [it["title"] for it in cli.json("mission list Avelar")] == ["Raid"]
    assert "Raid" in cli("log --army Avelar")
