import pytest

from campaign.rules.war.days import engine_bonus, weaker_walls
from tests.support.processes import converse
from tests.support.remembered import remembered

START = "siege start Avelar Horde --place Keep --walls castle --food"
CARRIED = 'battle record Avelar Horde --winner Avelar --fate surrendered --losses "Shields=100"'


def siege(cli):
    return next(it for it in cli.json("siege list") if it["place"] == "Keep")


def missions(cli, army):
    return [it["missions"] for it in cli.json(f"unit list {army}")]


def test_the_engines_bonus_and_the_steps_of_the_walls(rules):
    assert [engine_bonus(rules, it) for it in (4, 5, 14, 20, 80)] == [0, 1, 2, 4, 4]
    steps = [weaker_walls(rules, it) for it in ("citadel", "castle", "town-walls", "palisade")]
    assert steps == ["castle", "town-walls", "palisade", None]


def test_ten_thousand_against_two_thousand_in_a_castle_is_ten_tokens_against_six(war, cli):
    cli('army add Watch --troops "500 medium infantry"')
    cli("siege start Avelar Watch --place Keep --walls castle --food 70")
    odds = cli.json("odds Avelar Watch")
    assert (odds["tokens"], odds["sides"]["defender"]["power"]) == (
        {"attacker": 10, "defender": 6},
        2000,
    )
    assert odds["sides"]["defender"]["fates"]["surrendered"] > 0
    assert cli.json("siege show")["assault"]["attacker"] == pytest.approx(odds["attacker"])
    assert cli.json("odds Watch Avelar")["tokens"] == {"attacker": 2, "defender": 10}


def test_a_week_eats_food_and_sickens_the_besiegers_but_not_their_engines(war, cli, ranks):
    cli("unit add Avelar Rams --type siege-engine --soldiers 200")
    cli(f"{START} 70")
    cli("advance 6")
    assert ranks("Avelar")["Knights"] == (1000, 0)
    cli("advance 1")
    assert [it for it, _wounded in ranks("Avelar").values()] == [990, 396, 297, 792, 200]
    assert ranks("Horde")["Shields"] == (1000, 0)
    assert (siege(cli)["food"], siege(cli)["state"]) == (63, "open")


def test_raises_take_the_walls_down_to_a_breach(war, cli):
    cli("unit add Avelar Rams --type siege-engine --soldiers 12")
    cli("hero edit Avelar Inês --battle d12+10")
    cli(f"{START} 70")
    passed = cli.json("advance --until-event --seed 1")
    blows = [it for it in passed["events"] if "check" in it]
    assert [it["walls"] for it in blows] == ["town-walls", "palisade", None]
    assert blows[0]["check"]["modifiers"][-1]["value"] == 2
    assert (passed["days"], siege(cli)["walls"]) == (21, None)


def test_a_starving_garrison_rolls_worse_each_week_until_it_surrenders(war, cli, ranks, held):
    cli("hero edit Horde Gorak --spirit d12+6")
    cli(f"{START} 7")
    passed = cli.json("advance 365 --seed 1")
    hunger = [it for it in passed["events"] if it["kind"] == "hunger"]
    assert hunger[0]["units"] == [
        {"unit": "Wolves", "soldiers": 31},
        {"unit": "Shields", "soldiers": 50},
    ]
    rolls = [it["check"] for it in passed["events"] if it["kind"] in ("held", "surrender")]
    assert len(rolls) > 3
    assert [it["modifiers"][-1]["value"] for it in rolls] == [*range(-1, -len(rolls) - 1, -1)]
    assert (passed["days"], siege(cli)["state"]) == (7 * len(rolls), "taken")
    assert sum(held().values()) == 1625 - sum(it["soldiers"] for it in hunger)
    assert cli.json("hero list Horde")[0]["state"] == "captive"
    assert missions(cli, "Avelar") == [4, 13, 8, 1]
    cli("check")


