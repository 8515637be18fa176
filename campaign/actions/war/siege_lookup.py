"""Finding a siege, and looking at it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from sqlmodel import col, select

from campaign.errors import Refusal, notify
from campaign.i18n import _, alternatives
from campaign.records.war import News, SiegeRecord
from campaign.rules.war.happenings import Party
from campaign.store.file import Campaign
from campaign.store.names import army_or_faction
from campaign.store.tables.war import Siege
from campaign.store.transaction import Reading, reading
from campaign.store.war import sieges
from campaign.store.war.clock import running_clock
from campaign.text import excerpt, fitting, fold, not_found

if TYPE_CHECKING:
    from campaign.rules.odds.forecast import Forecast


class SiegeNews(NamedTuple):
    siege: SiegeRecord
    news: News


class Assault(NamedTuple):
    """Its odds today, and the names that would set it up."""

    odds: "Forecast"
    attackers: list[str]
    defenders: list[str]


def get_siege(campaign: Campaign, place: str | None) -> tuple[SiegeNews, Assault | None]:
    """The siege with its whole story and, while it is open, the odds of an assault today."""
    with reading(campaign) as tx:
        found = sieges.siege_record(tx, find_siege(tx, place))
        news = News(rules=tx.rules, clock=running_clock(tx), happenings=found.story)
        sides = _called(tx, found.besiegers), _called(tx, found.garrison)
    return SiegeNews(found, news), _assault(campaign, *sides) if found.state == "open" else None


def _called(tx: Reading, armies: Sequence[Party]) -> list[str]:
    """Their names, or their faction's if they are the whole of it."""
    title, whole = army_or_faction(tx, armies[0].faction or armies[0].name)
    is_whole = len(armies) > 1 and {it.uid for it in whole} == {it.uid for it in armies}
    return [title] if is_whole else [it.name for it in armies]


def _assault(campaign: Campaign, attackers: list[str], defenders: list[str]) -> Assault | None:
    """None where there can be no battle, as when a side has no power."""
    from campaign.actions.battle.odds import Questions, get_odds  # This brings in numpy.
    from campaign.records.battle import Setup

    setup = Setup(
        attacker=attackers[0],
        defender=defenders[0],
        attacker_allies=tuple(attackers[1:]),
        defender_allies=tuple(defenders[1:]),
    )
    try:
        return Assault(get_odds(campaign, setup, Questions()).forecast, attackers, defenders)
    except Refusal:
        return None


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
        notify(f'"{typed}": {fits[0]}')
    return next(it for it in every if fold(it.place) in names)
