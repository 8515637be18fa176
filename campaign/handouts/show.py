"""A battle in the terminal, as one army or faction knows it."""

from dataclasses import replace

from campaign.base.i18n import _
from campaign.battles import stored
from campaign.battles.seen import TroopRow
from campaign.battles.show import whole_battle
from campaign.handouts.audience import Knowledge
from campaign.handouts.battle import battle_known, battle_view
from campaign.handouts.records import Audience, BattleView, FoughtSide
from campaign.store.transaction import Campaign, reading
from campaign.terminal.command import Reply
from campaign.terminal.output import Line


def battle_seen(campaign: Campaign, number: int | None, reader: str) -> Reply:
    with reading(campaign) as tx:
        knowledge = Knowledge(tx, reader, gm=False)
        record = stored.battle_record(tx, battle_known(knowledge, number))
        view, known = battle_view(knowledge, record), knowledge.sides_in(record.number)
    blocks = [
        Line(_("For {reader}", reader=knowledge.audience.name), "dim"),
        *whole_battle(replace(record, number=view.number, seed=view.seed), known),
    ]
    if view.notice and view.state != "aborted":
        blocks += ["", Line(view.notice, "yellow")]
    return Reply(_battle_json(view, knowledge.audience), blocks)


def _battle_json(battle: BattleView, audience: Audience) -> dict[str, object]:
    """An enemy's counts are in words, and what is withheld of it is null or empty."""
    return {
        "for": audience.name,
        "number": battle.number,
        "state": battle.state,
        "title": battle.title,
        "place": battle.place,
        "date": battle.date,
        "winner": next((side.side for side in battle.sides if side.won), None),
        **{side.side: _side_json(side) for side in battle.sides},
        "rounds": [
            {
                "round": told.number,
                "tokens": told.tokens,
                "passages": [passage._asdict() for passage in told.passages],
            }
            for told in battle.rounds
        ],
        "corrections": battle.corrections,
    }


def _side_json(side: FoughtSide) -> dict[str, object]:
    def counts(row: TroopRow) -> dict[str, object]:
        return {"name": row.name, "soldiers": row.soldiers, "lost": row.lost, "power": row.power}

    return {
        **counts(side.total),
        "name": side.name,
        "known": side.known,
        "tokens_start": side.tokens,
        "commander": side.commander,
        "heroes": [hero.hero for hero in side.heroes],
        "conditions": side.conditions,
        "armies": [counts(army) for army in side.armies],
        "kinds": [counts(kind) for kind in side.kinds],
        "units": [counts(unit) | {"army": unit.army} for unit in side.units],
    }
