"""Several armies on a side: manoeuvres, leaving the field, command and standing conditions."""

import pytest

pytestmark = pytest.mark.usefixtures("alliance")


def play(cli, *lines):
    return [cli.json(f"battle {line}") for line in lines][-1]


def conditions(battle, side="attacker"):
    return [it["name"] for it in battle["table"][side]["conditions"]]


def plans(battle):
    return [tuple(it.values()) for it in battle["table"]["attacker"]["manoeuvres"]]


def test_a_hero_leads_a_unit_of_his_own_army_and_can_think_again(cli):
    shown = cli("battle start Alliance Legion --rules epic")
    assert "Legion announces:" in shown
    assert "Iara: Fighting d10 (5+), " in shown
    assert "Left of the limit: Battle 4, enemy's Battle 4, morale 4, enemy's morale 4." in shown
    battle = play(cli, "lead ulfgar carga cavalry", "lead iara bombard")
    assert plans(battle) == [
        ("Ulfgar", "charge", "Light Cavalry"),
        ("Iara", "bombard", "Siege Engine"),
    ]
    assert plans(play(cli, "lead iara none")) == plans(battle)[:1]


def test_a_short_name_means_the_unit_that_suits_the_manoeuvre(cli):
    battle = play(cli, "start Alliance Legion --rules epic", "lead bento charge heavy")
    assert plans(battle) == [("Bento", "charge", "Heavy Cavalry")]


def test_the_commander_leads_an_allys_unit(cli):
    battle = play(cli, "start Alliance Legion --rules epic", "lead morgana volley crows/archer")
    assert (battle["awaiting"]["roll"], battle["awaiting"]["dice"]) == ("manoeuvre", "d10")


@pytest.mark.parametrize(
    ("earlier", "line", "reason"),
    [
        ([], "lead iara dance", "Choose from Charge"),
        ([], "lead iara volley", "no unit that is free"),
        ([], "lead iara charge Knights", "Knights belongs to Avelar"),
        ([], "lead iara charge Varro", "Varro is a hero, and this takes a unit"),
        ([], "lead Inês charge", "Inês belongs to Avelar"),
        (["roll 5"], "lead iara charge", "between rounds"),
        ([], "withdraw Legion", "campaign battle retreat"),
        ([], "withdraw Avelar", "No army on the field"),
        ([], "reinforce d Crows", 'battle withdraw "Crows"'),
        ([], "commander Morgana", "in command already"),
        ([], "hero Iara --side d", "already on the field for Alliance"),
        ([], "hero Iara --side nowhere", "not a side"),
        ([], "condition d castle", "only when a battle is set up"),
        ([], "bonus xyz +1", "Choose from attacker, defender, Alliance or Legion"),
    ],
)
def test_an_order_that_cannot_be_obeyed_says_why(cli, earlier, line, reason):
    play(cli, "start Alliance Legion --rules epic", *earlier)
    assert reason in cli.refused(f"battle {line}")


def test_manoeuvres_and_walls_need_the_right_set_up(cli):
    assert "Only the defender" in cli.refused("battle start Alliance Legion -a castle")
    play(cli, "start Alliance Legion")
    assert "--rules epic" in cli.refused("battle lead iara charge")


def test_when_the_commanders_army_leaves_the_next_armys_own_takes_over(cli):
    battle = play(cli, "start Alliance Legion", "withdraw tide")
    assert battle["table"]["attacker"]["commander"]["name"] == "Ulfgar"
    assert battle["attacker"]["tokens"] == 9 - 2
    assert "open battle" in cli.refused("hero remove 'Tide League' Morgana")
    before = cli.json("unit list 'Tide League'")
    play(cli, "tokens a -3", "end truce", "auto", "finish")
    assert cli.json("unit list 'Tide League'") == before
    assert cli.json("battle show --for 'Tide League'")


def test_a_turncoat_brings_his_wounds_to_his_new_side(cli):
    play(cli, "start Legion Crows --defender-ally 'Gold Company' --without Cassia")
    play(cli, "roll 2", "roll 9", "roll 1", "roll 1", "withdraw gold")
    assert "betray" in cli("battle reinforce legion gold").lower()
    play(cli, "end truce", "finish")
    assert cli.json("hero show Iara")["wounds"] == 1


