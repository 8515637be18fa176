"""An ordinary battle's report, beside the least that any report must do."""

from itertools import count

from campaign.app.campaigns import open_campaign
from campaign.battles.fight import fight
from campaign.battles.records import Setup
from campaign.roster.heroes import add_hero
from tests.bench.harness import CAMPAIGN, Job, python, race, ratio
from tests.support.sample import build_sample

BARE = "import sqlmodel, weasyprint; weasyprint.HTML(string='<p>One line').write_pdf('bare.pdf')"


def measure(folder):
    """The battle has six units, three heroes and two rounds: two pages."""
    campaign = build_sample(folder / "campaign.db")
    for army, name in (("Avelar", "Bruno"), ("Avelar", "Lia"), ("Horde", "Urza")):
        add_hero(campaign, army, name, {"rank": "veteran", "fighting": "d10", "toughness": "9"})
    setup = Setup(attacker="Avelar", defender="Horde", defender_conditions=("terrain-minor",))
    rehearsal = open_campaign(folder / "campaign.db", dry_run=True)
    seed = next(it for it in count() if fight(rehearsal, setup, it).rounds_fought == 2)
    fight(campaign, setup, seed)
    report, bare = race(
        Job([*CAMPAIGN, "report", "battle", "-o", "battle.pdf"], folder),
        Job(python(BARE), folder),
        runs=5,
    )
    yield ratio("report battle, over a one-line PDF", report, bare, at_most=2.5)
