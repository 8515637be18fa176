"""Four heroes for the sample campaign, two a side."""

from campaign.actions.heroes import HeroFields, add_hero

HEROES = [
    ("Avelar", "Lia", HeroFields(player=True, rank="veteran", shooting="d10", toughness="7")),
    ("Avelar", "Bento", HeroFields(player=True, fighting="d10+1", vigor="d8")),
    ("Horde", "Urza", HeroFields(arcane="d10")),
    ("Horde", "Brute", HeroFields(wild_card=False, fighting="d8")),
]


def add_party(campaign):
    for army, name, fields in HEROES:
        add_hero(campaign, army, name, fields)
    return campaign
