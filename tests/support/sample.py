"""The campaign that most tests, and the examples in --help, start from."""

from campaign.app.campaigns import create_campaign, open_campaign
from campaign.roster.armies import add_army
from campaign.roster.heroes import add_hero
from campaign.roster.units import add_unit

# Avelar's power is 10,000 and the Horde's 7,000: 10 tokens against 7.
UNITS = [
    ("Avelar", "Knights", "medium-cavalry", None, 1000, 3, True),
    ("Avelar", "Guard", "heavy-infantry", None, 400, 12, True),
    ("Avelar", "Bowmen", "light-infantry", "archer", 300, 7, True),
    ("Avelar", "Militia", "irregular-infantry", None, 800, 0, False),
    ("Horde", "Wolves", "light-cavalry", None, 625, 9, True),
    ("Horde", "Shields", "medium-infantry", None, 1000, 5, True),
]


def build_sample(path):
    create_campaign(path, "The War of Ashes")
    campaign = open_campaign(path)
    for army in ("Avelar", "Horde"):
        add_army(campaign, army, {})
    for army, name, kind, ranged, soldiers, missions, trained in UNITS:
        fields = {
            "type": kind,
            "ranged": ranged,
            "soldiers": soldiers,
            "missions": missions,
            "trained": trained,
        }
        add_unit(campaign, army, name, fields)
    add_hero(campaign, "Avelar", "Inês", {"commander": True, "battle": "d8", "spirit": "d8"})
    add_hero(campaign, "Horde", "Gorak", {"commander": True, "battle": "d6", "spirit": "d8"})
    return campaign
