"""An army that a correction leaves out of a battle that the dice decided."""

import pytest


@pytest.fixture
def fought(sample, cli):
    """Gives the battle, which Avelar and the Crows win."""

    def fight(options):
        cli("army add Crows")
        for unit in ("Pikes", "Bows"):
            cli(f"unit add Crows {unit} --type medium-infantry --soldiers 900")
        cli("hero add Crows Corvo")
        battle = cli.json(f"battle fight Avelar Horde --attacker-ally Crows --seed 1 {options}")
        assert battle["winner"] == "attacker"
        return battle

    return fight


@pytest.mark.parametrize("options", ["", "--commander Corvo"])
@pytest.mark.parametrize("steps", [["Crows"], ["Pikes", "Bows"]])
def test_its_troops_and_its_honour_go_and_the_dice_stand(fought, cli, tmp_path, steps, options):
    before, wounds = fought(options), cli.json("hero list Crows")[0]["wounds"]
    for name in steps:
        cli(f"battle amend 1 --without {name}")
    after = cli.json("battle show 1")
    assert [it["soldiers"] for it in cli.json("unit list Crows")] == [900, 900]
    assert (after["rounds"], after["attacker"]["name"]) == (before["rounds"], "Avelar")
    assert cli.json("hero show Crows Corvo")["battles"] == []
    assert cli.json("hero list Crows")[0]["wounds"] == wounds
    cli(f"report army Crows --gm -o {tmp_path / 'book.html'}")
    assert "Horde" not in (tmp_path / "book.html").read_text(encoding="utf-8")
    cli(f"report chronicle --gm -o {tmp_path / 'all.md'}")
    assert "Avelar + Crows" not in (tmp_path / "all.md").read_text(encoding="utf-8")
    cli("check")
    cli("battle amend 1 --with Crows")
    assert cli.json("battle show 1")["attacker"] == before["attacker"]
    assert len(cli.json("hero show Crows Corvo")["battles"]) == 1
