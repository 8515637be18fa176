"""What a reader sees follows what that reader knew at the time."""

import re
from pathlib import Path
from random import Random

import openpyxl
import pytest

from campaign.battles import seen
from campaign.rules.battle import events
from tests.support.remembered import remembered

ARMIES = {
    "League": ("Free", "Tides"),
    "Isles": ("Free", "Gulls"),
    "Legion": ("Empire", "Praetors"),
    "Crows": ("Empire", "Beaks"),
    "Ghosts": ("", "Wraiths"),
}


@remembered
def raise_armies(cli):
    cli("init War")
    for army, (faction, unit) in ARMIES.items():
        cli(f"army add {army} --faction '{faction}'")
        cli(f"unit add {army} {unit} --type heavy-infantry --soldiers 3210 --missions 4")


@pytest.fixture
@remembered
def fought(cli):
    raise_armies(cli)
    cli("battle fight Empire League --name 'Salt Flats' --seed 1")


@pytest.mark.parametrize("line", ["battle 1", "chronicle", "army Legion"])
@pytest.mark.parametrize("reader", ["Free", "League", "Isles"])
def test_a_turncoat_does_not_give_away_its_old_ally(cli, fought, report, line, reader):
    cli("army edit Crows --faction Free")
    text = report(f"{line} --for {reader}", "a.html")
    assert "Salt Flats" in text
    assert "Praetors" not in text


def test_a_turncoat_brings_its_own_troops_and_none_of_its_old_sides_story(cli, fought, report):
    cli("battle record Crows Ghosts --winner Crows --name Graveyard")
    cli("mission add Crows Smuggling")
    cli("army edit Crows --faction Free")
    book, chronicle = (report(f"{it} --for Free", "a.html") for it in ("army Crows", "chronicle"))
    assert "Beaks" in book
    assert "Crows leave Empire and go over to Free" in chronicle
    assert not [it for it in ("Graveyard", "Smuggling", "Ghosts") if it in book or it in chronicle]
    assert "had no part" in cli.refused("report battle 2 --for Free -o a.html")


def test_the_old_side_keeps_what_it_knew_and_learns_no_more(cli, fought, report):
    cli("mission add Crows Smuggling")
    cli("army edit Crows --faction Free")
    cli("army edit Crows --name Ravens")
    cli("unit edit Ravens Beaks --name Talons")
    cli("mission add Ravens Scouting")
    text = report("chronicle --for Empire", "a.html")
    assert all(words in text for words in ("Smuggling", "Crows: Beaks", "go over to Free"))
    assert not [it for it in ("Ravens", "Talons", "Scouting", "Tides") if it in text]
    book = report("army Ravens --for Legion", "a.html")
    assert "Talons" not in book
    assert all(words in book for words in ("on our side", "3,210"))


def test_a_turncoat_remembers_its_own_battles_and_not_its_new_sides(cli, fought, report):
    cli("battle record League Ghosts --winner League --name Graveyard")
    cli("army edit Crows --faction Free")
    text = report("chronicle --for Crows", "a.html")
    assert "Praetors" in text
    assert "Graveyard" not in text


def test_an_army_with_no_faction_gives_away_no_ally_either(cli, report):
    raise_armies(cli)
    cli("battle record Ghosts League --attacker-ally Legion --winner League")
    cli("battle record Ghosts Crows --winner Crows --name Graveyard")
    cli("army edit Ghosts --faction Free")
    text = report("chronicle --for Free", "a.html")
    assert not [it for it in ("Praetors", "Graveyard") if it in text]


def test_a_faction_that_takes_a_new_name_keeps_its_story(cli, fought, report):
    for army in ("League", "Isles"):
        cli(f"army edit {army} --faction Union")
    text = report("battle 1 --for Union", "a.html")
    assert "Tides" in text
    assert "Praetors" not in text


def test_a_removed_armys_battles_stay_in_its_factions_chronicle(cli, fought, report):
    cli("army remove League")
    assert "Salt Flats" in report("chronicle --for Isles", "a.html")
    cli("army remove Isles")
    assert "Tides" in report("chronicle --for Free", "a.html")


