"""One screen on where the campaign stands, however large it has grown."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from campaign.cli.terminal import Block, Grid, Line, heading, hint
from campaign.cli.views.roster import army_table, players_among
from campaign.cli.views.sections import more, section
from campaign.i18n import _
from campaign.records.roster import ArmySummary, HeroRecord
from campaign.records.status import Status
from campaign.rules.forces import SIDES, is_felled
from campaign.wording import labels
from campaign.wording.fields import as_for, hero_state
from campaign.wording.steps import step_sentence

if TYPE_CHECKING:
    from campaign.records.battle import BattleRecord

_MOST_ARMIES = 10
_MOST_NAMES = 6


def overview(status: Status) -> Iterator[Block]:
    yield heading(status.name)
    if status.war and (clock := status.war.clock):
        yield _("Today is {date}.", date=clock.write(clock.today))
    yield ""
    yield from _armies(status.armies)
    yield from players_among(status.armies)
    if status.open_battle:
        yield from _open_battle(status.open_battle)
    if status.war:
        from campaign.cli.views.outlook import outlook_view

        yield from outlook_view(status.rules, status.war)
    yield from _heroes(status)
    rising = [
        f"{unit.name} ({unit.army}): {labels.quality_name(status.rules, unit.quality)} → "
        + labels.quality_name(status.rules, unit.next_quality)
        for unit in status.near_promotion[:_MOST_NAMES]
    ]
    yield from section(_("One mission from promotion"), rising)
    yield from more(len(status.near_promotion) - _MOST_NAMES, _("campaign army show ARMY"))
    yield from section(_("Lately"), [step_sentence(step) for step in status.latest])


def _armies(armies: Sequence[ArmySummary]) -> Iterator[Block]:
    if len(armies) > _MOST_ARMIES:
        armies = sorted(armies, key=lambda army: -army.power)
    yield from army_table(armies[:_MOST_ARMIES])
    yield from more(len(armies) - _MOST_ARMIES, "campaign army list")


def _heroes(status: Status) -> Iterator[Block]:
    lines = [_condition(status, hero) for hero in status.unwell[:_MOST_NAMES]]
    all_wounded = all(hero.wounds for hero in status.unwell)
    yield from section(_("Wounded") if all_wounded else _("Heroes"), lines)
    yield from more(len(status.unwell) - _MOST_NAMES, "campaign hero list")


def _condition(status: Status, hero: HeroRecord) -> str:
    war = status.war
    facts = [hero_state(hero.name, hero.state)] if hero.state != "active" else []
    if hero.incapacitated:
        facts.append(as_for(hero.name, _("incapacitated")))
    if hero.wounds and not is_felled(status.rules, hero):
        facts.append(labels.wounds(hero.wounds))
    if hero.fatigue:
        facts.append(labels.fatigue(hero.fatigue))
    if war and war.clock and (roll := next((it for it in war.due if it.uid == hero.uid), None)):
        facts.append(_("rolls to heal on {date}", date=war.clock.write(roll.day)))
    return f"{hero.name} ({hero.army}): {', '.join(facts)}"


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
