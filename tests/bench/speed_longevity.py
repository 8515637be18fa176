"""A campaign of ten years beside the demo. Building it takes a few minutes."""

import random
import subprocess
from contextlib import suppress

from campaign.app.campaigns import open_campaign
from campaign.base.errors import Refusal
from campaign.battles.fight import fight
from campaign.battles.records import Setup
from campaign.days.actions import advance
from campaign.members.names import find_army
from campaign.members.queries import list_armies
from campaign.roster import heroes, missions, units
from campaign.sheets.commands.importing import read_sheet
from campaign.sheets.merging.actions import import_roster
from campaign.sheets.records import ImportOptions
from campaign.sieges.actions import start_siege
from campaign.store.transaction import changing
from campaign.treasury.actions import add_money, set_income
from tests.bench.harness import CAMPAIGN, Figure, Job, make_demo, race, ratio
from tests.bench.speed_war import a_year_over_status

ARMIES, UNITS, BATTLES, CHANGES = 200, 5_000, 2_000, 20_000
PAY_DAYS = 122
COMMANDS = {
    "status": ["status"],
    "unit edit": ["unit", "edit", "Avelar", "Guard", "--soldiers", "123"],
    "battle fight": ["battle", "fight", "Avelar", "Horde", "--seed", "7"],
    "undo": ["undo"],
}


def measure(folder):
    small, large = make_demo(folder / "small"), make_demo(folder / "large")
    _age(large / "campaign.db")
    _pay_for_ten_years(large / "campaign.db")
    yield Figure(
        "ten-year campaign: file", (large / "campaign.db").stat().st_size / 1e6, " MB", at_most=100
    )
    for name, arguments in COMMANDS.items():
        old, new = race(*(_job(name, arguments, it) for it in (large, small)))
        yield ratio(f"ten-year campaign: {name}, over the demo", old, new, at_most=1.25)
    yield a_year_over_status("ten-year campaign", large, at_most=5)


def _job(name, arguments, folder):
    """Each run is taken back, or prepared, by a command that is not timed."""

    def run(line):
        subprocess.run([*CAMPAIGN, *line], cwd=folder, check=True, capture_output=True)

    def prepare():
        if name == "undo":
            run(COMMANDS["battle fight"])
        elif name != "status":
            run(["undo"])

    if name in ("unit edit", "battle fight"):
        run(arguments)
    return Job([*CAMPAIGN, *arguments], folder, prepare)


def _age(path):
    campaign, rng = open_campaign(path), random.Random(1)
    rows = (f"Army {it % ARMIES},Unit {it},Light Infantry,900000,0" for it in range(UNITS))
    roster = path.with_name("aged.csv")
    roster.write_text("\n".join(["Army,Unit,Type,Soldiers,Missions", *rows]))
    import_roster(campaign, read_sheet(campaign, roster), ImportOptions())
    for army in range(ARMIES):
        for name in ("Captain", "Champion"):
            fields = {"commander": name == "Captain", "toughness": "12"}
            heroes.add_hero(campaign, f"Army {army}", name, fields)
    change = 0
    while change < CHANGES:
        with suppress(Refusal):  # An army may have been wiped out.
            _change(campaign, rng, change)
            change += 1


def _pay_for_ten_years(path):
    """A purse for each army, a battle in each month, prisoners who stay held, and a siege.

    The purses run dry in the later years, and most units then desert on every pay day.
    """
    campaign = open_campaign(path)
    with changing(campaign, "treasury.add") as tx:
        tx.describe(army="Army 0", amount="0")
        for army in range(ARMIES):
            add_money(campaign, f"Army {army}", "10000000000", "Taxes")
            set_income(tx, "", [find_army(tx, f"Army {army}")], "1000000.50", each=True)
    for month in range(PAY_DAYS):
        with suppress(Refusal):
            fight(campaign, Setup(attacker=f"Army {month}", defender=f"Army {month + 50}"), month)
        advance(campaign, 30)
    strongest = sorted(list_armies(campaign), key=lambda army: army.soldiers)
    start_siege(campaign, strongest[-1].name, strongest[-2].name, "Keep", "citadel", "999")


def _change(campaign, rng, change):
    unit = rng.randrange(UNITS)
    army, enemy = (f"Army {it % ARMIES}" for it in (unit, unit + rng.randrange(1, ARMIES)))
    if change % (CHANGES // BATTLES) == 0:
        fight(campaign, Setup(attacker=army, defender=enemy), change)
    elif change % 10 == 5:
        missions.add_mission(campaign, army, "Patrol")
    else:
        fields = {"soldiers": 900_001 + change}
        units.edit_unit(campaign, army, f"Unit {unit}", None, fields)