def test_an_army_inherits_the_story_of_one_that_it_takes_in(cli, report):
    raise_armies(cli)
    cli("battle record Ghosts Legion --winner Legion --name Graveyard")
    cli("battle record Crows Legion --winner Legion --name Mutiny")
    for army in ("Ghosts", "Crows"):
        cli(f"army merge League {army}")
    text = report("chronicle --for League", "a.html")
    assert "Graveyard" in text
    assert not [it for it in ("Mutiny", "Praetors") if it in text]


ORDERS = ["battle condition Horde ambush=+2", "battle hero Urza --skill fighting"]


def test_the_enemys_orders_are_hidden(cli, war, report):
    cli("unit add Elves Moonguard --type heavy-infantry --soldiers 2345")
    cli("battle start Avelar Horde")
    for order in (*ORDERS, "battle reinforce Horde Elves", "battle end truce"):
        cli(order)
    hidden = ["ambush", "will fight with", "2,422", "Moonguard"]
    in_full = report("battle --all", "a.html")
    assert all(words in in_full for words in hidden)
    for told in (report("battle --for Avelar", "a.html"), cli("battle show --for Avelar")):
        assert "a few thousand strong" in told
        assert [words for words in hidden if words in told] == []


def test_a_faction_given_during_a_battle_opens_no_side(cli, report):
    raise_armies(cli)
    cli("battle start Legion League --attacker-ally Ghosts")
    cli("army edit Ghosts --faction Free")
    assert "Praetors" not in report("battle --for Free", "a.html")
    cli("battle end truce")
    cli("battle finish")
    assert "Praetors" not in report("battle --for Free", "a.html")


def test_a_faction_renamed_during_a_battle_keeps_its_side(cli, report):
    raise_armies(cli)
    cli("battle start Legion League")
    cli("army edit Free --name Union")
    assert "Tides" in report("battle --for Isles", "a.html")
    cli("battle end truce")
    cli("battle finish")
    assert "Tides" in report("battle --for Isles", "a.html")


def test_the_view_has_a_rule_for_every_kind_of_event():
    assert {event.kind for event in events.Event.__args__} == set(seen.EVENTS)


def test_a_kind_of_event_with_no_rule_is_withheld(war, report, monkeypatch):
    monkeypatch.delitem(seen.EVENTS, "battle")
    assert "rolls Battle" in report("battle --all", "a.html")
    assert "rolls Battle" not in report("battle --for Avelar", "a.html")


@remembered
def begin_the_world(cli):
    raise_armies(cli)
    cli("calendar set 1312-03-01")
    cli("army add Shades --troops '900 light infantry'")
    cli("army add Mists --troops '900 light infantry'")
    cli("hero add Legion Varro --fighting d10")
    cli("hero add League Iara --fighting d10")


