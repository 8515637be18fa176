"""campaign siege"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from campaign.base.errors import Refusal
from campaign.base.i18n import N_, _
from campaign.days.actions import get_clock
from campaign.members.names import army_or_faction
from campaign.members.queries import get_roster
from campaign.rules.forces import SIDES
from campaign.rules.war.happenings import Party
from campaign.sieges import actions, queries
from campaign.sieges.actions import SiegeEdits, SiegeNews, find_siege
from campaign.sieges.show import siege_changed, siege_edited, siege_json, siege_table, siege_view
from campaign.store.clock import running_clock
from campaign.store.transaction import Campaign, Reading, reading
from campaign.story.news import News, news_json
from campaign.terminal.command import Invocation, Reply, argument, command, gathering, option
from campaign.terminal.options import listed_army
from campaign.terminal.output import Block, hint

if TYPE_CHECKING:
    from campaign.rules.odds.forecast import Forecast


_WALLS = N_("palisade, town-walls, castle or citadel; or none, for a breach.")
_place = argument("place", metavar="[PLACE]", required=False)


@command("siege start", changes=True)
@argument("besieger", metavar="BESIEGER")
@argument("defender", metavar="DEFENDER")
@option("--place", required=True, metavar="NAME", help=N_("What is besieged."))
@option("--walls", required=True, metavar="WALLS", help=_WALLS)
@option("--food", required=True, metavar="DAYS", help=N_("How long the garrison's food lasts."))
def start(app: Invocation, **given: str) -> Reply:
    """Lay siege to a place. Either side may be a faction.

    The siege goes on as days pass with "campaign advance". A battle in which the besieger attacks
    is an assault, and takes the walls by itself.

    campaign siege start "Avelar" "Horde" --place "Black Tower" --walls castle --food 60
    """
    return _changed(actions.start_siege(app.campaign, **given))


@command("siege show")
@_place
def show(app: Invocation, place: str | None) -> Reply:
    """How a siege stands, its story so far, and the odds of an assault today.

    PLACE may be left out while only one siege is open.

    campaign siege start "Avelar" "Horde" --place Keep --walls castle --food 60
    campaign siege show
    """
    found, assault = _get_siege(app.campaign, place)
    chances = assault and {side: round(assault.odds.side(side).wins, 6) for side in SIDES}
    events = news_json(found.news)["events"]
    document = siege_json(found.news.clock, found.siege) | {"assault": chances, "events": events}
    view = siege_view(found.siege, found.news)
    return Reply(document, chain(view, _assault_hint(assault) if assault else ()))


@command("siege list")
@listed_army
def list_(app: Invocation, army: str | None) -> Reply:
    """List the sieges, open and ended.

    campaign siege list
    """
    found, clock = actions.list_sieges(app.campaign), get_clock(app.campaign)
    if army is not None:
        uids = {it.uid for it in get_roster(app.campaign, army).armies}
        found = [it for it in found if uids & {at.uid for at in it.besiegers + it.garrison}]
    return Reply([siege_json(clock, it) for it in found], siege_table(app.rules, clock, found))


@command("siege edit", changes=True)
@_place
@option("--place", "new_place", metavar="NAME", help=N_("A new name."))
@option("--walls", metavar="WALLS", help=_WALLS)
@option("--food", metavar="DAYS", help=N_("The days of food left; or a change, as +30 or -10."))
@option(
    *("--besieger", "besiegers"),
    multiple=True,
    metavar="ARMY",
    help=N_("Joins the besiegers. May be repeated, like the two options below."),
)
@option("--defender", "defenders", multiple=True, metavar="ARMY", help=N_("Joins the garrison."))
@option("--without", "leaving", multiple=True, metavar="ARMY", help=N_("Leaves the siege."))
@gathering("edits", SiegeEdits)
def edit(app: Invocation, place: str | None, edits: SiegeEdits) -> Reply:
    """Change a siege's food or walls, or who is there.

    campaign siege start "Avelar" "Horde" --place Keep --walls castle --food 60
    campaign siege edit --food +30 --walls palisade
    """
    before, (siege, news) = actions.edit_siege(app.campaign, place, edits)
    document = siege_json(news.clock, siege) | news_json(news)
    return Reply(document, siege_edited(before, siege, news))


@command("siege lift", changes=True)
@_place
@option("--no-mission", is_flag=True, help=N_("The siege counts as no mission."))
def lift(app: Invocation, place: str | None, no_mission: bool) -> Reply:
    """End a siege with the place still held. It counts as a mission for both sides.

    campaign siege start "Avelar" "Horde" --place Keep --walls castle --food 60
    campaign siege lift
    """
    return _changed(actions.lift_siege(app.campaign, place, counts=not no_mission))


@command("siege surrender", changes=True)
@_place
def surrender(app: Invocation, place: str | None) -> Reply:
    """End a siege with the place taken, and all its garrison prisoner.

    campaign siege start "Avelar" "Horde" --place Keep --walls castle --food 60
    campaign siege surrender
    """
    return _changed(actions.surrender_siege(app.campaign, place))


def _changed(result: SiegeNews) -> Reply:
    siege, news = result
    return Reply(siege_json(news.clock, siege) | news_json(news), siege_changed(siege, news))


class _Assault(NamedTuple):
    """Its odds today, and the names that would set it up."""

    odds: "Forecast"
    attackers: list[str]
    defenders: list[str]


def _get_siege(campaign: Campaign, place: str | None) -> tuple[SiegeNews, _Assault | None]:
    """The siege with its whole story and, while it is open, the odds of an assault today."""
    with reading(campaign) as tx:
        found = queries.siege_record(tx, find_siege(tx, place))
        news = News(rules=tx.rules, clock=running_clock(tx), happenings=found.story)
        sides = _called(tx, found.besiegers), _called(tx, found.garrison)
    return SiegeNews(found, news), _assault(campaign, *sides) if found.state == "open" else None


def _called(tx: Reading, armies: Sequence[Party]) -> list[str]:
    """Their names, or their faction's if they are the whole of it."""
    title, whole = army_or_faction(tx, armies[0].faction or armies[0].name)
    is_whole = len(armies) > 1 and {it.uid for it in whole} == {it.uid for it in armies}
    return [title] if is_whole else [it.name for it in armies]


def _assault(campaign: Campaign, attackers: list[str], defenders: list[str]) -> _Assault | None:
    """None where there can be no battle, as when a side has no power."""
    from campaign.battles.records import Setup
    from campaign.odds.actions import Questions, get_odds  # This brings in numpy.

    setup = Setup(
        attacker=attackers[0],
        defender=defenders[0],
        attacker_allies=tuple(attackers[1:]),
        defender_allies=tuple(defenders[1:]),
    )
    try:
        return _Assault(get_odds(campaign, setup, Questions()).forecast, attackers, defenders)
    except Refusal:
        return None


def _assault_hint(assault: _Assault) -> Iterator[Block]:
    from campaign.odds.show import chance_text

    odds, (attacker, *its_allies), (defender, *their_allies) = assault
    words = [
        f'"{attacker}" "{defender}"',
        *(f'--attacker-ally "{name}"' for name in its_allies),
        *(f'--defender-ally "{name}"' for name in their_allies),
    ]
    yield ""
    yield from hint(
        _(
            "An assault today, at {attacker} tokens against {defender}, has a {chance} chance of "
            "taking the place. To play it:",
            attacker=odds.attacker.tokens,
            defender=odds.defender.tokens,
            chance=chance_text(odds.attacker.wins).strip(),
        ),
        " ".join(["campaign battle play", *words]),
    )
