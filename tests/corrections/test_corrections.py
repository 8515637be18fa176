"""After a correction, the roster is what the corrected record gives."""

from contextlib import suppress
from random import Random

import pytest

from campaign.app import safety
from campaign.app.campaigns import create_campaign, open_campaign
from campaign.base.errors import Refusal
from campaign.battles.fight import Result, record_battle
from campaign.battles.records import Setup
from campaign.corrections import missions
from campaign.corrections.battles import BattleEdits, amend_battle, strike_battle
from campaign.members.queries import get_roster
from campaign.roster import armies, units
from campaign.roster.missions import add_mission
from tests.support import released
from tests.support.remembered import remembered
from tests.support.sheets import by_name

FOE = "Bandits: 200 light infantry, 50 light cavalry"


@pytest.fixture
@remembered
def host(cli):
    cli("init War")
    cli("army add A")
    cli("unit add A Host --type light-infantry --soldiers 1000")


def soldiers(cli):
    assert cli.json("check")["ok"]
    return [unit["soldiers"] for unit in cli.json("unit list")]


def test_a_unit_stays_trained_by_the_mission_that_stands(cli, host):
    cli("unit edit A Host --soldiers 100 --untrained")
    cli("mission add A First")
    cli("unit reinforce A Host --soldiers 400")
    cli("mission add A Second")
    cli("mission remove 2")
    assert by_name(cli)["Host"]["quality"] == "novice"
    cli("mission remove 1")
    assert by_name(cli)["Host"]["quality"] == "irregular"


def test_soldiers_go_back_to_the_part_that_they_were_taken_from(cli, host):
    cli("mission add A First")
    cli("unit split A Host --soldiers 900 --name Part")
    cli("mission edit 1 --losses 400")
    assert soldiers(cli) == [0, 600]
    cli("mission edit 1 --losses 0")
    assert soldiers(cli) == [100, 900]


def test_losses_that_found_no_soldiers_are_taken_once_there_are_some(cli, host):
    cli("mission add A First")
    cli("mission add A Second --losses 900")
    assert "400 soldiers could not be taken from Host" in cli("mission edit 1 --losses 500")
    cli("mission remove 2")
    assert soldiers(cli) == [500]


def test_a_mission_untrains_a_unit_under_rules_with_another_untrained_quality(cli, host):
    cli("unit edit A Host --untrained")
    cli("mission add A First")
    cli(
        "rules set qualities.irregular none qualities.rabble.untrained true "
        "qualities.rabble.percent -80"
    )
    cli("mission remove 1")
    assert by_name(cli)["Host"]["quality"] == "rabble"


@pytest.mark.parametrize("who", ["Bandits/Light Cavalry", "Raiders"])
def test_a_passing_foe_that_was_left_out_comes_back(cli, host, who):
    ally = "--defender-ally 'Raiders: 9 siege engine'"
    cli(f"battle record A '{FOE}' {ally} --winner A --losses defender=90")
    before = cli.json("battle show 1")["defender"]
    cli(f"battle amend 1 --without '{who}'")
    assert len(cli.json("battle show 1")["defender"]["units"]) == 2
    assert cli.json(f"battle amend 1 --with '{who}'")["defender"] == before


def test_an_army_that_was_left_out_comes_back_in_its_faction_of_the_day(cli, host):
    cli("army add B --faction North")
    cli("unit add B Allies --type light-infantry --soldiers 50")
    cli(f"battle record A '{FOE}' --attacker-ally B --winner A")
    cli("battle amend 1 --without B")
    cli("army edit B --faction South")
    cli("battle amend 1 --with Allies")
    assert by_name(cli)["Allies"]["missions"] == 1
    assert released.column("campaign.db", "SELECT faction FROM battle_army") == ["", "North"]


def wounding_battle(cli):
    """A hopeless fight, in which the hero is hurt."""
    cli("hero add A Iara --fighting d4 --toughness 2")
    cli("battle fight A 'Horde: 9000 heavy infantry' --seed 1")
    return by_name(cli, "hero")["Iara"]


def test_wounds_given_by_hand_outlast_a_battle_that_is_struck_out(cli, host):
    assert wounding_battle(cli)["wounds"]
    cli("hero heal A")
    cli("hero edit A Iara --wounds 2")
    cli("battle amend 1 --strike")
    assert by_name(cli, "hero")["Iara"]["wounds"] == 2


def test_striking_a_battle_takes_back_its_fatigue(cli, host):
    cli("hero add A Iara --fighting d4+2 --fatigue 1")
    cli("rules use swade")
    for seed in range(20):
        cli(f"battle fight A '{FOE}' --seed {seed}")
        if by_name(cli, "hero")["Iara"]["fatigue"] == 2:
            break
        cli("undo")
    assert "Fatigue of Iara: 2 → 1" in cli("battle amend 1 --strike")


def test_a_correction_reaches_past_a_change_by_hand(cli, host):
    cli("unit edit A Host --untrained")
    cli("mission add A First --losses 100")
    cli("unit edit A Host --soldiers 950 --missions 11")
    cli("mission remove 1")
    assert (soldiers(cli), by_name(cli)["Host"]["quality"]) == ([1050], "veteran")


def test_a_faction_goes_on_a_mission_together(cli, host):
    cli("army edit A --faction North")
    cli("army add B --faction North")
    cli("unit add B Allies --type light-infantry --soldiers 500")
    added = cli.json("mission add North Patrol --losses 150")["missions"]
    assert [(it["army"], it["soldiers_lost"]) for it in added] == [("A", 100), ("B", 50)]
    assert cli.json("mission add North Escort --unit Allies --losses B=5")["army"] == "B"
    assert soldiers(cli) == [900, 445]
    assert len(cli.json("mission list North")) == 3


