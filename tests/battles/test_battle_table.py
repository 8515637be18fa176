import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.app.campaigns import open_campaign
from campaign.battles import play
from campaign.battles.fight import fight
from campaign.battles.records import Setup
from campaign.rules.battle import events
from tests.support.cli import contents

pytestmark = pytest.mark.usefixtures("sample")


def rolls(cli, *answers):
    return [cli.json(f"battle roll {dice}") for dice in answers][-1]


def awaited(battle):
    return tuple(battle["awaiting"][key] for key in ("roll", "side", "who", "dice", "modifier"))


def test_a_battle_roll_by_roll(cli):
    roster = cli.json("unit list")
    assert awaited(cli.json("battle start Avelar Horde")) == ("battle", "attacker", "Inês", "d8", 3)
    battle = rolls(cli, "5,3", "4", "7")
    assert (battle["attacker"]["tokens"], battle["defender"]["tokens"]) == (9, 5)
    assert awaited(battle) == ("morale", "defender", "Gorak", "d8", -2)
    battle = rolls(cli, "5")
    assert (battle["state"], battle["winner"]) == ("open", "attacker")
    assert awaited(battle) == ("recovery", "attacker", None, "d6", 0)
    battle = rolls(cli, "3", "4 1")
    assert (battle["state"], battle["awaiting"]) == ("decided", None)
    assert (battle["defender"]["soldiers_lost"], len(battle["promotions"])) == (290, 4)
    assert "Finishing it will do this" in cli("battle show")
    assert cli.json("unit list") == roster
    assert cli.json("battle finish")["state"] == "finished"
    assert sum(unit["soldiers"] for unit in cli.json("unit list Horde")) == 1625 - 290


def test_the_roll_that_ended_the_battle_is_taken_back(cli):
    cli("battle start Avelar Horde")
    undecided = rolls(cli, 5, 2)
    before = contents()
    rolls(cli, 2, "6,6")
    assert "Taken back" in cli("battle back")
    assert cli.json("battle back") == undecided
    assert contents() == before


def test_taking_back_the_tools_roll_does_not_fish_for_a_better_one(cli):
    cli("battle start Avelar Horde")
    first = cli.json("battle roll")
    cli("battle back")
    assert cli.json("battle roll") == first


def test_bennies_are_offered_counted_and_full_again_in_the_next_battle(cli):
    cli("battle start Avelar Horde")
    assert "Inês may reroll that with a Benny, and has 3" in cli("battle roll 2")
    battle = cli.json("battle benny 9,2")
    assert battle["table"]["attacker"]["commander"]["bennies"] == 2
    assert battle["rounds"][0]["events"][-1]["check"]["total"] == 12
    cli("battle auto")
    cli("battle finish")
    assert cli.json("battle start Avelar Horde")["table"]["attacker"]["commander"]["bennies"] == 3


def test_the_tool_rolls_for_one_side_but_waits_for_a_benny_and_for_orders(cli):
    cli("battle start Horde Avelar --seed 2")
    assert awaited(cli.json("battle auto horde"))[:2] == ("battle", "attacker")
    before = rolls(cli, "")
    assert awaited(before)[:2] == ("battle", "defender")
    assert awaited(rolls(cli, 2))[:2] == ("morale", "attacker")
    cli("battle back")
    battle = rolls(cli, 41)  # Nothing for a Benny to better, so the tool rolls on.
    assert [it["side"] for it in battle["aftermath"]] == ["attacker"] * 7
    assert cli.json("battle back") == before
    assert cli.json("battle auto none")["table"]["automatic"] is None


def test_the_rest_left_to_the_tool_is_the_battle_that_fight_gives(cli):
    fought = cli.json("battle fight Avelar Horde --seed 5 --dry-run")
    cli("battle start Avelar Horde --seed 5")
    assert cli.json("battle auto")["state"] == "decided"
    assert cli.json("battle finish") == fought


def test_an_aborted_battle_changes_no_army_and_frees_them_all(cli):
    roster = cli.json("unit list")
    cli("battle start Avelar Horde")
    cli("battle auto")
    assert cli.json("battle abort")["state"] == "aborted"
    assert cli.json("unit list") == roster
    cli("unit remove Avelar Guard")


