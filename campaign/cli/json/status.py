"""Where the campaign stands. Unlike the terminal's, these lists are never cut short."""

from campaign.cli.json.roster import Document, army_summary_json, hero_json, promotion_json
from campaign.records.status import Status


def status_json(status: Status) -> Document:
    battle = status.open_battle
    war = {}
    if status.war:
        from campaign.cli.json.war import outlook_json

        war = outlook_json(status.war)
    return {
        "name": status.name,
        "armies": [army_summary_json(army) for army in status.armies],
        "open_battle": battle
        and {
            "id": battle.number,
            "state": battle.state,
            "name": battle.name,
            "attacker": battle.side_name("attacker"),
            "defender": battle.side_name("defender"),
        },
        "wounded": [hero_json(hero) for hero in status.unwell if hero.wounds],
        "near_promotion": [
            promotion_json(it.army, it.name, it.quality, it.next_quality)
            for it in status.near_promotion
        ],
        "latest": [{"step": it.number, "action": it.action} for it in status.latest],
        **war,
    }
