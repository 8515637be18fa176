import pytest

pytestmark = pytest.mark.usefixtures("sample")


def modifiers(battle):
    return {it["name"] or it["source"]: it["value"] for it in battle["awaiting"]["modifiers"]}


def play(cli, *lines):
    """Each is dice, or what follows `campaign battle`."""
    lines = [f"roll {it}" if str(it)[0].isdigit() else it for it in lines]
    return [cli.json(f"battle {line}") for line in lines][-1]


def test_conditions_are_set_replaced_and_lifted(cli):
    battle = play(
        cli,
        "start Avelar Horde -a artillery-light -a plan=+1",
        "condition attacker 'artilharia pesada'",
        "condition a Plan=-2",
        "condition horde terrain-slight",
    )
    assert modifiers(battle) == {
        "tokens": 3,
        "artillery-heavy": 3,
        "Plan": -2,
        "terrain-slight": -1,
    }
    battle = play(cli, "condition avelar plan --lift", "condition defensor terrain-slight --lift")
    assert modifiers(battle) == {"tokens": 3, "artillery-heavy": 3}


def test_a_bonus_lasts_one_round(cli):
    battle = play(cli, "start Avelar Horde", "bonus a -2 'the duel'", "bonus d +4 oath --morale")
    assert modifiers(battle) == {"tokens": 3, "the duel": -2}
    assert modifiers(play(cli, 3, 2)) == {"tokens-lost": -1, "oath": 4}
    assert modifiers(play(cli, 5)) == {"tokens": 4}


def test_tokens_taken_by_the_gm_weigh_on_morale_and_tokens_given_do_not_lighten_it(cli):
    battle = play(cli, "start Avelar Horde", "tokens horde -2 'the bridge'", "tokens horde +5")
    assert battle["defender"]["tokens"] == 10
    assert modifiers(play(cli, 5, 2)) == {"tokens-lost": -3}
    assert "loses 2 tokens, leaving 5. (the bridge)" in cli("battle show")


def test_taking_the_last_token_destroys_a_side(cli):
    battle = play(cli, "start Avelar Horde", "tokens d -20", "auto")
    assert (battle["winner"], battle["defender"]["fate"]) == ("attacker", "destroyed")
    assert battle["defender"]["outcome"]["tokens_lost"] == 7


def test_heroes_are_sent_in_rested_and_given_another_skill(cli, party):
    battle = play(cli, "start Avelar Horde --without Bento", "hero Lia --rest")
    assert battle["awaiting"]["who"] == "Urza"
    battle = play(cli, "hero bento --skill Riding=d12")
    assert (battle["awaiting"]["who"], battle["awaiting"]["dice"]) == ("Bento", "d12")
    assert "open battle" in cli.refused("hero remove Avelar Bento")
    battle = play(cli, "hero Lia --skill lutar")
    assert (battle["awaiting"]["who"], battle["awaiting"]["dice"]) == ("Lia", "d6")
    play(cli, "back", "back")
    cli("hero remove Avelar Bento")


def test_a_hero_of_another_army_needs_a_side(cli):
    cli("army add Wanderers")
    cli("hero add Wanderers Grey")
    play(cli, "start Avelar Horde")
    assert "--side" in cli.refused("battle hero Grey")
    assert play(cli, "hero Grey --side d")["awaiting"]["side"] == "defender"


def test_reinforcements_add_tokens_past_ten_and_share_the_aftermath(cli):
    cli("army add Elves")
    cli("unit add Elves Wardens --type medium-infantry --soldiers 625 --missions 5")
    cli("hero add Elves Ilwe --commander")
    battle = play(cli, "start Avelar Horde", "reinforce avelar elves")
    assert (battle["attacker"]["tokens"], battle["awaiting"]["who"]) == (13, "Ilwe")
    play(cli, "tokens a -4", "end truce", "1,1,1,1", "finish")
    wardens = cli.json("unit show Elves Wardens")
    assert (wardens["soldiers"], wardens["missions"]) == (625 - 193, 6)