def test_undo_reopens_a_finished_battle(cli):
    cli("battle start Avelar Horde")
    decided = cli.json("battle auto")
    cli("battle finish")
    assert "campaign undo" in cli.refused("battle back")
    cli("undo")
    assert cli.json("battle show") == decided


@pytest.mark.parametrize(
    "line",
    [
        "unit edit Avelar Guard --soldiers 1",
        "unit remove Horde Wolves",
        "hero edit Avelar Inês --battle d12",
        "army remove Horde",
        "mission add Horde Patrol",
        "battle fight Avelar 'Bandits: 100 light infantry'",
    ],
)
def test_what_would_contradict_the_open_battle_is_refused(cli, line):
    cli("battle start Avelar Horde")
    assert "campaign battle abort" in cli.refused(line)


def test_all_else_keeps_working_while_a_battle_is_open(cli):
    cli("battle start Avelar Horde --without Militia")
    cli("unit edit Avelar Militia --soldiers 5")
    cli("unit edit Avelar Guard --name Watch --notes Renamed")
    cli("unit add Avelar Pikes --type medium-infantry --soldiers 10")
    cli("battle fight 'Elves: 10 light infantry' 'Orcs: 10 light infantry'")
    cli("battle auto")
    assert cli.json("battle finish")["id"] == 1
    assert cli.json("unit show Avelar Watch")["missions"] == 13
    assert cli.json("unit show Avelar Pikes")["missions"] == 0


@pytest.mark.parametrize(
    ("answers", "line", "reason"),
    [
        ([], "start Avelar Horde", "still open"),
        ([], "back", "no answer to take back"),
        ([], "finish", "still to roll"),
        ([], "roll 8,2", "cannot stop at 8"),
        ([], "roll -2", "not a roll"),
        ([], "auto Hrode", 'Did you mean "Horde"'),
        ([5, 2, 2], "roll 1,2,3", "Only 2 recovery dice"),
        ([5, 2, 2], "roll 4,7", "cannot show 7"),
        ([5, 2, 2, "4,4"], "roll", "battle finish"),
    ],
)
def test_an_answer_that_does_not_fit_changes_nothing(cli, answers, line, reason):
    cli("battle start Avelar Horde")
    for dice in answers:
        cli(f"battle roll {dice}")
    assert reason in cli.refused(f"battle {line}")


@pytest.mark.parametrize("verb", ["roll", "benny", "back", "finish", "abort", "play", "auto"])
def test_with_no_open_battle_the_way_to_open_one_is_named(cli, verb):
    assert "campaign battle start" in cli.refused(f"battle {verb}")


def dice_shown(battle):
    """What the players would have typed, read off the battle's record."""
    for event in battle.events:
        if isinstance(event, events.DamageTaken):
            yield event.shown
        elif isinstance(event, events.RecoveryRolled):
            yield (event.die,)
        elif check := getattr(event, "check", None):
            (throw,) = check.throws
            yield tuple(filter(None, (throw.die, throw.wild, throw.confirming)))


def test_typing_in_the_dice_of_an_automatic_battle_gives_the_same_battle(sample, party):
    conditions = st.sampled_from([(), ("cornered",), ("terrain-major", "oath=morale+6")])

    @settings(max_examples=12)
    @given(st.integers(0, 10**6), conditions, conditions)
    def check(seed, attacker, defender):
        fought, typed = (open_campaign(shutil.copy(sample.path, it)) for it in copies)
        setup = Setup(
            attacker="Avelar",
            defender="Horde",
            attacker_conditions=attacker,
            defender_conditions=defender,
            with_heroes=("Lia", "Bento"),
        )
        battle = fight(fought, setup, seed)
        play.start(typed, setup, seed + 1)
        for shown in dice_shown(battle):
            play.roll(typed, ",".join(map(str, shown)))
        again = play.finish(typed).battle
        assert (again.events, again.aftermath) == (battle.events, battle.aftermath)
        for table in ("unit", "hero"):
            assert contents(typed.path)[table] == contents(fought.path)[table]

    copies = [sample.path.with_name(name) for name in ("fought.db", "typed.db")]
    check()
