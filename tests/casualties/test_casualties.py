import pytest

from campaign.rules.war.casualties import divide_losses, percents

RETREAT = 'battle record Avelar Horde --winner Avelar --losses "Shields=150"'
SURRENDER = f"{RETREAT} --fate surrendered"


@pytest.mark.parametrize(
    ("fate", "dead_wounded_captured_surrendered"),
    [
        ("held", (75, 75, 0, 0)),
        ("disengaged", (75, 75, 0, 0)),
        ("retreated", (91, 37, 22, 0)),
        ("routed", (75, 15, 60, 0)),
        ("destroyed", (75, 0, 75, 0)),
        ("surrendered", (75, 0, 75, 850)),
    ],
)
def test_losses_are_divided_by_the_sides_fate(rules, fate, dead_wounded_captured_surrendered):
    shares = percents(rules, fate, rules.types["light-infantry"], has_captor=True)
    divided = divide_losses(shares, lost=150, survivors=850)
    assert divided == dead_wounded_captured_surrendered


def test_the_wounded_are_back_after_fourteen_days_with_no_change_of_missions(war, cli, ranks, held):
    assert "Horde 91 37 22" in cli(RETREAT)
    assert (ranks("Horde")["Shields"], held()) == ((850, 37), {("Avelar", "Shields"): 22})
    cli("advance 13")
    assert "tomorrow 37 wounded of Horde are back" in cli("status")
    assert "Shields 37" in cli("advance 1")
    assert ranks("Horde")["Shields"] == (887, 0)
    assert cli.json("unit list Horde")[1]["missions"] == 6


def test_the_days_count_from_when_the_battle_was_entered(war, cli):
    assert "back on 15 March 1312" in cli(f'{RETREAT} --date "1 January"')


def test_engines_are_never_wounded(war, cli, ranks):
    cli("unit add Avelar Rams --type siege-engine --soldiers 10")
    cli('battle record Avelar Horde --winner Avelar --losses "Rams=4" --losses "Guard=4"')
    assert (ranks("Avelar")["Rams"], ranks("Avelar")["Guard"]) == ((6, 0), (396, 2))


@pytest.mark.parametrize(
    ("battle", "shields"),
    [
        ("Avelar Horde --winner nobody", (850, 75)),
        ("Avelar Horde --winner Avelar --history-only", (1000, 0)),
        ('"Bandits: 900 light infantry" Horde --winner Bandits', (850, 37)),
        ('Horde "Bandits: 900 light infantry" --winner Horde --losses Bandits=500', (850, 75)),
    ],
)
def test_where_nobody_takes_prisoners(war, cli, ranks, held, battle, shields):
    cli(f'battle record {battle} --losses "Shields=150"')
    assert (ranks("Horde")["Shields"], held()) == (shields, {})


def test_the_commanders_army_holds_them_else_the_strongest(war, cli, held):
    cli('army add Crows --troops "10 light infantry"')
    cli("hero add Crows Corvo --commander")
    allies = 'battle record Crows Horde --attacker-ally Avelar --winner Crows --losses "{}=100"'
    cli(allies.format("Shields"))
    cli(allies.format("Wolves") + " --without Corvo --without Inês")
    assert held() == {("Crows", "Shields"): 15, ("Avelar", "Wolves"): 15}


def test_a_side_that_surrenders_does_not_line_up_again(war, cli, ranks, held):
    cli(SURRENDER)
    assert ranks("Horde") == {"Wolves": (0, 0), "Shields": (0, 0)}
    assert held() == {("Avelar", "Shields"): 925, ("Avelar", "Wolves"): 625}


def test_a_ransom_goes_from_the_prisoners_army_to_the_captor(war, cli, ranks, held):
    for line in (SURRENDER, "treasury add Horde 1000 Loot"):
        cli(line)
    cli("prisoners release Avelar --unit Wolves --soldiers 25 --ransom 100")
    assert cli.json("treasury show Avelar")["balance"] is None
    cli("treasury add Avelar 0 Opening")
    cli("prisoners remove Avelar --unit Shields --soldiers 900")
    cli("prisoners release Avelar --of Horde --ransom 250.50")
    assert [it["balance"] for it in cli.json("treasury show")] == [250.5, 649.5]
    assert (ranks("Horde"), held()) == ({"Wolves": (625, 0), "Shields": (25, 0)}, {})