def test_the_wounded_are_captured_with_their_garrison(war, cli, ranks, held):
    cli(f"{START} 70")
    cli('battle record Horde Avelar --winner nobody --losses "Shields=100"')
    cli("siege surrender")
    cli("advance 20")
    assert (ranks("Horde")["Shields"], held()["Avelar", "Shields"]) == ((0, 0), 950)
    kinds = [it["kind"] for it in cli.json("siege show Keep")["events"]]
    assert kinds == ["began", "sortie", "surrender", "surrendered", "taken"]


@pytest.mark.parametrize("amendment", ["--strike", "--winner Horde --fate retreated"])
def test_an_assault_takes_the_place_unless_it_is_taken_back(war, cli, ranks, held, amendment):
    cli(f"{START} 70")
    cli('battle record Horde Avelar --winner nobody --losses "Wolves=100" --no-mission')
    assert "Avelar takes Keep." in cli(f"{CARRIED} --no-mission")
    assert (siege(cli)["state"], missions(cli, "Avelar")[0]) == ("taken", 4)
    assert held() == {("Avelar", "Wolves"): 575, ("Avelar", "Shields"): 950}
    assert "The siege of Keep goes on." in cli(f"battle amend 2 {amendment}")
    assert (siege(cli)["state"], missions(cli, "Avelar")[0]) == ("open", 3)
    assert (ranks("Horde")["Wolves"], held()) == ((525, 50), {})
    assert cli.json("hero list Horde")[0]["state"] == "active"
    cli("check")


def test_a_failed_assault_leaves_the_siege_open(war, cli):
    cli(f"{START} 70")
    cli("battle record Avelar Horde --winner Horde")
    assert siege(cli)["state"] == "open"
    assert "Avelar takes Keep." in cli("battle amend 1 --winner Avelar")


@pytest.mark.parametrize(
    "line",
    [
        "army remove Horde --accept",
        "army edit Horde --faction League --accept",
        "army losses Horde 100%",
        "battle record Horde Avelar --winner Avelar --losses Horde=1625 --no-mission",
        "siege lift Keep",
    ],
)
def test_how_a_siege_lifts_and_counts_as_a_mission(war, cli, line):
    cli("army edit Avelar --faction League")
    cli(f"{START} 70")
    cli("advance 1")
    cli(line)
    assert (siege(cli)["state"], missions(cli, "Avelar")) == ("lifted", [4, 13, 8, 1])


def test_a_faction_besieges_as_one_and_goes_on_without_a_turncoat(war, cli, ranks):
    cli("army edit Avelar --faction League")
    cli("army edit Horde --faction Empire")
    cli('army add Crows --faction League --troops "300 light infantry"')
    cli("siege start League Horde --place Keep --walls castle --food 70")
    cli("advance 7")
    assert [*ranks("Crows").values()] == [(297, 0)]
    cli("army edit Crows --faction Empire --accept")
    assert (siege(cli)["state"], siege(cli)["besiegers"]) == ("open", ["Avelar"])
    cli("siege edit --defender Crows --food +7 --walls none")
    assert [siege(cli)[it] for it in ("garrison", "food", "walls")] == [
        ["Horde", "Crows"],
        70,
        None,
    ]


def test_several_run_at_once(war, cli):
    for army in ("Crows", "Watch"):
        cli(f'army add {army} --troops "300 light infantry"')
    cli(f"{START} 70")
    cli("siege start Crows Watch --place Mill --walls palisade --food 30")
    cli("advance 10")
    assert [it["food"] for it in cli.json("siege list")] == [60, 20]
    assert "Say which siege" in cli.refused("siege lift")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("siege start Avelar Avelar --place Mill --walls castle --food 9", "both sides"),
        ("siege start Avelar Horde --place Mill --walls castle --food 9", "already under siege"),
        ("siege start Horde Avelar --place Mill --walls fortified --food 9", "no kind of walls"),
        ("siege start Horde Avelar --place Mill --walls castle --food lots", "Days of food"),
        ("siege edit --food -71", "Days of food"),
        ("siege edit --without Horde", "no army"),
        ("siege edit --besieger Horde", "both sides"),
        ("siege show Mill", "no siege"),
    ],
)
def test_bad_input_gets_its_cause_and_changes_nothing(war, cli, line, cause):
    cli(f"{START} 70")
    assert cause in cli.refused(line)