def test_an_order_for_a_whole_side_is_refused_with_one_allys_name(cli):
    play(cli, "start Alliance Legion --attacker-ally Horde")
    for part in ("Crows", "crow", "Alliance", "Horde"):
        refusal = cli.refused(f"battle retreat {part}")
        assert 'name the side as "attacker"' in refusal
        assert "campaign battle withdraw" in refusal
    assert play(cli, "retreat attacker")["winner"] == "defender"
    assert "campaign battle losses" in cli.refused("battle waive Crows")
    assert play(cli, "abort", "start Alliance Legion", "retreat Alliance")["winner"] == "defender"


def test_a_latecomer_brings_a_condition_that_is_newer_than_the_battle(cli):
    play(cli, "start Alliance Legion")
    cli("rules set conditions.zealots.morale 3")
    cli("army edit Horde --condition zealots")
    (brought,) = play(cli, "reinforce d Horde")["table"]["defender"]["conditions"]
    assert (brought["name"], brought["morale"]) == ("Zealots", 3)


def test_standing_conditions_follow_their_armies_and_the_command(cli):
    cli("army edit Crows --condition artillery-heavy")
    cli("army edit 'Sun Order' --condition artillery-light")
    cli("army edit Horde --condition fearless")
    cli("hero edit Morgana --condition Command=morale+1")
    cli("hero edit Iara --condition Tactician=+1")
    assert conditions(play(cli, "start Alliance Legion")) == ["artillery-heavy", "Command"]
    assert conditions(play(cli, "commander iara")) == ["artillery-heavy", "Tactician"]
    assert conditions(play(cli, "withdraw crows")) == ["Tactician", "artillery-light"]
    assert conditions(play(cli, "reinforce d Horde"), "defender") == ["fearless"]
    assert conditions(play(cli, "condition d fearless --lift"), "defender") == []
    battle = play(cli, "abort", "start Legion Crows -d artillery-light")
    assert conditions(battle, "defender") == ["artillery-light"]


def test_a_hero_in_reserve_can_be_put_in_command(cli):
    battle = play(cli, "start Alliance Legion --without Iara", "commander Iara")
    own = battle["table"]["attacker"]
    assert own["commander"]["name"] == "Iara"
    assert "Morgana" in [hero["name"] for hero in own["heroes"]]


def test_only_active_heroes_take_the_field(cli):
    cli("hero edit Morgana --state captive")
    cli("hero add Crows Iarandir")
    cli("hero edit Iara --state dead")
    refusal = cli.refused("battle start Alliance Legion --commander Iara")
    assert "Iara is dead" in refusal
    assert "You can choose: Ulfgar, Old Tom, Bento" in refusal
    battle = play(cli, "start Alliance Legion")
    assert battle["attacker"]["commander"]["name"] == "Ulfgar"
    assert [it["name"] for it in battle["attacker"]["heroes"]] == ["Old Tom", "Bento", "Iarandir"]
    assert "Morgana is a captive" in cli.refused("battle hero Morgana")


def test_a_short_name_is_echoed_in_full(cli):
    assert '"tom": Old Tom' in cli.run("battle start Alliance Legion --commander tom").err


@pytest.mark.parametrize(
    ("typed", "winner"),
    [("a", "attacker"), ("D", "defender"), ("crow", "attacker"), ("draw", None)],
)
def test_a_winner_is_named_like_any_side(cli, typed, winner):
    battle = play(cli, f"record Alliance Legion --winner {typed} --losses d=100")
    assert (battle["winner"], battle["defender"]["soldiers_lost"]) == (winner, 100)


def test_an_assault_is_dated_placed_and_told_with_its_toll(cli):
    cli("calendar set 1312-03-01")
    cli("siege start Alliance Horde --place Keep --walls palisade --food 30")
    battle = play(cli, "start Alliance Horde")
    assert (battle["place"], conditions(battle, "defender")) == ("Keep", ["palisade", "cornered"])
    assert "March 1, 1312" in cli("battle list").replace("1 March 1312", "March 1, 1312")
    play(cli, "tokens d -20", "auto")
    assert "the prisoners" in cli("battle finish --dry-run")
    assert play(cli, "finish")["toll"] == play(cli, "show")["toll"] != []
    assert cli.json("siege show Keep")["state"] == "taken"
