"""campaign siege"""

from typing import Any

from campaign.actions.war import sieges
from campaign.actions.war.calendar import get_clock
from campaign.actions.war.siege_lookup import SiegeNews, get_siege
from campaign.actions.war.sieges import SiegeEdits
from campaign.cli.command import Invocation, Reply, argument, command, option
from campaign.cli.json.war import news_json, siege_json
from campaign.cli.views import siege as views
from campaign.i18n import N_
from campaign.rules.forces import SIDES

_WALLS = N_("palisade, town-walls, castle or citadel; or none, for a breach.")
_place = argument("place", metavar="[PLACE]", required=False)


@command(
    "siege start",
    help=N_(
        "Lay siege to a place. Either side may be a faction.\n\n"
        'The siege goes on as days pass with "campaign advance". A battle in which the besieger '
        "attacks is an assault, and takes the walls by itself."
    ),
    example=N_(
        'campaign siege start "Avelar" "Horde" --place "Black Tower" --walls castle --food 60'
    ),
    changes=True,
)
@argument("besieger", metavar="BESIEGER")
@argument("defender", metavar="DEFENDER")
@option("--place", required=True, metavar="NAME", help=N_("What is besieged."))
@option("--walls", required=True, metavar="WALLS", help=_WALLS)
@option("--food", required=True, metavar="DAYS", help=N_("How long the garrison's food lasts."))
def start(app: Invocation, **given: str) -> Reply:
    return _changed(sieges.start_siege(app.campaign, **given))


@command(
    "siege show",
    help=N_(
        "How a siege stands, its story so far, and the odds of an assault today.\n\n"
        "PLACE may be left out while only one siege is open."
    ),
    example=N_(
        'campaign siege start "Avelar" "Horde" --place Keep --walls castle --food 60\n'
        "campaign siege show"
    ),
)
@_place
def show(app: Invocation, place: str | None) -> Reply:
    found, assault = get_siege(app.campaign, place)
    chances = assault and {side: round(assault.odds.side(side).wins, 6) for side in SIDES}
    events = news_json(found.news)["events"]
    document = siege_json(found.news.clock, found.siege) | {"assault": chances, "events": events}
    return Reply(document, views.siege_view(found.siege, found.news, assault))


@command(
    "siege list", help=N_("List the sieges, open and ended."), example=N_("campaign siege list")
)
def list_(app: Invocation) -> Reply:
    found, clock = sieges.list_sieges(app.campaign), get_clock(app.campaign)
    return Reply(
        [siege_json(clock, it) for it in found], views.siege_table(app.rules, clock, found)
    )


@command(
    "siege edit",
    help=N_("Change a siege's food or walls, or who is there."),
    example=N_(
        'campaign siege start "Avelar" "Horde" --place Keep --walls castle --food 60\n'
        "campaign siege edit --food +30 --walls palisade"
    ),
    changes=True,
)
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
def edit(app: Invocation, place: str | None, **edits: Any) -> Reply:
    before, (siege, news) = sieges.edit_siege(app.campaign, place, SiegeEdits(**edits))
    document = siege_json(news.clock, siege) | news_json(news)
    return Reply(document, views.siege_edited(before, siege, news))


@command(
    "siege lift",
    help=N_("End a siege with the place still held. It counts as a mission for both sides."),
    example=N_(
        'campaign siege start "Avelar" "Horde" --place Keep --walls castle --food 60\n'
        "campaign siege lift"
    ),
    changes=True,
)
@_place
@option("--no-mission", is_flag=True, help=N_("The siege counts as no mission."))
def lift(app: Invocation, place: str | None, no_mission: bool) -> Reply:
    return _changed(sieges.lift_siege(app.campaign, place, counts=not no_mission))


@command(
    "siege surrender",
    help=N_("End a siege with the place taken, and all its garrison prisoner."),
    example=N_(
        'campaign siege start "Avelar" "Horde" --place Keep --walls castle --food 60\n'
        "campaign siege surrender"
    ),
    changes=True,
)
@_place
def surrender(app: Invocation, place: str | None) -> Reply:
    return _changed(sieges.surrender_siege(app.campaign, place))


def _changed(result: SiegeNews) -> Reply:
    siege, news = result
    return Reply(siege_json(news.clock, siege) | news_json(news), views.siege_changed(siege, news))