def test_an_army_that_fights_for_the_other_side_has_left_the_siege(war, cli):
    cli('army add Crows --troops "300 light infantry"')
    cli(f"{START} 70")
    assert "Food: 70 days → 77 days" in cli("siege edit --besieger Crows --food +7")
    cli("battle record Avelar Horde --defender-ally Crows --winner Avelar --no-mission")
    assert (siege(cli)["besiegers"], missions(cli, "Crows")) == (["Avelar"], [4])


def story(cli):
    return [it["kind"] for it in cli.json("siege show Keep")["events"]]


@pytest.fixture
@remembered
def besieged(war, cli):
    """Avelar and the Crows have been outside the Keep for three days. The Watch is near."""
    for army in ("Crows", "Watch"):
        cli(f'army add {army} --troops "300 light infantry"')
    cli(f"{START} 70")
    cli("siege edit --besieger Crows")
    cli("advance 3")


@pytest.mark.parametrize("apart", ["--date 1312-01-05", "--place Ford --elsewhere"])
@pytest.mark.parametrize("command", ["battle fight", "battle start", "battle record --winner a"])
def test_a_battle_earlier_or_elsewhere_is_no_assault(besieged, cli, command, apart):
    in_the_open = cli.json("odds Horde Avelar")["tokens"]
    in_the_open = {"attacker": in_the_open["defender"], "defender": in_the_open["attacker"]}
    assert cli.json(f"odds Avelar Horde {apart}")["tokens"] == in_the_open
    cli(f"{command} Avelar Horde {apart}")
    battle = cli.json("battle show")
    assert (battle["defender"]["conditions"], battle["place"] == "Keep") == ([], False)
    assert story(cli) == ["began", "joined"]


@pytest.mark.parametrize(
    "command",
    ["battle fight", "battle start", "battle record --winner a", "odds", "report table -o a.html"],
)
@pytest.mark.parametrize("sides", ["Avelar Horde", "Horde Avelar"])
def test_another_place_for_the_garrisons_battle_is_asked_about(besieged, cli, command, sides):
    question = cli.refused(f"{command} {sides} --place Kepp")
    assert '--place "Keep": at Keep, as part of the siege' in question
    assert "--elsewhere: at Kepp, away from the siege" in question
    assert "needs its place" in cli.refused(f"{command} {sides} --elsewhere")
    cli(f"{command} {sides} --place keep")


@pytest.mark.parametrize(("answer", "place", "walls"), [("1", "Keep", 2), ("2", "Kepp", 0)])
def test_the_answer_gives_the_place_and_the_walls(besieged, cli, answer, place, walls):
    converse(["battle", "start", "Avelar", "Horde", "--place", "Kepp"], ("its number", answer))
    battle = cli.json("battle show")
    assert (battle["place"], len(battle["defender"]["conditions"])) == (place, walls)


def test_besiegers_fight_others_anywhere_with_no_question(besieged, cli):
    assert cli.json("battle record Watch Crows --winner Watch --place Ford")["place"] == "Ford"
    assert story(cli) == ["began", "joined"]


