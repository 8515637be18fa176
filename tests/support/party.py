"""More people for the sample campaign: four heroes, two a side, or five players with armies."""

from campaign.roster.armies import add_army
from campaign.roster.heroes import add_hero

HEROES = [
    ("Avelar", "Lia", {"player": True, "rank": "veteran", "shooting": "d10", "toughness": "7"}),
    ("Avelar", "Bento", {"player": True, "fighting": "d10+1", "vigor": "d8"}),
    ("Horde", "Urza", {"arcane": "d10"}),
    ("Horde", "Brute", {"wild_card": False, "fighting": "d8"}),
]


def add_party(campaign):
    for army, name, fields in HEROES:
        add_hero(campaign, army, name, fields)
    return campaign


ALLIES = {
    "Tide League": ("Morgana", "600 heavy cavalry veteran, 900 medium infantry"),
    "North Clans": ("Ulfgar", "1500 heavy infantry experienced, 400 light cavalry"),
    "Gold Company": ("Iara", "500 medium cavalry elite, 800 medium infantry, 12 siege engine"),
    "Crows": ("Old Tom", "900 light infantry archer veteran, 400 light cavalry"),
    "Sun Order": ("Bento", "300 heavy cavalry, 1000 heavy infantry, 600 light infantry archer"),
}
LEGION = "4500 heavy infantry veteran, 2000 medium cavalry, 2500 light infantry archer"


def add_alliance(campaign):
    """Five players with an army each, in the faction Alliance, and the Legion to fight."""
    for army, (hero, troops) in ALLIES.items():
        add_army(campaign, army, {"faction": "Alliance"}, [troops])
        add_hero(campaign, army, hero, {"player": True, "commander": True, "fighting": "d10"})
    add_army(campaign, "Legion", {}, [LEGION])
    add_hero(campaign, "Legion", "Varro", {"commander": True, "battle": "d8", "spirit": "d8"})
    add_hero(campaign, "Legion", "Cassia", {"fighting": "d10"})
    return campaign