def test_a_faction_holds_and_releases_as_one(war, cli, held):
    for line in ("army edit Avelar --faction League", "army edit Horde --faction Empire", RETREAT):
        cli(line)
    assert cli.json("prisoners list League") == cli.json("prisoners list Empire") != []
    cli("prisoners release League --of Empire")
    assert held() == {}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("prisoners release Avelar --soldiers 23", "holds only 22"),
        ("prisoners remove Avelar --soldiers 0", "from 1 to 22"),
        ("prisoners remove Horde", "Name the army that holds them: Avelar"),
        ("prisoners release Avelar --of Avelar", "holds nobody from Avelar"),
        ("prisoners release Avelar --unit Wolves", "No single unit"),
        ("prisoners release Avelar --ransom -5", "cannot be negative"),
    ],
)
def test_bad_input_gets_its_cause_and_changes_nothing(war, cli, line, cause):
    cli(RETREAT)
    assert cause in cli.refused(line)


def test_they_follow_the_unit_that_keeps_the_name_or_takes_it_in(war, cli, ranks, held):
    cli(RETREAT)
    cli("unit split Horde Shields --soldiers 400 --name Spears")
    assert (ranks("Horde")["Shields"], ranks("Horde")["Spears"]) == ((450, 37), (400, 0))
    cli("unit merge Horde Spears Shields")
    cli("army add Crows")
    cli("unit move Horde Spears --to Crows")
    assert (ranks("Crows"), held()) == ({"Spears": (850, 37)}, {("Avelar", "Spears"): 22})
    cli("unit remove Crows Spears --accept")
    assert (held(), cli.json("advance 20")["events"]) == ({}, [])
    cli("check")


def test_prisoners_go_free_when_their_captor_is_removed(war, cli, ranks):
    cli(RETREAT)
    assert "go free" in cli.run("army remove Avelar --accept").err
    assert ranks("Horde")["Shields"] == (872, 37)


def test_prisoners_and_purse_pass_to_an_army_that_takes_the_captor_in(war, cli, held):
    for line in (RETREAT, "treasury add Avelar 70 Loot", "army add Crows"):
        cli(line)
    cli("army merge Crows Avelar")
    assert held() == {("Crows", "Shields"): 22}
    assert cli.json("treasury show Crows")["balance"] == 70


def test_full_strength_counts_the_wounded_and_the_prisoners(war, cli, ranks):
    cli(RETREAT)
    cli("unit reinforce Horde Shields --to-full")
    assert ranks("Horde")["Shields"] == (941, 37)


@pytest.mark.parametrize(
    ("first", "amendment", "shields", "prisoners"),
    [
        (RETREAT, '--losses "Shields=100"', (900, 25), 15),
        (RETREAT, "--fate routed", (850, 15), 60),
        (RETREAT, "--fate surrendered", (0, 0), 925),
        (RETREAT, "--winner Horde", (850, 75), None),
        (RETREAT, "--strike", (1000, 0), None),
        (SURRENDER, '--losses "Shields=200"', (0, 0), 900),
        (SURRENDER, "--fate retreated", (850, 37), 22),
        (SURRENDER, "--strike", (1000, 0), None),
    ],
)
def test_a_correction_divides_the_losses_again(
    war, cli, ranks, held, first, amendment, shields, prisoners
):
    cli(first)
    cli(f"battle amend 1 {amendment}")
    assert (ranks("Horde")["Shields"], held().get(("Avelar", "Shields"))) == (shields, prisoners)
    cli("check")


def test_striking_a_battle_gives_nobody_back_twice_and_says_the_rest(war, cli, ranks):
    for line in (RETREAT, "advance 14", "prisoners release Avelar --soldiers 10"):
        cli(line)
    told = cli("battle amend 1 --strike")
    assert "The return of 37 wounded soldiers of Horde no longer counts." in told
    assert "Prisoners of Horde from that battle: 12 → 0." in told
    assert ranks("Horde")["Shields"] == (1000, 0)
    cli("check")


def test_a_battle_from_before_the_clock_gains_no_wounded_by_a_correction(sample, cli, ranks):
    for line in (RETREAT, "calendar set 1312-03-01", 'battle amend 1 --losses "Shields=200"'):
        cli(line)
    assert ranks("Horde")["Shields"] == (800, 0)


def test_the_prisoners_go_to_whoever_commands_at_the_end(war, cli, held):
    cli('army add Crows --troops "10 light infantry"')
    cli("hero add Crows Corvo --commander")
    cli("battle start Avelar Horde --attacker-ally Crows --seed 1")
    cli("battle commander Corvo")
    cli("battle tokens Horde -3")
    cli("battle auto")
    cli("battle finish")
    assert {captor for captor, _unit in held()} == {"Crows"}


def test_no_more_come_back_than_the_corrected_battle_cost(war, cli, ranks, held):
    for line in (RETREAT, "advance 14", 'battle amend 1 --losses "Shields=40"'):
        cli(line)
    assert (ranks("Horde")["Shields"], held()) == ((970, 0), {("Avelar", "Shields"): 6})
    cli('battle amend 1 --losses "Shields=150"')
    assert (ranks("Horde")["Shields"], held()) == ((887, 0), {("Avelar", "Shields"): 22})
