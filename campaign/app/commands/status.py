"""campaign status: one screen on where the campaign stands, however large it has grown."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from sqlmodel import col, or_, select

from campaign.app.steps import step_sentence
from campaign.base.i18n import _
from campaign.base.immutable import immutable
from campaign.members import queries
from campaign.members.records import ArmySummary, HeroRecord
from campaign.members.show import (
    Document,
    army_summary_json,
    army_table,
    hero_json,
    hero_state,
    players_among,
    promotion_json,
)
from campaign.rules import labels
from campaign.rules.forces import SIDES, is_felled
from campaign.rules.labels import as_for
from campaign.rules.power import ladder, quality_of
from campaign.rules.ruleset import Rules
from campaign.store import log
from campaign.store.log import StepRecord
from campaign.store.open_battle import open_battle
from campaign.store.tables.roster import Hero
from campaign.store.tables.treasury import Purse
from campaign.store.transaction import Campaign, Reading, reading
from campaign.terminal.command import Invocation, Reply, command
from campaign.terminal.output import Block, Grid, Line, heading, hint, more, section

if TYPE_CHECKING:
    from campaign.battles.records import BattleRecord
    from campaign.days.outlook import Outlook


_LATEST_STEPS = 5

_MOST_ARMIES = 10
_MOST_NAMES = 6


@command("status")
def status(app: Invocation) -> Reply:
    """Where things stand before a game.

    campaign status
    """
    found = get_status(app.campaign)
    # Left unbuilt unless asked for: the document lists all that the view cuts short.
    return Reply(status_json(found) if app.as_json else None, overview(found))


class NearPromotion(NamedTuple):
    """A unit that one more mission would promote."""

    army: str
    name: str
    soldiers: int
    quality: str
    next_quality: str


@immutable(kw_only=True)
class Status:
    name: str
    rules: Rules
    armies: tuple[ArmySummary, ...]
    open_battle: "BattleRecord | None"
    war: "Outlook | None"
    """None for a campaign with no clock and no purse."""
    unwell: tuple[HeroRecord, ...]
    """The wounded, the tired and the captive; the worst hurt first."""
    near_promotion: tuple[NearPromotion, ...]
    """The largest first."""
    latest: tuple[StepRecord, ...]
    """Oldest first."""


def get_status(campaign: Campaign) -> Status:
    with reading(campaign) as tx:
        return Status(
            name=tx.info.name,
            rules=tx.rules,
            armies=tuple(queries.army_summaries(tx)),
            open_battle=_battle_under_way(tx),
            unwell=tuple(_unwell(tx)),
            near_promotion=tuple(_near_promotion(tx)),
            war=_outlook(tx),
            latest=tuple(log.latest_steps(tx.connection, _LATEST_STEPS)),
        )


def _outlook(tx: Reading) -> "Outlook | None":
    if tx.today is None and not tx.session.exec(select(Purse.id)).first():
        return None
    from campaign.days.outlook import outlook

    return outlook(tx)


def _battle_under_way(tx: Reading) -> "BattleRecord | None":
    if not (battle := open_battle(tx.session)):
        return None
    from campaign.battles.stored import stored_record  # Brings in the whole engine.

    return stored_record(tx, battle)


def _unwell(tx: Reading) -> list[HeroRecord]:
    unwell = or_(Hero.wounds > 0, Hero.fatigue > 0, Hero.state == "captive")
    serving = col(Hero.state).in_(("active", "captive"))
    query = select(Hero).where(unwell, serving, col(Hero.gone).is_(None))
    heroes = tx.session.exec(query.order_by(col(Hero.id))).all()
    records = (queries.hero_record(tx.rules, tx.army(hero.army_id), hero) for hero in heroes)
    return sorted(records, key=lambda hero: (not hero.incapacitated, -hero.wounds))


def _near_promotion(tx: Reading) -> Iterator[NearPromotion]:
    quality = cache(partial(quality_of, tx.rules))
    one_short = [needed - 1 for needed, _quality in ladder(tx.rules)]
    rows = tx.connection.execute(
        "SELECT army.name, unit.name, soldiers, missions, trained FROM unit "
        "JOIN army ON army.id = army_id WHERE unit.gone IS NULL AND soldiers > 0 "
        f"AND (NOT trained OR missions IN ({', '.join('?' * len(one_short))})) "
        "ORDER BY soldiers DESC, unit.id",
        one_short,
    )
    for army, name, soldiers, missions, trained in rows:
        now, then = quality(missions, trained), quality(missions + 1, True)
        yield NearPromotion(army, name, soldiers, now, then)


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
        from campaign.days.outlook import outlook_view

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
    from campaign.battles.records import battle_title

    names = {"number": str(battle.number), "title": battle_title(battle)}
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


def status_json(status: Status) -> Document:
    battle = status.open_battle
    war = {}
    if status.war:
        from campaign.days.outlook import outlook_json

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
