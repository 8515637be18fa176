"""Starting a siege, changing it, ending it, and listing them."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlmodel import col, select

from campaign.base.counts import read_count
from campaign.base.errors import Refusal, notify_taken_for, warn
from campaign.base.i18n import _, every_language
from campaign.base.immutable import immutable
from campaign.base.language import alternatives, fold
from campaign.base.text import clean_name, excerpt, fitting, not_found
from campaign.members.names import find_armies, members
from campaign.rules import terms
from campaign.rules.forces import SIDES, Side, enemy_of
from campaign.rules.ruleset import Rules
from campaign.rules.war.calendar import MAX_DAYS_PLAYED
from campaign.sieges import endings, queries
from campaign.sieges.endings import Ending
from campaign.sieges.queries import SiegeRecord
from campaign.store.clock import running_clock
from campaign.store.happenings import party_of, record
from campaign.store.open_battle import open_battle
from campaign.store.tables.roster import Army, Unit
from campaign.store.tables.sieges import Siege, SiegeArmy
from campaign.store.transaction import Campaign, Change, Reading, changing, reading
from campaign.story.news import BREACH, News


@immutable(kw_only=True)
class SiegeEdits:
    """What the GM typed; None leaves a field as it is."""

    new_place: str | None = None
    walls: str | None = None
    food: str | None = None
    besiegers: Sequence[str] = ()
    defenders: Sequence[str] = ()
    leaving: Sequence[str] = ()


class SiegeNews(NamedTuple):
    siege: SiegeRecord
    news: News


def start_siege(
    campaign: Campaign, besieger: str, defender: str, place: str, walls: str, food: str
) -> SiegeNews:
    with changing(campaign, "siege.start") as tx:
        clock = running_clock(tx)
        (outer, outside), (inner, inside) = find_armies(tx, besieger), find_armies(tx, defender)
        _check_enemies(outside, inside)
        for title, armies in ((outer, outside), (inner, inside)):
            _check_soldiers(tx, title, armies)
        _check_alone(tx, clean_name(place), inside)
        siege = Siege(
            step=tx.step,
            day=clock.today,
            place=clean_name(place),
            besieger=outer,
            defender=inner,
            walls=_read_walls(tx.rules, walls),
            food=_read_food(food),
        )
        tx.add(siege)
        for side, armies in zip(SIDES, (outside, inside), strict=True):
            tx.add(*(SiegeArmy(siege_id=siege.id, army_id=it.id, side=side) for it in armies))
        return _told(tx, siege, Ending(record(tx, [queries.siege_fact(tx, siege, "began")])))


def edit_siege(
    campaign: Campaign, place: str | None, edits: SiegeEdits
) -> tuple[SiegeRecord, SiegeNews]:
    """Gives the siege as it was, too."""
    with changing(campaign, "siege.edit") as tx:
        siege, ending = _open_siege(tx, place), Ending()
        before = queries.siege_record(tx, siege, with_story=False)
        if edits.new_place is not None:
            if fold(name := clean_name(edits.new_place)) != fold(siege.place):
                _check_alone(tx, name, [])
            siege.place = name
        if edits.walls is not None:
            siege.walls = _read_walls(tx.rules, edits.walls)
            if open_battle(tx.session):
                warn(_("The open battle keeps the walls that it began with."))
        if edits.food is not None:
            siege.food = _read_food(edits.food, siege.food)
        for side, names in zip(SIDES, (edits.besiegers, edits.defenders), strict=True):
            for name in names:
                ending.add(_join(tx, siege, side, find_armies(tx, name)[1]))
        for name in edits.leaving:
            ending.add(_leave(tx, siege, *find_armies(tx, name)))
        return before, _told(tx, siege, ending)


def lift_siege(campaign: Campaign, place: str | None, counts: bool = True) -> SiegeNews:
    with changing(campaign, "siege.lift") as tx:
        siege = _open_siege(tx, place)
        credited = SIDES if counts else ()
        return _told(tx, siege, endings.end_siege(tx, siege, "lifted", credited=credited))


def surrender_siege(campaign: Campaign, place: str | None) -> SiegeNews:
    with changing(campaign, "siege.surrender") as tx:
        siege = _open_siege(tx, place)
        ending = Ending(record(tx, [queries.siege_fact(tx, siege, "surrender")]))
        ending.add(endings.surrender(tx, siege))
        ending.add(endings.lift_abandoned(tx))
        return _told(tx, siege, ending)


def list_sieges(campaign: Campaign) -> list[SiegeRecord]:
    with reading(campaign) as tx:
        return queries.siege_records(tx, with_story=False)


def _told(tx: Change, siege: Siege, ending: Ending) -> SiegeNews:
    tx.describe(place=siege.place, army=siege.besieger, other=siege.defender)
    news = News(
        rules=tx.rules,
        clock=running_clock(tx),
        happenings=tuple(ending.happenings),
        credited=tuple(ending.credited),
    )
    return SiegeNews(queries.siege_record(tx, siege, with_story=False), news)


def _open_siege(tx: Reading, typed: str | None) -> Siege:
    if (siege := find_siege(tx, typed)).state != "open":
        raise Refusal(
            _(
                "The siege of {place} is over. See them all: campaign siege list",
                place=siege.place,
            )
        )
    return siege


def _read_walls(rules: Rules, typed: str) -> str | None:
    if terms.means_none(typed) or fold(typed) in map(fold, every_language(BREACH)):
        return None
    try:
        walls: str | None = terms.find_condition(rules, typed)
    except Refusal:  # "walls" is enough for "Town walls".
        names = {key: rules.conditions[key].name for key in rules.walls}
        fits = [key for key, name in names.items() if fitting(typed, (name.en, name.pt_br))]
        walls = fits[0] if len(fits) == 1 else None
    if walls not in rules.walls:
        choices = [*(terms.term_name(rules.conditions, it) for it in rules.walls), _(BREACH)]
        raise Refusal(
            _(
                '"{name}" is no kind of walls. Choose from {names}.',
                name=excerpt(typed),
                names=alternatives(choices),
            )
        )
    return walls


def _read_food(typed: str, stock: int | None = None) -> int:
    return read_count(typed, _("Days of food"), 0, MAX_DAYS_PLAYED, stock)


def _check_enemies(armies: Sequence[Army], enemies: Sequence[Army]) -> None:
    for army in armies:
        if army in enemies:
            raise Refusal(
                _("{army} cannot be on both sides of a siege. Name an enemy.", army=army.name)
            )
        if ally := next((it for it in enemies if it.faction == army.faction != ""), None):
            raise Refusal(
                _(
                    "{army} and {other} are in one faction, and allies do not besiege each other. "
                    "Change one's faction first: campaign army edit ARMY --faction",
                    army=army.name,
                    other=ally.name,
                )
            )


def _check_soldiers(tx: Reading, title: str, armies: Sequence[Army]) -> None:
    if not any(unit.soldiers for army in armies for unit in members(tx, Unit, army)):
        raise Refusal(
            _("{army} {army:has|have} no soldiers. Raise some: campaign unit add", army=title)
        )


def _check_alone(tx: Reading, place: str, garrison: Sequence[Army]) -> None:
    if rival := queries.rival_of(tx, place, garrison):
        raise Refusal(
            _(
                "{army} {army:is|are} already under siege in {place}. To bring another army "
                'there: campaign siege edit "{place}" --besieger ARMY',
                army=rival.defender,
                place=rival.place,
            )
        )


def _join(tx: Change, siege: Siege, side: Side, armies: Sequence[Army]) -> Ending:
    _check_enemies(armies, queries.armies_at(tx, siege, enemy_of(side)))
    ending = Ending()
    for army in [it for it in armies if it not in queries.armies_at(tx, siege, side)]:
        _check_alone(tx, "", [army] if side == "defender" else [])
        tx.add(SiegeArmy(siege_id=siege.id, army_id=army.id, side=side))
        ending.happenings += record(tx, [queries.army_fact(tx, siege, "joined", party_of(army))])
    return ending


def _leave(tx: Change, siege: Siege, title: str, armies: Sequence[Army]) -> Ending:
    ending = Ending()
    for side in SIDES:
        present = queries.armies_at(tx, siege, side)
        if all(army in armies for army in present):
            raise Refusal(
                _("That would leave a side with no army. To end the siege: campaign siege lift")
            )
        for army in [it for it in present if it in armies]:
            ending.happenings += endings.leave(tx, siege, army)
    if not ending.happenings:
        raise Refusal(
            _(
                "{army} {army:is|are} not at that siege. See who is: campaign siege show",
                army=title,
            )
        )
    return ending


def find_siege(tx: Reading, typed: str | None) -> Siege:
    """By place or by number; with neither, the only open one, or else the latest."""
    every = tx.session.exec(select(Siege).order_by(col(Siege.id).desc())).all()
    every = sorted(every, key=lambda it: it.state != "open")
    if not every:
        raise Refusal(_("There has been no siege. To start one: campaign siege start --help"))
    if typed is None:
        fits = [it.place for it in every if it.state == "open"] or [every[0].place]
    elif not (fits := fitting(typed, (it.place for it in every))):
        if numbered := [it for it in every if str(it.id) == typed.lstrip("#")]:
            return numbered[0]
        message = _('There is no siege of "{name}".', name=excerpt(typed))
        places = (it.place for it in every)
        raise not_found(message, typed, places, _("See them all: campaign siege list"))
    if len(names := {fold(it): it for it in fits}) > 1:
        choices = alternatives(f'"{it}"' for it in names.values())
        raise Refusal(_("Say which siege: {names}.", names=choices))
    if typed and fold(typed) not in names:
        notify_taken_for(typed, fits[0])
    return next(it for it in every if fold(it.place) in names)