class Story:
    """A seeded history of one army. A deed is a mission or a battle, with each unit's losses."""

    def __init__(self, path, seed, sizes):
        create_campaign(path, "War")
        self.campaign, self.rng, self.sizes = open_campaign(path), Random(seed), sizes
        self.deeds = []
        armies.add_army(self.campaign, "A", {})
        for name in "XYZ":
            self.raise_unit(name)

    def raise_unit(self, name):
        size, count = self.rng.choice(self.sizes), self.rng.randrange(9)
        fields = {
            "type": "light-infantry",
            "soldiers": size,
            "missions": count,
            "trained": count > 3,
        }
        units.add_unit(self.campaign, "A", name, fields)

    def roster(self):
        found = get_roster(self.campaign).units
        return {it.name: (it.soldiers, it.missions, it.trained) for it in found}

    def live(self, turns, most, rightly=None):
        """`rightly` gives the losses to enter for some deeds; None leaves one out."""
        for turn in range(turns):
            # The draws do not depend on the counts, so two histories of one seed stay in step.
            names, figure = sorted(self.roster()), self.rng.randint(1, most)
            one, other = self.rng.choice(names), self.rng.choice(names)
            doing, chance = self.rng.randrange(9), self.rng.random()
            if doing < 4:
                losses = {name: self.rng.randrange(most) for name in dict.fromkeys((one, other))}
                entered = (rightly or {}).get(len(self.deeds), losses)
                self.deeds.append((self.enter(doing < 2, entered), losses))
                continue
            with suppress(Refusal):
                self.reshape(doing, one, other, figure, chance, f"U{turn}")

    def reshape(self, doing, one, other, figure, chance, new_name):
        campaign = self.campaign
        if doing == 4:
            units.split_unit(campaign, "A", one, figure * 10, new_name)
        elif doing == 5:
            units.merge_units(campaign, "A", one, other, keep_missions=chance < 0.2)
        elif doing == 6:
            units.reinforce_unit(campaign, "A", one, figure * 50, int(chance * 2) * 7)
        elif doing == 7:
            units.unit_losses(campaign, "A", one, figure)
        elif chance < 0.5:
            more = {"soldiers": self.roster()[one][0] + figure}
            units.edit_unit(campaign, "A", one, None, more)
        else:
            self.raise_unit(new_name)

    def enter(self, as_battle, losses):
        """Gives the deed's kind and number, or None if it was not entered."""
        if losses is None:
            return None
        with suppress(Refusal):
            if as_battle:
                result = Result(winner="A", losses=typed(losses))
                setup = Setup(attacker="A", defender=FOE)
                return "battle", record_battle(self.campaign, setup, result).number
            added, _ = add_mission(self.campaign, "A", "Go", [*losses], losses=typed(losses))
            return "mission", added[0].number
        return None

    def correct(self, deed, losses=(), **roll):
        kind, number = deed
        if losses is None and kind == "battle":
            strike_battle(self.campaign, number)
        elif losses is None:
            missions.remove_mission(self.campaign, number)
        elif kind == "battle":
            amend_battle(self.campaign, number, BattleEdits(losses=typed(losses), **roll))
        else:
            edits = missions.MissionEdits(losses=typed(losses), **roll)
            missions.edit_mission(self.campaign, number, edits)

    def is_sound(self):
        return not safety.check(self.campaign.path).problems


def typed(losses):
    return [f"{name}={lost}" for name, lost in dict(losses).items()]


@pytest.mark.parametrize("seed", range(5))
def test_corrections_and_their_reverses_in_any_order_change_nothing(tmp_path, seed):
    story = Story(tmp_path / "a.db", seed, sizes=(60, 150, 400))  # So small that they run out.
    story.live(16, most=40)
    before, reverses = story.roster(), []
    for deed, losses in (it for it in story.deeds if it[0]):
        for name, lost in losses.items():
            with suppress(Refusal):
                if story.rng.random() < 0.3:
                    story.correct(deed, leaving=[name])
                    reverses.append((deed, {}, {"joining": [name]}))
                else:
                    story.correct(deed, {name: story.rng.randrange(100)})
                    reverses.append((deed, {name: lost}, {}))
    assert reverses
    assert story.is_sound()
    story.rng.shuffle(reverses)
    for deed, losses, roll in reverses:
        story.correct(deed, losses, **roll)
    assert story.roster() == before


@pytest.mark.parametrize("seed", range(4))
def test_correcting_deeds_gives_the_roster_that_entering_them_rightly_gives(tmp_path, seed):
    wrong, right = (Story(tmp_path / it, seed, sizes=(5000, 9000)) for it in ("a.db", "b.db"))
    wrong.live(16, most=20)
    rng = Random(seed)
    rightly = {
        place: None if rng.random() < 0.3 else {name: rng.randrange(5) for name in losses}
        for place, (deed, losses) in enumerate(wrong.deeds)
        if deed
    }
    right.live(16, most=20, rightly=rightly)
    assert wrong.roster() != right.roster()
    for place in rng.sample(sorted(rightly), len(rightly)):
        wrong.correct(wrong.deeds[place][0], rightly[place])
    assert wrong.roster() == right.roster()
    assert wrong.is_sound()
