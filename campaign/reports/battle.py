"""The battle report."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from campaign.i18n import _
from campaign.records.battle import BattleRecord
from campaign.records.handouts import BattleHandout, lineup_of
from campaign.reports.charts import LineChart, line_chart
from campaign.reports.feats import Deed, deeds
from campaign.reports.forces import Host, force_secrets, host_of
from campaign.reports.report import Report, Secret, report_of
from campaign.reports.rounds import Passage, passages, reckoning
from campaign.rules.forces import SIDES, Side
from campaign.wording import labels
from campaign.wording.amendments import amendment_sentences
from campaign.wording.story import verdict

# Past these, the tokens no longer fit as rows of discs, and are drawn as two lines.
_MOST_TOKEN_ROWS = 7
_MOST_TOKENS_IN_A_ROW = 16


class Promotion(NamedTuple):
    unit: str
    before: str
    after: str


class TokenRow(NamedTuple):
    """After a round, or as the battle began: each side's tokens, and how many it had before."""

    round: int
    tokens: tuple[int, ...]
    before: tuple[int, ...]


class RoundTold(NamedTuple):
    number: int
    tokens: tuple[int, ...]
    passages: list[Passage]


@dataclass(frozen=True, kw_only=True)
class BattleHost(Host):
    won: bool
    fate: str
    reckoning: list[str]
    deeds: list[Deed]
    promotions: list[Promotion]


@dataclass(frozen=True, kw_only=True)
class BattlePage:
    number: str
    place: str
    date: str
    seed: str
    headline: str
    verdict: str
    notice: str
    corrections: list[str]
    hosts: list[BattleHost]
    token_rows: list[TokenRow]
    token_lines: LineChart | None
    prelude: list[Passage]
    rounds: list[RoundTold]
    secrets: list[Secret]


def battle_report(handout: BattleHandout) -> Report:
    battle = handout.battle
    known = handout.audience.sides_known(lineup_of(battle))
    rows = _token_rows(battle)
    crowded = (
        len(rows) > _MOST_TOKEN_ROWS
        or max((max(row.tokens) for row in rows), default=0) > _MOST_TOKENS_IN_A_ROW
    )
    page = BattlePage(
        number=str(battle.number),
        place=battle.place,
        date=battle.date,
        seed=_seed(battle, known),
        headline=headline(battle),
        verdict=verdict(battle, battle.ending) if battle.ending else "",
        notice=_notice(battle),
        corrections=amendment_sentences(battle, withheld=set(SIDES) - set(known)),
        hosts=[_host(battle, side, known) for side in SIDES],
        token_rows=[] if battle.recorded else rows,
        token_lines=_token_lines(rows) if crowded else None,
        prelude=[] if battle.recorded else passages(battle, battle.prelude, known),
        rounds=[
            RoundTold(number, rows[number].before, passages(battle, happened, known))
            for number, happened in battle.rounds
        ],
        secrets=[it for side in known for it in force_secrets(handout, battle.force(side))],
    )
    return report_of(handout, "battle", labels.battle_title(battle), page)


def headline(battle: BattleRecord) -> str:
    if battle.state == "aborted":
        return _("Struck from the record")
    if battle.winner:
        return _("Victory for {side}", side=battle.side_name(battle.winner))
    return _("No victor") if battle.ending else _("The battle rages on")


def _notice(battle: BattleRecord) -> str:
    if battle.struck_out:
        return ""  # Its corrections say so.
    return {
        "open": _("This battle is still being fought. The report tells it so far."),
        "decided": _("Losses and promotions stand only once the GM closes the battle."),
        "aborted": _("This battle was called off, and changed nothing."),
        "finished": "",
    }[battle.state]


def _seed(battle: BattleRecord, known: Collection[Side]) -> str:
    """The seed gives every die: the enemy's modifiers follow from it, and the rolls to come."""
    harmless = len(known) == len(SIDES) and battle.state == "finished"
    return str(battle.seed) if harmless and battle.seed is not None else ""


def _host(battle: BattleRecord, side: Side, sides_known: Collection[Side]) -> BattleHost:
    rules, fate, known = battle.rules, battle.fate(side), side in sides_known
    stands = battle.state != "aborted"
    outcome = battle.aftermath.side(side) if battle.aftermath and stands else None
    host = host_of(
        rules,
        side,
        battle.force(side),
        known=known,
        tokens=battle.opening.tokens(side),
        outcome=outcome,
    )
    return BattleHost(
        **vars(host),
        won=stands and battle.winner == side,
        fate=labels.fate_name(fate) if fate else "",
        reckoning=reckoning(battle, side, sides_known) if stands and not battle.recorded else [],
        deeds=deeds(battle, side, known),
        promotions=[
            Promotion(
                unit.name,
                labels.quality_name(rules, unit.quality_before),
                labels.quality_name(rules, unit.quality),
            )
            for unit in (outcome.units if outcome and known else ())
            if unit.quality != unit.quality_before
        ],
    )


def _token_rows(battle: BattleRecord) -> list[TokenRow]:
    rows = []
    before = tuple(battle.opening.tokens(side) for side in SIDES)
    for number in range(battle.rounds_fought + 1):
        tokens = tuple(battle.tokens(side, after_round=number) for side in SIDES)
        rows.append(TokenRow(number, tokens, before))
        before = tokens
    return rows


def _token_lines(rows: list[TokenRow]) -> LineChart:
    return line_chart(
        {side: [row.tokens[place] for row in rows] for place, side in enumerate(SIDES)},
        [str(row.round) if row.round else _("Outset") for row in rows],
    )
