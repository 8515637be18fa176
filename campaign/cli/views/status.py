"""One screen on where the campaign stands, however large it has grown."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from campaign.cli.terminal import Block, Grid, Line, heading, hint
from campaign.cli.views.roster import army_table
from campaign.i18n import _
from campaign.records.roster import ArmySummary
from campaign.records.status import Status
from campaign.rules.forces import SIDES
from campaign.wording import labels
from campaign.wording.steps import step_sentence

if TYPE_CHECKING:
    from campaign.records.battle import BattleRecord

_MOST_ARMIES = 10
_MOST_NAMES = 6


def overview(status: Status) -> Iterator[Block]:
    yield heading(status.name)
    yield ""
    yield from _armies(status.armies)
    if status.open_battle:
        yield from _open_battle(status.open_battle)
    wounded = [
        f"{hero.name} ({hero.army}): "
        + (_("incapacitated") if hero.incapacitated else labels.wounds(hero.wounds))
        for hero in status.wounded[:_MOST_NAMES]
    ]
    yield from _section(_("Wounded"), wounded)
    yield from _more(len(status.wounded) - _MOST_NAMES, "campaign hero list")
    rising = [
        f"{unit.name} ({unit.army}): {labels.quality_name(status.rules, unit.quality)} → "
        + labels.quality_name(status.rules, unit.next_quality)
        for unit in status.near_promotion[:_MOST_NAMES]
    ]
    yield from _section(_("One mission from promotion"), rising)
    yield from _more(len(status.near_promotion) - _MOST_NAMES, _("campaign army show ARMY"))
    yield from _section(_("Lately"), [step_sentence(step) for step in status.latest])


def _armies(armies: Sequence[ArmySummary]) -> Iterator[Block]:
    if len(armies) > _MOST_ARMIES:
        armies = sorted(armies, key=lambda army: -army.power)
    yield from army_table(armies[:_MOST_ARMIES])
    yield from _more(len(armies) - _MOST_ARMIES, "campaign army list")


def _open_battle(battle: "BattleRecord") -> Iterator[Block]:
    names = {"number": str(battle.number), "title": labels.battle_title(battle)}
    yield ""
    yield Line(_("Battle {number} is under way: {title}", **names), "bold yellow")
    rows = [(battle.side_name(side), labels.tokens(battle.tokens(side))) for side in SIDES]
    yield Grid(["", ""], rows, indent=2)
    if battle.state == "decided":
        yield from hint(
            _("It is decided. Look over the result, and apply it:"), "campaign battle play"
        )
    else:
        yield from hint(_("Go on with it:"), "campaign battle play")


def _section(title: str, lines: Sequence[str]) -> Iterator[Block]:
    if lines:
        yield ""
        yield heading(title)
        yield from (Line(line, indent=2) for line in lines)


def _more(count: int, command: str) -> Iterator[Block]:
    if count > 0:
        yield Line(_("And {count} more: {command}", count=count, command=command), "dim", indent=2)
