"""The battle report: what its first page has room for."""

from dataclasses import dataclass
from typing import NamedTuple

from campaign.i18n import _
from campaign.records.battle_view import BattleView, FoughtSide, RoundView
from campaign.records.handouts import BattleHandout
from campaign.reports.charts import LineChart, line_chart
from campaign.reports.report import Report, report_of
from campaign.rules.forces import SIDES

# Past these, the tokens no longer fit as rows of discs, and are drawn as two lines.
_MOST_TOKEN_ROWS = 7
_MOST_TOKENS_IN_A_ROW = 16
# What the first page has room for on each side, in lines. The rest is given in full at the end.
_LINES = 31
_LINES_OF_A_UNIT = 2
_LINES_OF_A_FEAT = 3.2


class Room(NamedTuple):
    """How one side is shown on the first page."""

    troops: str
    """units, armies or kinds."""
    feats: str
    """full, brief or names."""
    promotions_in_full: bool


@dataclass(frozen=True, kw_only=True)
class BattlePage(BattleView):
    room: dict[str, Room]
    token_lines: LineChart | None


def battle_report(handout: BattleHandout) -> Report:
    battle = handout.battle
    page = BattlePage(
        **vars(battle),
        room=_room(battle),
        token_lines=_token_lines(battle.rounds),
    )
    return report_of(handout, "battle", battle.title, page)


def _room(battle: BattleView) -> dict[str, Room]:
    """Tries each way to save room in turn, until the page holds both sides."""
    sides = battle.sides
    spare = _LINES - min(len(battle.rounds), _MOST_TOKEN_ROWS)
    spare -= max(len(side.conditions) + len(side.name) // 40 for side in sides)
    spare -= len(battle.corrections) // 2 + len(battle.desertions)
    rooms = [
        Room("armies" if len(it.armies) > 1 else "units" if it.known else "kinds", "full", True)
        for it in sides
    ]
    savings = (
        lambda side, room: room._replace(troops="kinds") if _has_many_units(side, room) else room,
        lambda side, room: room._replace(promotions_in_full=len(side.promotions) <= 4),
        lambda side, room: room._replace(feats="brief") if len(side.feats) > 2 else room,
        lambda side, room: room._replace(troops="kinds") if room.troops == "units" else room,
        lambda side, room: room._replace(promotions_in_full=len(side.promotions) <= 1),
        lambda side, room: room._replace(feats="names") if len(side.feats) > 6 else room,
    )
    for save in savings:
        # Each section is as tall as its taller half.
        if sum(map(max, *map(_lines, sides, rooms))) <= spare:
            break
        rooms = list(map(save, sides, rooms))
    return dict(zip(SIDES, rooms, strict=True))


def _has_many_units(side: FoughtSide, room: Room) -> bool:
    return room.troops == "units" and len(side.units) > 9


def _lines(side: FoughtSide, room: Room) -> tuple[float, float, float]:
    """Those that its troops, its heroes and its promotions take."""
    rows = len(getattr(side, room.troops))
    feats = {"full": _LINES_OF_A_FEAT, "brief": 1.3, "names": 0.3}[room.feats]
    promotions = len(side.promotions) if room.promotions_in_full else 1
    if room.troops == "armies" and room.promotions_in_full:
        promotions *= 2  # Each names its army too.
    return (
        rows * (_LINES_OF_A_UNIT if room.troops == "units" else 1.4)
        + len(" ".join(side.reckoning)) / 80,
        len(side.feats) * feats,
        promotions + 2 * bool(promotions),
    )


def _token_lines(rounds: list[RoundView]) -> LineChart | None:
    most = max((max(it.tokens) for it in rounds), default=0)
    if len(rounds) <= _MOST_TOKEN_ROWS and most <= _MOST_TOKENS_IN_A_ROW:
        return None
    return line_chart(
        {side: [it.tokens[place] for it in rounds] for place, side in enumerate(SIDES)},
        [str(it.number) if it.number else _("Outset") for it in rounds],
    )