def test_a_unit_left_behind_can_be_called_up_once(cli):
    play(cli, "start Avelar Horde --without Wolves")
    assert play(cli, "reinforce d Horde --unit wolves")["defender"]["tokens"] == 7
    assert "already on the field" in cli.refused("battle reinforce d Horde")


def test_a_faction_of_small_armies_is_rounded_as_one_body(cli):
    for name in "ABCDE":
        cli(f"army add {name} --faction Villages")
        cli(f"unit add {name} Levy --type medium-infantry --soldiers 100 --missions 4")
    battle = play(cli, "start Avelar Horde", "reinforce d villages")
    assert battle["defender"]["tokens"] == 9
    assert play(cli, "back")["defender"]["armies"] == ["Horde"]


def test_two_waves_of_a_passing_foe_are_told_apart(cli):
    wave = "reinforce d 'Raiders: 250 light cavalry'"
    battle = play(
        cli, "start Avelar Horde", wave, wave, "end anoitecer", "losses 'light cavalry' 9"
    )
    assert [it["lost"] for it in battle["defender"]["outcome"]["units"]] == [0, 0, 9, 0]


def test_a_failed_morale_roll_is_overruled_even_after_the_recovery_dice(cli):
    assert play(cli, "start Avelar Horde", 5, 2, 2, "6,6")["state"] == "decided"
    battle = play(cli, "overrule horde")
    assert (battle["winner"], battle["awaiting"]["round"], battle["aftermath"]) == (None, 2, [])
    assert "The GM overrules the morale roll" in cli("battle show")


@pytest.mark.parametrize(
    ("order", "winner", "fate"),
    [
        ("retreat avelar", "defender", "retreated"),
        ("end nightfall", None, "disengaged"),
        ("end tregua", None, "disengaged"),
    ],
)
def test_the_gm_ends_the_fighting(cli, order, winner, fate):
    battle = play(cli, "start Avelar Horde", 5, 2, 7, order)
    assert (battle["winner"], battle["attacker"]["fate"]) == (winner, fate)


def test_overruled_losses_are_applied_and_recorded_as_such(cli):
    play(cli, "start Avelar Horde", 5, 5, 7, 2, "1,1,1", "story 'A grim [bold]day[/bold].'")
    play(cli, "waive avelar", "losses wolves 7", "waive --mission", "finish")
    soldiers = {
        unit["name"]: (unit["soldiers"], unit["missions"]) for unit in cli.json("unit list")
    }
    assert [soldiers[it] for it in ("Knights", "Wolves", "Shields")] == [
        (1000, 3),
        (618, 9),
        (714, 5),
    ]
    told = cli("battle show")
    for record in ("waives the losses of Avelar", "GM: was 178", "no mission", "[bold]day[/bold]"):
        assert record in told


@pytest.mark.parametrize(
    ("earlier", "line", "reason"),
    [
        ([5], "tokens a +1", "between rounds"),
        (["end truce"], "retreat a", "fighting is over"),
        ([], "tokens a 0", "would change nothing"),
        ([], "tokens a +95", "at most 100"),
        ([], "bonus a lots", "whole number"),
        ([], "tokens nobody +1", "not a side"),
        ([], "condition a fortified --lift", "has no condition"),
        ([], "hero Inês", "in command"),
        ([], "reinforce a Horde", "against itself"),
        ([], "overrule d", "no failed morale roll"),
        ([], "end boredom", "nightfall or truce"),
        ([], "story ' '", "empty"),
        ([], "losses Guard 5", "once the fighting is over"),
        (["end truce"], "losses Guard 401", "from 0 to 400"),
        (["end truce"], "losses Guard -1", "from 0 to 400"),
    ],
)
def test_an_order_that_cannot_be_obeyed_changes_nothing(cli, earlier, line, reason):
    play(cli, "start Avelar Horde", *earlier)
    assert reason in cli.refused(f"battle {line}")
