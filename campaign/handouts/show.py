"""A battle in the terminal, as one army or faction knows it."""

from collections.abc import Iterator

from campaign.base.i18n import _
from campaign.battles.show import SIDE_STYLE, battle_heading, told_lines
from campaign.battles.telling import Told
from campaign.handouts.records import BattleHandout, FoughtSide, RoundView, TroopRow
from campaign.rules import labels
from campaign.terminal.output import Block, Grid, Line, heading

_PASSAGE_STYLE = {"order": "italic", "story": "italic", "end": "bold"}


def battle_seen(handout: BattleHandout) -> Iterator[Block]:
    battle = handout.battle
    yield battle_heading(battle.number, battle.title)
    reader = _("For {reader}", reader=handout.audience.name) if handout.audience.name else ""
    yield " · ".join(filter(None, [battle.place, battle.date, reader]))
    for side in battle.sides:
        yield from _side(side)
    for told in battle.rounds:
        yield from _round(told)
    if battle.verdict and not battle.rounds:
        yield from ("", heading(battle.verdict))
    for side in battle.sides:
        yield from _troops(side)
    if remarks := [*filter(None, [battle.notice]), *battle.corrections]:
        yield ""
        yield from (Line(remark, "yellow") for remark in remarks)


def battle_seen_json(handout: BattleHandout) -> dict[str, object]:
    """An enemy's counts are in words, and what is withheld of it is null or empty."""
    battle = handout.battle
    return {
        "for": handout.audience.name,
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


def _side(side: FoughtSide) -> Iterator[Block]:
    yield ""
    yield Line(f"{side.role}: {side.name}, {labels.tokens(side.tokens)}.", SIDE_STYLE[side.side])
    leader = _("Led by {commander}", commander=side.commander)
    lines = [f"{leader} ({side.commander_sheet})" if side.known else leader]
    if heroes := [f"{it.hero} ({it.sheet})" if side.known else it.hero for it in side.heroes]:
        lines.append(f"{_('Heroes')}: {', '.join(heroes)}")
    if len(side.armies) > 1:
        lines.insert(0, " · ".join(army.name for army in side.armies))
    yield from (Line(f"{line}.", indent=2) for line in (*lines, *side.conditions))


def _round(told: RoundView) -> Iterator[Block]:
    if told.number:
        title = _("Round {number}", number=told.number)
        yield from ("", heading("{} ({} × {})".format(title, *told.tokens_before)))
    elif told.passages:
        yield ""
    for passage in told.passages:
        total = f" ({passage.total})" if passage.total is not None and not passage.working else ""
        said = Told(passage.sentence + total, tuple(passage.working))
        yield from told_lines(said, _PASSAGE_STYLE.get(passage.kind, ""))


def _troops(side: FoughtSide) -> Iterator[Block]:
    def cells(row: TroopRow) -> tuple[str | int | None, ...]:
        return row.name, row.soldiers, row.lost, row.left

    yield from ("", Line(side.name, f"bold {SIDE_STYLE[side.side]}"))
    remarks = side.reckoning if side.known else [_("As seen across the field."), *side.reckoning]
    yield from (Line(remark, "dim", indent=2) for remark in remarks)
    yield Grid(
        [_("Troops"), _("Soldiers"), _("Lost"), _("Left")],
        [cells(row) for row in side.units or side.kinds],
        total=cells(side.total),
        indent=2,
    )
    for unit in side.promotions:
        yield Line(f"{unit.name}: {unit.quality_before} → {unit.quality}", "bold green", indent=2)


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