def test_beaten_besiegers_leave_and_the_last_lift_the_siege(besieged, cli):
    assert "Crows leave the siege" in cli("battle record Horde Crows --winner Horde")
    assert (siege(cli)["state"], siege(cli)["besiegers"]) == ("open", ["Avelar"])
    told = cli('battle record "Rebels: 900 light infantry" Avelar --winner Rebels')
    assert "to the relief of Keep (battle 2)." in told
    assert story(cli) == ["began", "joined", "sortie", "left", "relief", "lifted"]
    cli("battle amend 1 --strike")
    assert (siege(cli)["state"], siege(cli)["besiegers"]) == ("open", ["Crows"])
    cli("check")


@pytest.mark.parametrize(
    "line",
    [
        "Avelar Horde --winner Horde --fate routed",
        "Watch Avelar --winner Watch --place Ford",
        "Watch Avelar --winner nobody",
        "Horde Avelar --winner Horde --siege-goes-on",
        "Avelar Horde --winner Avelar --siege-goes-on",
    ],
)
def test_what_changes_no_siege(besieged, cli, line):
    before = siege(cli)
    cli(f"battle record {line}")
    assert siege(cli) == before


def test_an_army_beaten_before_it_came_stays(besieged, cli):
    cli("siege edit --besieger Watch")
    cli("battle record Horde Watch --winner Horde --date 1312-03-02")
    assert siege(cli)["besiegers"] == ["Avelar", "Crows", "Watch"]


RELIEF = "battle record Watch Avelar --attacker-ally Horde --defender-ally Crows --no-mission"


def test_a_relief_is_told_as_one(besieged, cli):
    cli(f"{RELIEF} --winner Watch")
    for line in ("siege show", "recap --for Horde", "recap --for Watch"):
        assert "to the relief of Keep" in cli(line)
    assert "em socorro" in cli("--lang pt-BR siege show")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("--winner Avelar", "--winner Watch"),
        ("--date 1312-01-05", "--date 1312-03-04"),
        ("--place Ford", "--place keep"),
        ("--siege-goes-on", "--no-siege-goes-on"),
    ],
)
def test_a_corrected_relief_leaves_the_siege_as_it_would_have_been(besieged, cli, wrong, right):
    cli(f"{RELIEF} --winner Watch")
    lifted = siege(cli)
    cli("advance 2")
    assert "The siege of Keep goes on." in cli(f"battle amend 1 {wrong}")
    assert [siege(cli)[it] for it in ("state", "days", "food")] == ["open", 5, 65]
    assert missions(cli, "Avelar")[0] == 3
    assert "The siege of Keep is lifted." in cli(f"battle amend 1 {right}")
    assert (siege(cli), missions(cli, "Avelar")[0]) == (lifted, 4)
    cli("check")


def test_a_siege_with_no_day_and_no_battle_is_no_mission(war, cli):
    cli(f"{START} 70")
    cli("siege lift")
    assert missions(cli, "Avelar")[0] == 3
    cli(f"{START} 70")
    cli("battle record Avelar Horde --winner Horde --no-mission")
    cli("siege lift")
    assert missions(cli, "Avelar")[0] == 4
    cli("battle amend 1 --strike")
    assert missions(cli, "Avelar")[0] == 3


def test_a_garrison_that_only_watches_is_told_of_the_relief_but_not_whose(besieged, cli):
    cli("battle record Watch Avelar --defender-ally Crows --winner Watch")
    recap = cli("recap --for Horde")
    assert "An army comes to the relief of Keep. The siege of Keep is lifted." in recap
    assert "Watch" not in recap


def test_the_walls_are_named_in_whole_sentences(war, cli):
    cli("unit add Avelar Rams --type siege-engine --soldiers 40")
    cli('siege start Avelar Horde --place "Torre Negra" --walls castle --food 300')
    status = cli("status --lang pt-BR")
    assert "Os defensores contam com o castelo. Os víveres dão para 300 dias." in status
    told = cli("advance 140 --seed 1 --lang pt-BR")
    for walls in ("as muralhas da cidade", "a paliçada"):
        assert f"castigam a Torre Negra, e agora os defensores só contam com {walls}." in told
