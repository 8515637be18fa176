"""What a siege does to a battle, and a battle to a siege."""

from dataclasses import replace

from campaign.base.errors import Refusal, notify
from campaign.base.i18n import _
from campaign.base.questions import Answer, choose
from campaign.base.text import clean_line
from campaign.battles import stored
from campaign.battles.records import BattleRecord, Setup
from campaign.rules.forces import SIDES, Forces, Side, enemy_of
from campaign.rules.war.happenings import Happening, Party
from campaign.sieges import queries
from campaign.sieges.endings import Ending, capture_garrison, end_siege, leave, lift_abandoned
from campaign.sieges.queries import Meeting, SiegePart, SiegeState, siege_parts
from campaign.store.clock import day_of, played_at, running_clock
from campaign.store.happenings import record
from campaign.store.tables.battles import Battle
from campaign.store.tables.sieges import Siege
from campaign.store.transaction import Change, Reading


def place_and_walls(tx: Reading, setup: Setup, forces: Forces) -> tuple[str, list[str]]:
    """Where the battle is, and the ids of the conditions that a garrison has if it is stormed."""
    meeting = Meeting(forces, clean_line(setup.place), day_of(tx, setup.date))
    place = _place_of(tx, meeting, setup.elsewhere)
    parts = siege_parts(tx, meeting._replace(place=place))
    stormed = (it.siege for it in parts if it.role == "assault")
    return place, [name for siege in stormed for name in (siege.walls, "cornered") if name]


def _place_of(tx: Reading, meeting: Meeting, is_elsewhere: bool) -> str:
    """A garrison meets its besiegers at its own place. Any other place may be a slip."""
    parts = siege_parts(tx, meeting._replace(place=""))
    besieged = next((it.siege.place for it in parts if it.has_garrison), "")
    if besieged and is_elsewhere and not meeting.place:
        raise Refusal(_("A battle away from the siege needs its place. Add: --place PLACE"))
    if not (besieged and meeting.place) or is_elsewhere or siege_parts(tx, meeting):
        return meeting.place or besieged
    return choose(
        _(
            "These armies are at the siege of {place}, and the battle was given another place. "
            "Where is it fought?",
            place=besieged,
        ),
        Answer(
            besieged,
            _("at {place}, as part of the siege", place=besieged),
            f'--place "{besieged}"',
        ),
        Answer(
            meeting.place,
            _("at {place}, away from the siege and its walls", place=meeting.place),
            "--elsewhere",
        ),
    )


def settle_sieges(tx: Change, battle: Battle, fought: BattleRecord) -> Ending:
    """Makes a battle that has just ended a part of the story of its sieges."""
    meeting = Meeting(fought.forces, fought.place, fought.day)
    ending, parts = Ending(), siege_parts(tx, meeting)
    for part in parts:
        ending.add(join_siege(tx, battle, fought, part))
    for missed in () if parts else siege_parts(tx, Meeting(fought.forces, "", None)):
        notify(
            _(
                "This battle was fought earlier or elsewhere, so it is no part of the siege of "
                "{place}. If it was, correct its --date or --place: campaign battle amend {number}",
                place=missed.siege.place,
                number=str(battle.id),
            )
        )
    ending.add(lift_abandoned(tx, battle.id))
    return ending


def join_siege(tx: Change, battle: Battle, fought: BattleRecord, part: SiegePart) -> Ending:
    """An assault that is won takes the place. Besiegers who are beaten in the field leave."""
    siege, ending = part.siege, Ending()
    own, enemies = fought.force(part.side).uids, fought.force(enemy_of(part.side)).uids
    is_beaten = fought.winner == enemy_of(part.side)
    if part.side == "attacker" and not part.has_garrison and not is_beaten:
        return ending  # The besiegers had business of their own with someone else.
    for side, other_side in zip(SIDES, (enemies, own), strict=True):
        present = queries.armies_at(tx, siege, side)
        turncoats = [it for it in present if it.uid in other_side and part.has_garrison]
        for army in turncoats if siege.state == "open" and turncoats != present else ():
            ending.happenings += leave(tx, siege, army, battle)
    ending.happenings += record(tx, [replace(_fact(tx, fought, part), step=battle.step)])
    if fought.opening.siege_goes_on or siege.state != "open":
        return ending
    if part.role == "assault" and fought.winner == "attacker":
        fate = fought.fate("defender")
        has_fallen = fate in ("surrendered", "destroyed")
        if has_fallen and (captor := stored.captor_in(tx, fought, "defender")):
            ending.happenings += capture_garrison(
                tx, siege, captor, fought.number, heroes=fate == "surrendered"
            )
        credited = SIDES[:1] if has_fallen else SIDES
        ending.add(_end(tx, siege, "taken", battle, credited))
    elif part.role != "assault" and is_beaten:
        besiegers = queries.armies_at(tx, siege, "attacker")
        beaten = [it for it in besiegers if it.uid in own]
        if beaten == besiegers:
            has_fallen = fought.fate(part.side) in ("surrendered", "destroyed")
            ending.add(_end(tx, siege, "lifted", battle, SIDES[1:] if has_fallen else SIDES))
        else:
            for army in beaten:
                ending.happenings += leave(tx, siege, army, battle)
    return ending


def _fact(tx: Reading, fought: BattleRecord, part: SiegePart) -> Happening:
    fate = fought.fate(enemy_of(part.side))
    fact = replace(queries.siege_fact(tx, part.siege, part.role), battle=fought.number, fate=fate)
    if part.role != "relief":
        return fact
    armies = tuple(Party(it.uid, it.name, it.faction or "") for it in part.outsiders if it.uid)
    return replace(fact, armies=armies, name=" + ".join(it.name for it in part.outsiders))


def _end(
    tx: Change, siege: Siege, state: SiegeState, battle: Battle, credited: tuple[Side, ...]
) -> Ending:
    run_on(siege, -days_since(tx, battle))
    return end_siege(tx, siege, state, battle.id, credited)


def days_since(tx: Reading, battle: Battle) -> int:
    """Those played since the battle was entered, so none unless it is being corrected."""
    return running_clock(tx).played - (played_at(tx, battle.step) or 0)


def run_on(siege: Siege, days: int) -> None:
    """Counts days, or takes them back. No roll is made, and none is taken back."""
    siege.days = max(siege.days + days, 0)
    siege.food = siege.food and max(siege.food - days, 0)