class World:
    """One history. Whatever League and its faction cannot know is made from `secret`."""

    def __init__(self, cli, seed, secret):
        self.cli, self.secret, self.dice = cli, secret, Random(seed)
        self.crows, self.battles = "Empire", []
        begin_the_world(cli)
        cli(f"unit edit Legion Praetors --name {secret}")
        self.fight()
        moves = [self.fight, self.turn, self.turn, self.feud, self.patrol, self.correct, self.wait]
        for move in self.dice.sample(moves * 2, 10):
            move()
            self.scheme()
        cli(self.dice.choice(["army remove Isles", "unit move Isles Gulls --to League"]))
        self.regroup()

    def fight(self):
        ally = "--attacker-ally" if self.crows == "Empire" else "--defender-ally"
        rules = self.dice.choice(["house", "swade", "epic"])
        setup = f"{ally} Crows -a {self.secret}=+1 --rules {rules} --seed {self.dice.randrange(99)}"
        self.battles.append(self.cli.json(f"battle fight Legion League {setup}")["id"])
        for army in ("Legion", "League", "Crows"):
            self.cli(f"army reinforce {army}")

    def turn(self):
        self.crows = "Free" if self.crows == "Empire" else "Empire"
        self.cli(f"army edit Crows --faction {self.crows}")

    def feud(self):
        name = self.secret if self.crows == "Empire" else "Known"
        self.cli(f"battle record Crows Ghosts --winner Crows --name {name} --place {name}")

    def patrol(self):
        self.cli(f"mission add Crows {self.secret if self.crows == 'Empire' else 'Known'}")

    def correct(self):
        change = self.dice.choice([f"--losses {self.secret}=7", "--losses Tides=9", "--no-mission"])
        self.cli.run(f"battle amend {self.dice.choice(self.battles)} {change}")

    def wait(self):
        self.cli("advance 31 --seed 1")

    def scheme(self):
        """Things that happen in one world alone."""
        line = Random(self.dice.random()).choice(
            [
                "battle record Shades Mists --winner Shades",
                "mission add Shades Plot",
                "army edit Shades --faction Empire",
                "note add Plot --about Legion",
                "note add Plot --secret",
                "note add Plot --date 1400-01-01",
                "army edit League --secret Plot",
                "treasury add Legion 90000 Plot",
            ]
        )
        if self.secret == "Omega":
            self.cli(line)

    def regroup(self):
        """What the enemy does after they last met."""
        if self.secret == "Omega":
            self.cli("unit add Legion Fresh --type catapult --soldiers 50")
            self.cli("hero edit Legion Varro --name Nero --fighting d4")
            self.cli("battle record Legion Mists --winner Legion")
            self.cli("army edit Empire --name Dominion")
            self.cli("army edit Legion --name Eagles --faction Senate")

    def handouts(self, reader, plain):
        """If `plain`, the reader is made the players', and no option names it."""
        option = "" if plain else f"--for {reader}"
        if plain:
            self.cli(f"army edit {reader} --player")
            self.cli("army add Rangers --player")
        enemy = "Eagles" if self.secret == "Omega" else "Legion"
        reports = {
            "battle.html": f"battle {self.battles[-1]}",
            "chronicle.html": "chronicle",
            "chronicle.md": "chronicle",
            "own.html": "army Free",
            "enemy.html": f"army {enemy}",
        }
        for name, line in reports.items():
            self.cli(f"report {line} {option} -o {name}")
        self.cli(f"export own.xlsx --army {reader}")
        lines = [*(f"battle show {it}" for it in self.battles), "battle show 1 --json"]
        return {
            **{name: Path(name).read_bytes() for name in reports},
            "recap": self.cli(f"recap {option}"),
            "workbook": cells_of("own.xlsx"),
            **{at: self.cli(f"{line} --for {reader}") for at, line in enumerate(lines)},
        }


def cells_of(path):
    """Every cell, hidden ones too, but for the ids, which are drawn at random."""
    rows = (row for sheet in openpyxl.load_workbook(path) for row in sheet.values)
    return re.sub(r"\b(u[0-9a-f]{16}|x[0-9a-f]{12})\b", "id", repr(list(rows)))


@pytest.mark.parametrize(("seed", "reader"), list(enumerate(["Free", "League"] * 2)))
def test_what_a_reader_cannot_know_changes_no_byte(cli, tmp_path, monkeypatch, seed, reader):
    told, whole = [], []
    for secret in ("Alpha", "Omega"):
        (tmp_path / secret).mkdir()
        monkeypatch.chdir(tmp_path / secret)
        world = World(cli, seed, secret)
        told.append([world.handouts(reader, plain) for plain in (False, True)])
        whole.append(cli("battle show 1"))
    assert whole[0] != whole[1]
    for one, other in zip(*told, strict=True):
        assert [name for name in one if one[name] != other[name]] == []


def test_nor_does_it_change_a_byte_of_a_pdf(cli, fought):
    cli("report army Legion --for Free -o before.pdf")
    cli("unit edit Legion Praetors --name Changed --soldiers 1")
    cli("report army Legion --for Free -o after.pdf")
    assert Path("before.pdf").read_bytes() == Path("after.pdf").read_bytes()
